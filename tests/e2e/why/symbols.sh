#!/usr/bin/env bash
# Every symbol is bound, and a near match tells why one is not.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../loader.sh
source "$repository/tests/e2e/loader.sh"

export LD_LIBRARY_PATH=lib
cxx_library() {
  g++ -shared -fPIC -o "lib/$1" -Wl,-soname,"$1",--no-as-needed -xc++ - -xnone "${@:3}" <<<"$2"
}

make_library lib/libx.so 'int gone(void) { return 0; }'
make_lister app "$(calls gone)" lib/libx.so -Wl,-z,lazy
make_library lib/libx.so ''
expect 0 ./app
both_fail ./app 'undefined symbol: gone' undefined-symbol gone
says 'with lazy binding it starts, but crashes at the first call'
make_library spare/libx.so 'int gone(void) { return 0; }'
expect 1 underpin why app
says 'spare/libx.so has the symbol'
rm -r spare

cxx_library libx.so 'int gone() { return 0; }'
both_fail ./app 'undefined symbol: gone' undefined-symbol gone
says 'one side is C and the other C++'

make_lister app '' lib/libx.so
cxx_library libbase.so '#include <string>
  void put(const std::string&) {}
  namespace c10 { void check(int, bool) {} }
  namespace own { void check(int, bool) {} }'
cxx_library libx.so '#include <string>
  void put(const std::string&); void use() { put(""); }' lib/libbase.so -D_GLIBCXX_USE_CXX11_ABI=0
both_fail ./app 'undefined symbol: _Z3putRKSs' cxx-abi-mismatch _Z3putRKSs
says 'rebuild lib/libx.so with -D_GLIBCXX_USE_CXX11_ABI=1'

uses_check() {
  cxx_library libx.so "namespace $1 { void check(int); } void use() { $1::check(1); }" lib/libbase.so
}
uses_check c10
both_fail ./app 'undefined symbol: _ZN3c105checkEi' framework-version-mismatch torch
says 'wanted:  c10::check(int)'
says 'defined: c10::check(int, bool)'
uses_check own
both_fail ./app 'undefined symbol' undefined-symbol _ZN3own5checkEi
