# Sourced after lib.sh by tests of what lasts after a repair.
# shellcheck shell=bash source=lib.sh disable=SC2154

# alone SCRIPT: runs it in a new shell, in another folder, with underpin off PATH.
alone() { (cd / && env -i HOME="$HOME" PATH=/usr/bin:/bin "${shell:-bash}" -ec "$1"); }

# Publishes libgadget-dev. Its gadget() returns 42, and needs a second library for that.
make_gadget_debs() {
  local folder=$staging/usr/lib/$triplet
  make_library "$scratch/libcog.so.2" 'int cog(void) { return 42; }'
  mkdir -p "$folder"
  cp "$scratch/libcog.so.2" "$folder"
  make_deb libcog2
  make_library "$folder/libgadget.so.1" 'int cog(void); int gadget(void) { return cog(); }' "$scratch/libcog.so.2"
  ln -s libgadget.so.1 "$folder/libgadget.so"
  stage usr/include/gadget.h 'int gadget(void);'
  make_program "$staging/usr/bin/gadget-tool" 'static char big[1 << 20]; int cog(void);
int main() { return big[7] + cog() - 42; }' "$scratch/libcog.so.2" -no-pie
  make_deb libgadget-dev libcog2
}

make_gadget_project() {
  printf '#include <stdio.h>\n#include <gadget.h>\nint main() { printf("gadget %%d\\n", gadget()); }' >app.c
  printf 'app: app.c\n\t$(CC) app.c -lgadget -o app\n' >Makefile
}

runpath_of() { readelf --dynamic "$1" | sed -n 's/.*(R[A-Z]*PATH).*\[\(.*\)\]/\1/p'; }
