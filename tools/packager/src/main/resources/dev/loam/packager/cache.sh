# Part of the launcher. It keeps a class-data archive, with which the JVM starts several times faster.
#
# An entry of the cache holds a copy of Loam's own jars and archives of their classes; a provider's
# classes are never in one. It is used only while the copy has the same checksums as the package, so it
# cannot run stale code. The copy lets every package with those jars use it, wherever it is installed.
# shellcheck shell=sh disable=SC2086,SC2154,SC2034,SC3067

checksums() {
  CDPATH='' cd "$1" 2>/dev/null && LC_ALL=C && command -p cksum ./*.jar 2>/dev/null
}

checksum_of_tree() {
  (CDPATH='' cd "$1" && export LC_ALL=C PATH="/usr/bin:/bin:$PATH" && find . -type f -exec cksum {} + | sort | cksum) 2>/dev/null
}

# Sets _home to a copy of the package, which is named by its content. A copy is kept until it is unused
# for 90 days, or for ever if a service has run from it, since that may still be running.
copy_package() {
  _key=$(checksum_of_tree "$_home") || return 1
  for _copies in "${XDG_CACHE_HOME:-$HOME/.cache}/loam/packages" "${TMPDIR:-/tmp}/loam-packages-$(command -p id -u)"; do
    case $_copies in *:* | [!/]*) continue ;; esac
    _copy=$_copies/${_key% *}-${_key#* }
    [ $_mode = service ] && _copy=$_copy.service
    (
      umask 077
      PATH=/usr/bin:/bin:$PATH
      mkdir -p "$_copies" && [ -O "$_copies" ] && [ ! -h "$_copies" ] && mkdir -p "$_copy" && touch "$_copy" || exit
      if [ -d "$_copy/package" ]; then
        [ "$(checksum_of_tree "$_copy/package")" = "$_key" ] && exit
        rm -rf "$_copy/package"
      fi
      find "$_copies" -mindepth 1 -maxdepth 1 -mtime +90 ! -name '*.service' -exec rm -rf {} +
      # Of launches that copy at once, the first to finish puts its copy in place.
      mkdir "$_copy/$$" && cp -R "$_home/." "$_copy/$$/package" && mv "$_copy/$$/package" "$_copy/"
      rm -rf "${_copy:?}/$$"
      [ -d "$_copy/package" ]
    ) 2>/dev/null && _home=$_copy/package && return
  done
  return 1
}

# A release has an archive of its own. Java wants the jars at the path and with the time that they had when
# it was made, so they go by an open descriptor, and get a fixed time in place of the one that unpacking gave them.
pin_jars() {
  command exec 9<"$1" && [ -d /dev/fd/9/lib ] && TZ=UTC0 command -p touch -t 202001010000 "$1"/lib/runtime/*.jar 2>/dev/null
}

# Sets _pinned to the class path. A * would follow the order of the directory, which differs between machines.
list_jars() {
  _pinned=
  while read -r _ _ _jar; do _pinned=${_pinned:+$_pinned:}/dev/fd/9/lib/runtime/${_jar#./}; done <"$1/lib/plugin.sums"
}

# make_bundled_archive HOME CLASS_LIST: the packager runs this.
make_bundled_archive() {
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
  (checksums "$1/lib/runtime") >"$1/lib/plugin.sums" && pin_jars "$1" && list_jars "$1" &&
    "$1/runtime/bin/java" -XX:+UseSerialGC -Xmx256m --enable-native-access=ALL-UNNAMED -Xshare:dump \
      -XX:SharedClassListFile="$2" -XX:SharedArchiveFile="$1/lib/plugin.jsa" -cp "$_pinned"
}

# Succeeds, and sets _caching, if the package has an archive that was made from these very jars.
find_bundled_archive() {
  [ $_mode = plugin ] && [ "$_java" = "$_home/runtime/bin/java" ] && [ -s "$_home/lib/plugin.jsa" ] &&
    [ "$(checksums "$_jars")" = "$(command -p cat "$_home/lib/plugin.sums")" ] && pin_jars "$_home" || return 1
  list_jars "$_home"
  _caching=bundled
}

# Sets _caching to use or record, or leaves it empty where there can be no cache.
find_cache() {
  _cache=${XDG_CACHE_HOME:-${HOME:+$HOME/.cache}}/loam/start
  case $_cache in /loam/start | *:* | [!/]*) return ;; esac
  [ "$LOAM_CACHE" != false ] || return
  [ -d "$_cache" ] || (umask 077 && command -p mkdir -p "$_cache") 2>/dev/null
  [ -O "$_cache" ] && _sums=$(checksums "$_jars") || return
  _dumping=
  [ "$_version" -ge 25 ] && _dumping=-XX:+AOTClassLinking
  # An archive with linked classes is of no use to a JVM with an agent or with module options.
  case $_options in *--add-* | *-javaagent* | *-agentlib*) _dumping= ;; esac
  _key=$({
    echo "$_sums $_tuning $_dumping $_banner"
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
