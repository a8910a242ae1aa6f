# Sourced after lib.sh by the tests that hold a page of docs/guides against the executable.
# shellcheck shell=bash disable=SC2154 # lib.sh sets the variables

# replays PAGE HEADING STATUS...: runs each `$ ` line of that section in this shell. It must exit with
# the next status, and the lines below it must be in its output, in that order. `...` in them stands
# for any text, and ~ for the home folder.
replays() {
  local line printed status statuses=("${@:3}") commands=0
  while IFS= read -r -u 3 line; do
    if [[ $line == '$ '* ]]; then
      status=0
      eval "${line#'$ '}" >"$stdout" 2>&1 </dev/null || status=$?
      [[ $status == "${statuses[commands]:-none}" ]] ||
        fail "$1: exit status $status, not ${statuses[commands]:-none}: $line"
      exec 4< <(sed "s|$HOME|~|g" "$stdout")
      ((++commands))
      continue
    fi
    line=${line//[\\*?[(]/\\&}
    while IFS= read -r -u 4 printed; do
      # shellcheck disable=SC2053 # it is a pattern
      [[ $printed != ${line//.../*} ]] || continue 2
    done
    fail "$1 shows a line that was not printed: $line"
  done 3< <(awk -v heading="## $2" '/^## / { wanted = $0 == heading }
    /^```/ { shown = $0 == "```console"; next }
    wanted && shown && $0 != "..." && $0 != ""' "$repository/docs/guides/$1")
  ((commands > 0 && commands == ${#statuses[@]})) || fail "$1 has $commands commands under: $2"
}
