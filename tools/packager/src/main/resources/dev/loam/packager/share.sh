# Part of the launcher. Terraform starts a provider several times in one command, and these functions
# let the first launch start a JVM that serves them all. Each launch then only relays its handshake
# and its log. On any failure they return, and the launch gets a JVM of its own.
#
# The launches meet in a directory that only this user can enter:
#   requests  a pipe that the JVM reads process ids from
#   alive     a pipe that only the JVM holds open for writing, so that its readers see the JVM end
#   PID.pem   a launch's client certificate
#   PID.out   a pipe with that launch's handshake and log, which the JVM closes when the launch is over
#   ids       the namespace of the process ids
#   log       what the JVM itself prints
# shellcheck shell=sh disable=SC2086,SC2154,SC3067,SC2094

# Sets _place if the parent is Terraform or OpenTofu. Its start time tells it from an earlier process of that id.
find_place() {
  [ "$LOAM_SHARE_JVM" != false ] && [ -n "$PLUGIN_CLIENT_CERT" ] && [ -r /proc/$PPID/stat ] || return 1
  read -r _stat </proc/$PPID/stat
  case $_stat in *' (terraform'* | *' (tofu'*) ;; *) return 1 ;; esac
  set -- "$1" ${_stat##*) }
  _place=${TMPDIR:-/tmp}/loam-$PPID-${21}-$1
}

# Starts the JVM with these arguments, unless another launch has.
serve() {
  command -p mkdir -m 700 "$_place" 2>/dev/null || return 1
  command -p mkfifo "$_place/requests" "$_place/alive" || return 1
  # Opened before the JVM starts, so that a request is kept however late it gets there.
  exec 3<>"$_place/requests" 4<>"$_place/alive"
  : >"$_place/log"
  (
    # Terraform waits for every holder of a plugin's output to close it.
    exec >>"$_place/log" 2>&1
    trap : TERM HUP
    "$_java" -Dloam.place="$_place" "$@" <&3
    exec 3<&- 4<&-
    command -p rm -rf "$_place"
  ) &
  exec 3<&- 4<&-
  remove_leftovers </dev/null >/dev/null 2>&1 &
  printf '%s\n' "$_package" >"$_place/package"
}

# Removes the directories of runs that were killed. Another container may share TMPDIR, so each
# directory records the namespace in which its process id has a meaning.
remove_leftovers() {
  _ids=$(command -p readlink /proc/self/ns/pid) && echo "$_ids" >"$_place/ids" || return
  set +f
  for _old in "${_place%/*}"/loam-[0-9]*-*/ids; do
    _pid=${_old##*/loam-}
    [ -O "$_old" ] && read -r _theirs <"$_old" && [ "$_theirs" = "$_ids" ] && [ ! -d "/proc/${_pid%%-*}" ] &&
      command -p rm -rf "${_old%/ids}"
  done
}

# Has the shared JVM serve this launch, and does not return if it does.
join() {
  [ -O "$_place" ] && [ ! -h "$_place" ] && [ -s "$_place/package" ] || return 1
  read -r _served <"$_place/package"
  [ "$_served" = "$_package" ] || return 1
  printf %s "$PLUGIN_CLIENT_CERT" >"$_place/$$.pem" && command -p mkfifo "$_place/$$.out" || return 1
  # Opening a pipe both ways first keeps the open for reading from waiting for a writer.
  command exec 5<>"$_place/$$.out" 6<"$_place/$$.out" 7<>"$_place/alive" 8<"$_place/alive" 7<"$_place/log" || return 1
  # This keeps the answer's pipe open while the JVM lives, so the read below ends if the JVM does.
  (
    exec >/dev/null 2>&1
    read -r _ <&8
  ) &
  _watcher=$!
  exec 5>&- 8<&-
  echo $$ 1<>"$_place/requests"
  read -r _handshake <&6
  kill $_watcher 2>/dev/null
  if [ -z "$_handshake" ]; then
    exec 6<&- 7<&-
    _place=
    return 1
  fi
  # These reach the JVM as well, which cancels and returns state. Ending first would lose that.
  trap '' TERM HUP
  printf '%s\n' "$_handshake"
  PATH=/usr/bin:/bin:$PATH exec cat - /dev/fd/7 <&6 >&2
}
