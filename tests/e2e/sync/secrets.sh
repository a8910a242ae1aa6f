#!/usr/bin/env bash
# A passed-on variable is stored only as a hash, and logs are for their owner.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../sources.sh
source "$repository/tests/e2e/sources.sh"

keeps_secret() {
  never_says planted
  same "$(grep -rl planted ~)" ""
  same "$(find "$store"/{logs,work} -mindepth 1 -maxdepth 1 -perm /077)" ""
}

umask 022
make_project base 'echo "fetching with $(API_TOKEN)"; case $(API_TOKEN) in *bad) false; esac'
new_manifest
depend base make 'environment = ["API_TOKEN"]'
API_TOKEN=planted-1 expect 0 underpin sync --json
prefix=$(jq --raw-output '.dependencies[0].prefix' "$stdout")
log=$(jq --raw-output '.dependencies[0].log' "$stdout")
keeps_secret
grep -qF 'fetching with ${API_TOKEN}' "$log" || fail "the log does not name the variable"

# The entry as release 0.1.0 stored it, and named it.
sed -i -e '/hash of/d' -e '1a\  { label = "$API_TOKEN", value = "planted-1" },' "$prefix/.underpin-inputs"
same "${prefix##*-}" "$(sha256sum <"$prefix/.underpin-inputs" | cut -c-24)"
echo planted-1 >>"$log"
chmod 644 "$log"
API_TOKEN=planted-2 expect 0 underpin sync --dry-run
says '($API_TOKEN: changed)'
never_says planted
API_TOKEN=planted-1 expect 0 underpin sync --json
json '.dependencies[0].state' present
keeps_secret

expect 0 underpin sync --dry-run
says '($API_TOKEN: now unset)'
API_TOKEN=planted-bad expect 1 underpin sync
keeps_secret
