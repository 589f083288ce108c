# Part of the launcher. It keeps a class-data archive, with which the JVM starts several times faster.
#
# An entry of the cache holds a copy of Loam's own jars and archives of their classes; a provider's
# classes are never in one. It is used only while the copy has the same checksums as the package, so it
# cannot run stale code. The copy lets every package with those jars use it, wherever it is installed.
# shellcheck shell=sh disable=SC2086,SC2154,SC2034,SC3067

checksums() {
  CDPATH='' cd "$1" 2>/dev/null && LC_ALL=C && command -p cksum ./*.jar 2>/dev/null
}

# Sets _caching to use or record, or leaves it empty where there can be no cache.
find_cache() {
  _cache=${XDG_CACHE_HOME:-${HOME:+$HOME/.cache}}/loam/start
  case $_cache in /loam/start | *:* | [!/]*) return ;; esac
  [ "$LOAM_CACHE" != false ] || return
  [ -d "$_cache" ] || (umask 077 && command -p mkdir -p "$_cache") 2>/dev/null
  [ -O "$_cache" ] && _sums=$(checksums "$_jars") || return
  _quiet='-Xlog:cds*=off' _dumping=
  [ "$_version" -ge 25 ] && _quiet="$_quiet,aot*=off" _dumping=-XX:+AOTClassLinking
  # An archive with linked classes is of no use to a JVM with an agent or with module options.
  case $_options in *--add-* | *-javaagent* | *-agentlib*) _dumping= ;; esac
  _key=$({
    echo "$_sums $_tuning $_dumping"
    command -p cksum <"$_dir/../release"
    command -p wc -c <"$_dir/../lib/modules"
  } 2>/dev/null | command -p cksum)
  _entry=$_cache/${_key% *}-${_key#* }
  if [ -s "$_entry/$_mode.jsa" ] && [ "$(checksums "$_entry/jars")" = "$_sums" ]; then
    _caching=use _jars=$_entry/jars
    [ -w "$_entry" ] && : >"$_entry/used"
  elif [ -w "$_cache" ]; then
    _caching=record
  fi
}

# make_archive ENTRY MODE CLASS_LIST JARS JAVA OPTIONS: a JVM that has recorded its classes starts this as it ends.
make_archive() {
  umask 077
  PATH=/usr/bin:/bin:$PATH
  find "${1%/*}" -maxdepth 1 \( -name '*.lock' -mmin +10 -o -name '*.classes' -mmin +1440 \) -exec rm -rf {} +
  mkdir "$1.lock" || { rm -f "$3"; return; }
  if [ "$(checksums "$1/jars")" != "$(checksums "$4")" ]; then
    rm -rf "$1"
    cp -R "$4/" "$1.lock/jars" && mkdir "$1" && mv "$1.lock/jars" "$1/jars"
  fi
  : >"$1/used"
  # The JVM adds its resolved lambdas to the list as it exits, and an archive without them is much slower.
  for _ in 1 2 3 4 5; do
    kill -0 $PPID && sleep 1
  done
  grep -v ' source: ' "$3" >"$1.lock/list"
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
  [ -s "$1/$2.jsa" ] || {
    nice -n 19 "$5" $6 -Xmx256m -Xshare:dump -XX:SharedClassListFile="$1.lock/list" -XX:SharedArchiveFile="$1.lock/archive" -cp "$1/jars/*" &&
      sync "$1.lock/archive" && mv -f "$1.lock/archive" "$1/$2.jsa"
  }
  rm -rf "$1.lock" "$3"
  # The eight entries that were used last stay.
  # shellcheck disable=SC2012
  ls -t "${1%/*}"/*/used | tail -n +9 | while read -r _used; do rm -rf "${_used%/used}"; done
}
