#!/bin/sh
# Starts Loam on Java 17 or later, from JAVA_HOME or else from PATH.
# LOAM_JAVA_OPTS adds JVM options, split at spaces.

# Sets dir to the real directory of the file that $1 names, through any links.
locate() {
  case $1 in /*) file=$1 ;; *) file=./$1 ;; esac
  while [ -h "$file" ]; do
    link=$(command -p readlink "$file") || exit 1
    case $link in /*) file=$link ;; *) file=${file%/*}/$link ;; esac
  done
  dir=$(CDPATH='' cd -P "${file%/*}/" && pwd -P) || exit 1
}

# Succeeds if $1 is a suitable java. Its release file says so faster than running it does.
suitable() {
  [ -x "$1" ] || return 1
  locate "$1"
  version=
  if [ -r "$dir/../release" ]; then
    while IFS='=' read -r key value; do
      [ "$key" = JAVA_VERSION ] && version=$value
    done <"$dir/../release"
  fi
  if [ -z "$version" ]; then
    version=$("$1" -version 2>&1 </dev/null)
    version=${version#* version \"}
  fi
  version=${version#\"}
  version=${version#1.}
  version=${version%%[!0-9]*}
  [ "${version:-0}" -ge 17 ] && return 0
  found="$found $1 is ${version:+Java }${version:-not a working Java}."
  return 1
}

locate "$0"
home=$dir/@HOME@
found=
java=${JAVA_HOME:+$JAVA_HOME/bin/java}
suitable "$java" || { java=$(command -v java); suitable "$java"; } || {
  problem="@PROGRAM@ needs Java 17 or later.${found:- There is none in JAVA_HOME or on PATH.} Install one, and set JAVA_HOME or put its bin directory on PATH."
  # Terraform shows what a plugin prints in place of a handshake, and hides its standard error.
  if [ -n "$TF_PLUGIN_MAGIC_COOKIE" ]; then echo "$problem"; else echo "$problem" >&2; fi
  exit 1
}

# Java encodes file names by the locale, and in the C locale can name only ASCII ones.
if [ "$(command -p locale charmap 2>/dev/null)" != UTF-8 ]; then
  export LC_ALL=C.UTF-8
fi

# A class path cannot have a colon in it, so such a directory goes by an open descriptor.
case $home in *:*) exec 9<"$home" && home=/dev/fd/9 ;; esac

tuning=
if [ -n "$TF_PLUGIN_MAGIC_COOKIE" ] && [ $# -eq 0 ]; then
  # Ctrl-C must not end the JVM before it can install a handler.
  trap '' INT
  tuning='-XX:TieredStopAtLevel=1 -XX:-UsePerfData'
  case "$JAVA_TOOL_OPTIONS $JDK_JAVA_OPTIONS $_JAVA_OPTIONS $LOAM_JAVA_OPTS" in
    *+Use*GC*) ;;
    *) tuning="$tuning -XX:+UseSerialGC" ;;
  esac
fi
[ "$version" -ge 23 ] && tuning="$tuning --sun-misc-unsafe-memory-access=allow"

# Standard output goes in as descriptor 0, and descriptor 1 becomes standard error, so that nothing
# the JVM or a library prints can get into a handshake or a command's output.
set -f
# shellcheck disable=SC2086
exec "$java" $tuning -Dfile.encoding=UTF-8 -Djdk.console=java.base --enable-native-access=ALL-UNNAMED $LOAM_JAVA_OPTS \
  -Dloam.program=@PROGRAM@ -Dloam.parent="$PPID" -Dloam.stdoutIsMoved=true @BUNDLE@ \
  -cp "$home/lib/runtime/*" dev.loam.engine.host.Launcher "$@" 0>&1 1>&2
