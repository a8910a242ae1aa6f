#!/usr/bin/env bash
# Old source gets one flag, under any build system, and undo takes it away again.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

echo 'int main() { int unused; }' >app.cc
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(kit CXX)
add_executable(app app.cc)
target_compile_options(app PRIVATE -Wall -Werror)
END
cmake -B build -G Ninja >/dev/null
repairs warning-as-error cmake --build build
says -Wno-error=unused-variable
echo 'int other() {}' >other.cc
expect 1 underpin exec -- g++ -Wall -Werror -c other.cc
expect 0 underpin undo
touch app.cc
expect 1 underpin run --json -- cmake --build build
first_finding warning-as-error unused-variable

next_project
echo 'static void f() {} int main() { int unused; }' >app.c
repairs warning-as-error /usr/bin/gcc -Wall -Werror app.c
json '.repairs | length' 2

next_project
echo 'int counter; int main() { return counter; }' >a.c
echo 'int counter;' >b.c
printf 'app: a.o b.o\n\tcc a.o b.o -o app\n' >Makefile
repairs tool-too-new make
says -fcommon

next_project
printf '#include <string>\nint length(const std::string& s) { return s.size(); }\n' |
  g++ -D_GLIBCXX_USE_CXX11_ABI=0 -shared -fPIC -xc++ - -o libvendor.so
printf '#include <string>\nint length(const std::string&);\nint main() { return length(""); }\n' >app.cc
printf 'app: app.o\n\tg++ app.o -L. -lvendor -o app\n' >Makefile
repairs cxx-abi-mismatch make
expect 0 underpin undo
rm app
expect 2 make
says 'undefined reference'

# A shared library links even so, and --as-needed then leaves the vendor's out.
cat >Makefile <<'END'
plugin.so: app.cc
	g++ -shared -fPIC app.cc -L. -Wl,--as-needed -lvendor -Wl,-rpath,$(CURDIR) -o plugin.so
END
repairs cxx-abi-mismatch sh -c 'make && python3 -c "import ctypes; ctypes.CDLL(\"./plugin.so\")"'
says 'libvendor.so defines length'

# A warning of undefined behaviour stays an error, and so does one that has no name.
next_project
echo 'int init() {} int main() { init(); }' >return-type.cc
echo 'int main() { char* p = 1; return *p; }' >int-conversion.c
echo 'int main() { return *(char*)make(); }' >implicit-function-declaration.c
printf '#define A 1\n#define A 2\nint* f() { int i; return &i; }\n' >unnamed.c
for file in *.c *.cc; do
  expect 1 underpin fix --yes --json -- gcc -Werror -c "$file"
  json '"\(.findings[0].code) \(.plans | length)"' 'warning-as-error 0'
  says 'correct the line that is quoted'
done

need_program clang++-19
next_project
echo 'int main() { int unused; }' >app.cc
repairs warning-as-error clang++-19 -Wall -Werror app.cc
