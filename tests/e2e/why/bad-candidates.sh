#!/usr/bin/env bash
# Some bad files are passed over and others end the search, as in the real loader.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../loader.sh
source "$repository/tests/e2e/loader.sh"

make_library good/libx.so 'int x = 1;'
make_lister app '' good/libx.so -Wl,-rpath,bad:good
mkdir bad
fatal() {
  both_fail ./app "$1" broken-library libx.so
  says "$2"
  says 'good/libx.so is a working copy'
  rm -r bad/libx.so
}
patched() { cp good/libx.so bad/ && poke bad/libx.so "$@"; }

patched 18 '\x2b' # another CPU
both_load ./app good/libx.so
patched 4 '\x01' # another word size
both_load ./app good/libx.so
ln -sf nowhere bad/libx.so
both_load ./app good/libx.so
rm bad/libx.so

touch bad/libx.so
fatal 'file too short' 'is empty'
printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%064d\n' 0 >bad/libx.so
fatal 'invalid ELF header' 'git lfs pull'
mkdir bad/libx.so
fatal 'cannot read file data' 'is a directory'
head -c 2000 good/libx.so >bad/libx.so
fatal '' 'is truncated'
cp app bad/libx.so
fatal 'cannot dynamically load' 'is a program'
patched 7 '\x09'
fatal 'OS ABI invalid' 'for another system'
patched 18 '\x2b\x00\x02' # the version is checked before the CPU
fatal 'version does not match' 'for another system or version'
patched 4 '\x01' && truncate --size 60 bad/libx.so # and the length before the word size
fatal 'file too short' 'libx.so is '

patched 18 '\x2b'
rm good/libx.so
both_fail ./app 'cannot open' wrong-architecture libx.so
