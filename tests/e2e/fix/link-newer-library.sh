#!/usr/bin/env bash
# A library of an environment needs the newer library beside it, and the link is given an older one.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

old=$scratch/old
env=$scratch/env/lib
echo 'NET_1 { global: old; };' >old.map
echo 'NET_1 { global: old; }; NET_2 { global: fresh; };' >new.map
make_library "$old/libnet.so.1" 'int old(void) { return 0; }' -Wl,--version-script=old.map
make_library "$env/libnet.so.1" 'int old(void) { return 0; } int fresh(void) { return 0; }' \
  -Wl,--version-script=new.map
make_library "$old/libbase.so.1" 'int base(void) { return 0; }'
make_library "$env/libbase.so.1" 'int base(void) { return 0; } int added(void) { return 0; }'
ln -s libnet.so.1 "$old/libnet.so"
make_library "$env/libweb.so" 'int fresh(void); int web(void) { return fresh(); }' \
  "$env/libnet.so.1" -Wl,-rpath,"\$ORIGIN"
make_library "$env/libtop.so" 'int added(void); int top(void) { return added(); }' \
  "$env/libbase.so.1" -Wl,-rpath,"\$ORIGIN"
make_library "$env/libunrelated.so" ''
echo 'int old(void), web(void); int main() { return old() + web(); }' >"$scratch/web.c"
echo 'int base(void), top(void); int main() { return base() + top(); }' >"$scratch/top.c"

repairs symbol-version-missing gcc "$scratch/web.c" "$env/libweb.so" -L"$old" -lnet
says "$old/libnet.so.1 lacks it, and $env/libnet.so.1 has it"
expect 0 underpin exec -- ./a.out
# The rest of the environment stays hidden.
expect 1 underpin exec -- gcc "$scratch/web.c" "$env/libweb.so" -L"$old" -lnet -lunrelated
says 'cannot find -lunrelated'

# The older library is named by its path, under make, and its symbols have no versions.
next_project
printf 'app:\n\tgcc -o app %s\n' "$scratch/top.c $env/libtop.so $old/libbase.so.1" >Makefile
repairs undefined-reference make
expect 0 underpin exec -- ./app

# A library that was left out of the link is not taken for one that is too old.
next_project
make_library libloose.so 'int added(void); int top(void) { return added(); }' "$old/libbase.so.1"
expect 1 underpin fix --yes -- gcc "$scratch/top.c" ./libloose.so "$old/libbase.so.1"
never_says 'gets an older'
left_nothing
