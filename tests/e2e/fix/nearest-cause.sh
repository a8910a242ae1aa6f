#!/usr/bin/env bash
# Where a link, a variable or a flag is at fault, nothing is fetched and no ABI is blamed.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../loader.sh
source "$repository/tests/e2e/loader.sh"

make_versioned lib/libkit.so.3 KIT_1 KIT_2
make_program app 'int f2(void); int main() { return f2(); }' lib/libkit.so.3 -Wl,-rpath,\$ORIGIN/lib
make_versioned ~/old/libkit.so.3 KIT_1
LD_PRELOAD=~/old/libkit.so.3 repairs symbol-version-missing ./app
says 'from LD_PRELOAD'
expect 0 underpin undo

mv lib/libkit.so.3{,.9}
repairs missing-library ./app
never_says 'no usable copy'
expect 0 underpin undo

truncate -s 5000 lib/libkit.so.3.9
ln -s libkit.so.3.9 lib/libkit.so.3
expect 135 underpin run --json -- ./app
json '.findings[0].code' broken-library

next_project
printf '#include <type_traits>\nbool b = std::is_enum_v<int>;\n' >new.cc
repairs tool-too-old g++ -std=c++14 -c new.cc
says 'the build asks for C++14'
expect 0 underpin undo
printf 'all:\n\t@g++ -std=c++14 -c new.cc\n' >quiet.mk
repairs tool-too-old make -f quiet.mk
says 'every GCC here has C++17, but the build does not turn it on'
never_says conda-forge

next_project
declaration='#include <string>
namespace c10 { int measure(const std::string&); }'
mkdir lib
g++ -shared -fPIC -xc++ - -o lib/libmeasure.so <<<"$declaration int c10::measure(const std::string&) { return 0; }"
echo "$declaration int main() { return c10::measure({}); }" >app.cc
expect 1 underpin run --json -- g++ app.cc
json '.findings[0].code' undefined-reference
says -lmeasure
expect 1 underpin run --json -- g++ -D_GLIBCXX_USE_CXX11_ABI=0 app.cc -Llib -lmeasure
json '.findings[0].code' cxx-abi-mismatch

next_project
mkdir bin
printf '#!/absent/python3\n' >bin/generate
chmod +x bin/generate
expect 127 underpin run -- sh -c generate
says 'is a script for /absent/python3, which is not installed'
