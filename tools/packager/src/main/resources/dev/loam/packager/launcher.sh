#!/bin/sh
# Starts Loam on the runtime that comes with it, or else on Java 17 or later from JAVA_HOME or PATH.
# LOAM_JAVA_OPTS adds JVM options, split at spaces.
# Names here start with _, since setting one that the user has exported would change it for the provider.
# shellcheck disable=SC2086,SC1091,SC2154

# Sets _dir to the real directory of the file that $1 names, through any links.
locate() {
  case $1 in /*) _file=$1 ;; *) _file=./$1 ;; esac
  while [ -h "$_file" ]; do
    _link=$(command -p readlink "$_file") || exit 1
    case $_link in /*) _file=$_link ;; *) _file=${_file%/*}/$_link ;; esac
  done
  _dir=$(CDPATH='' cd -P "${_file%/*}/" && pwd -P) || exit 1
}

# Succeeds if $1 is a suitable java. Its release file says so faster than running it does.
suitable() {
  [ -x "$1" ] || return 1
  _java=$1
  locate "$1"
  _version='' _banner=''
  if [ -r "$_dir/../release" ]; then
    while IFS='=' read -r _name _value; do
      [ "$_name" = JAVA_VERSION ] && _version=$_value
    done <"$_dir/../release"
  fi
  if [ -z "$_version" ]; then
    _banner=$("$1" -version 2>&1 </dev/null)
    _version=${_banner#* version \"}
  fi
  _version=${_version#\"}
  _version=${_version#1.}
  _version=${_version%%[!0-9]*}
  [ "${_version:-0}" -ge 17 ] && return 0
  _found="$_found $1 is ${_version:+Java }${_version:-not a working Java}."
  return 1
}

# Succeeds if there is a bundled runtime that this system can run. A platform's name does not say
# which C library it has, so Alpine gets the same package as Debian.
bundled() {
  [ -d "$_home/runtime" ] || return 1
  if [ ! -e /etc/alpine-release ] || [ -e "$_home/runtime/musl" ]; then
    "$_home/runtime/bin/java" -fullversion >/dev/null 2>&1 </dev/null && suitable "$_home/runtime/bin/java" && return 0
  fi
  _why="The Java runtime in this package was built for another C library or processor; on Alpine, run: apk add openjdk17-jre-headless. So "
  return 1
}

# Terraform shows the first line that a plugin prints in place of a handshake, and hides its standard error.
fail() {
  if [ "$_mode" = plugin ]; then printf '%s\n' "$1"; else printf '%s\n' "$1" >&2; fi
  exit 1
}

locate "$0"
_home=$_dir/@HOME@
_package=$_home
_found='' _why='' _place='' _caching='' _pinned=''

case $#:$TF_PLUGIN_MAGIC_COOKIE:$1:$2 in
  0:?*::) _mode=plugin ;;
  *:agent:run | *:k8s:run | *:terraform:debug) _mode=service ;;
  *) _mode='command' ;;
esac

if [ $_mode = plugin ]; then
  # Ctrl-C must not end the JVM before it can install a handler.
  trap '' INT
  . "$_home/lib/share.sh"
  find_place @PROGRAM@ && join
fi

. "$_home/lib/cache.sh"
# Java splits its paths at colons, and an address with a port puts one in the package's path.
case $_home in *:*) copy_package || fail "Java cannot run from a path with a colon in it, and @PROGRAM@ could not be copied to another. Set XDG_CACHE_HOME to a directory that you own." ;; esac

bundled || suitable "${JAVA_HOME:+$JAVA_HOME/bin/java}" || suitable "$(command -v java)" ||
  fail "${_why}@PROGRAM@ needs Java 17 or later.${_found:- There is none in JAVA_HOME or on PATH.} Install one, and set JAVA_HOME or put its bin directory on PATH."

# Java encodes file names by the locale, and in the C locale can name only ASCII ones.
if [ "$(command -p locale charmap 2>/dev/null)" != UTF-8 ]; then
  export LC_ALL=C.UTF-8
fi

_jars=$_home/lib/runtime
# The heap starts small and grows with need. A service is set to run for long, and the rest for a quick start.
_tuning='-Dfile.encoding=UTF-8 -Djdk.console=java.base --enable-native-access=ALL-UNNAMED'
_options="$JAVA_TOOL_OPTIONS $JDK_JAVA_OPTIONS $_JAVA_OPTIONS $LOAM_JAVA_OPTS"
[ -f "$_home/lib/jvm.options" ] && _options="$_options $(command -p cat "$_home/lib/jvm.options")"
case $_mode:$_options in
  *+Use*GC*) ;;
  # G1 gives unused heap back to the system. These options have it prefer a small heap, and do that when idle too.
  service:*) _tuning="$_tuning -XX:+UseG1GC -XX:InitialRAMPercentage=0.2 -XX:G1HeapRegionSize=1m -XX:GCTimeRatio=1"
    _tuning="$_tuning -XX:MinHeapFreeRatio=20 -XX:MaxHeapFreeRatio=40 -XX:G1PeriodicGCInterval=60000" ;;
  # A heap of the user's size may have no room for the young generation below.
  *-Xmx* | *MaxHeapSize* | *MaxRAM*) _tuning="$_tuning -XX:+UseSerialGC" ;;
  *) _tuning="$_tuning -XX:+UseSerialGC -XX:InitialRAMPercentage=1 -XX:MaxNewSize=32m -XX:MinHeapFreeRatio=20" ;;
esac
[ "$_version" -ge 23 ] && _tuning="$_tuning --sun-misc-unsafe-memory-access=allow"

if [ $_mode != service ]; then
  _tuning="$_tuning -XX:TieredStopAtLevel=1 -XX:C1MaxInlineSize=15"
  # With its checksums verified, a damaged archive is ignored and cannot crash the JVM.
  _archiving='-XX:+VerifySharedSpaces -Xlog:cds*=off'
  [ "$_version" -ge 25 ] && _archiving="$_archiving,aot*=off"
  find_bundled_archive || find_cache
else
  # With under three cores, Java's common pool would start a thread for each task, and so for each HTTP answer.
  _tuning="$_tuning -Djava.util.concurrent.ForkJoinPool.common.parallelism=4"
  # A controller mostly waits for others, and the second compiler would cost it 100 MiB and a minute of processor time.
  [ "$1" = k8s ] && _tuning="$_tuning -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=128m"
  # glibc keeps what the JIT compiler has freed, tens of megabytes, unless it is asked for it. An early update of Java cannot ask.
  _trim='-XX:TrimNativeHeapInterval=10000 -Xlog:trimnative=off'
  JAVA_TOOL_OPTIONS='' JDK_JAVA_OPTIONS='' _JAVA_OPTIONS='' "$_java" $_trim -version >/dev/null 2>&1 </dev/null && _tuning="$_tuning $_trim"
fi

set -f
set -- -Dloam.program=@PROGRAM@ -Dloam.parent="$PPID" -Dloam.stdoutIsMoved=true @BUNDLE@ \
  -cp "${_pinned:-$_jars/*}" dev.loam.launcher.Launcher "$@"
[ $_mode = command ] && [ ! -t 0 ] && set -- -Dloam.stdinIsRedirected=true "$@"
[ $_mode = command ] && [ -n "$_caching" ] && set -- -Dloam.cache.plugins="$_cache/plugins" "$@"
set -- $LOAM_JAVA_OPTS "$@"
[ -f "$_home/lib/jvm.options" ] && set -- "@$_home/lib/jvm.options" "$@"
case $_caching in
  bundled) set -- -XX:SharedArchiveFile="$_home/lib/plugin.jsa" $_archiving "$@" ;;
  use) set -- -XX:SharedArchiveFile="$_entry/$_mode.jsa" $_archiving "$@" ;;
  record) set -- -XX:DumpLoadedClassList="$_entry.$$.classes" -Dloam.cache.entry="$_entry" -Dloam.cache.mode=$_mode -Dloam.cache.launch=$$ \
    -Dloam.cache.home="$_home" -Dloam.cache.options="$_tuning $_dumping" "$@" ;;
esac
set -- $_tuning "$@"

[ -n "$_place" ] && serve "$@" && join

# Terraform would hide why the JVM refuses a user's option. An agent is not started twice, since it may wait for a debugger.
case $_mode:$_options in
  *-agentlib* | *-javaagent*) ;;
  plugin:*[!\ ]*)
    _problem=$("$_java" --dry-run "$@" 2>&1 </dev/null) ||
      fail "Java cannot start. Check its options in LOAM_JAVA_OPTS and JAVA_TOOL_OPTIONS: $(printf '%s\n' "$_problem" | command -p grep -v 'Picked up' | command -p tr '\n' ' ')" ;;
esac

# Standard output goes in as descriptor 0, and descriptor 1 becomes standard error, so that nothing
# the JVM or a library prints can get into a handshake or a command's output.
exec "$_java" "$@" 0>&1 1>&2
