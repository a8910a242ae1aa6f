#include "repair/launchers.h"

#include "base/escape.h"

namespace underpin {
namespace {

/// GCC names itself in COLLECT_GCC. Asked without this folder, it gives the next launcher or the
/// real compiler.
constexpr auto compiler_script = R"sh(#!/bin/sh
{}exec "$(COMPILER_PATH=${{COMPILER_PATH##*"${{0%/*}}"}} "$COLLECT_GCC" -print-prog-name="${{0##*/}}")" "$@" {}
)sh";

/// A run path would stop a static program from starting. With any -rpath the linker ignores
/// LD_RUN_PATH, so that is passed on. The kind of run path stays the build's own choice.
constexpr auto run_path_script = R"sh(takes_from() {{
  folder=$1
  shift
  for word; do
    case $word in
      -lc | -lm | -lgcc*) continue ;;
      -l:*) name=${{word#-l:}} ;;
      -l*) name=lib${{word#-l}} ;;
      *.so | *.so.*) name=${{word##*/}} ;;
      @*) [ ! -r "${{word#@}}" ] || return 0 && continue ;;
      *) continue ;;
    esac
    for file in "$folder/${{name%%.so*}}"[.0-9-]*; do
      case ${{file##*/}} in *.so*) return 0 ;; esac
    done
  done
  return 1
}}
added=
case " $* " in *" -static "* | *" -r "* | *" --no-dynamic-linker "*) ;; *)
{}esac
case " $* " in *" -rpath"[\ =]* | *" --rpath"[\ =]* | *" -R"*) ;; *) added=${{added:+${{LD_RUN_PATH:+:$LD_RUN_PATH}}$added}} ;; esac
[ -z "$added" ] || set -- "$@" -rpath "${{added#:}}"
)sh";

/// Without the launcher, Clang would take the first linker that knows the target.
constexpr auto clang_linker_script = R"sh(#!/bin/sh
{}before= target=
for word; do
  [ "$before" != -m ] || target=$word
  before=$word
done
IFS=:
for entry in ${{COMPILER_PATH##*"${{0%ld}}"}}; do
  [ -d "$entry" ] || [ ! -x "${{entry}}ld" ] || [ -z "$entry" ] || exec "${{entry}}ld" "$@"
done
for folder in $COMPILER_PATH $PATH; do
  for linker in "$folder"/ld "$folder"/*-linux*-ld; do
    [ -x "$linker" ] || continue
    case $("$linker" -V 2>&1) in *"$target"* | *LLD* | *mold*) exec "$linker" "$@" ;; esac
  done
done
echo "ld: command not found" >&2
exit 127
)sh";

/// GCC hands -I to a compiler as a word of its own, and -L to the linker joined to its folder.
constexpr auto prefix_script = R"sh(prefix={}
before=
for word; do
  case $before in
    -I | -isystem | -idirafter | -iquote)
      case $word in /usr/*) [ ! -d "$prefix$word" ] || set -- "$@" "$before" "$prefix$word" ;; esac ;;
  esac
  case $word in -L/usr/*) [ ! -d "$prefix${{word#-L}}" ] || set -- "$@" "-L$prefix${{word#-L}}" ;; esac
  before=$word
done
)sh";

/// gfortran has no variable for the folders of modules.
constexpr auto module_script = R"sh(IFS=:
for folder in $C_INCLUDE_PATH; do
  case $folder in "$prefix"/*) set -- "$@" -I "$folder" ;; esac
done
)sh";

/// A library may be named by -l, by its path, or by another library that needs it.
constexpr auto linker_script = R"sh(#!/bin/sh
set -f
IFS=:
for folder in ${}; do
  names_one=
  for word; do
    case $word in /*.so | /*.so.*) [ ! -e "$folder/${{word##*/}}" ] || names_one=yes ;; esac
  done
  before=
  [ -z "$names_one" ] || for word; do
    case $before:$word in
      -o:*) ;;
      *:/*.so | *:/*.so.*) [ ! -e "$folder/${{word##*/}}" ] || word=$folder/${{word##*/}} ;;
    esac
    shift
    set -- "$@" "$word"
    before=$word
  done
  set -- "-L$folder" -rpath-link "$folder" "$@"
done
folders=$COMPILER_PATH:$PATH
for folder in $folders; do
  linker=$folder/${{0##*/}}
  if [ -n "$folder" ] && [ -x "$linker" ] && [ ! "$linker" -ef "$0" ]; then exec "$linker" "$@"; fi
done
echo "${{0##*/}}: command not found" >&2
exit 127
)sh";

constexpr auto job_script = R"sh(#!/bin/sh
case "${{0##*/}} $* " in
  "cmake --build "*" -- "* | "ninja"*" -t "*) ;;
  "cmake --build "* | ninja*) set -- "$@" -j{0} ;;
  make* | gmake*) [ -n "$MAKELEVEL" ] || set -- "$@" -j{0} ;;
esac
exec "$(PATH=${{PATH#*"${{0%/*}}":}} && command -v "${{0##*/}}")" "$@"
)sh";

}  // namespace

Launchers compiler_launchers(const Effects& effects) {
  constexpr auto programs = make_names<Compiler>(
      {{Compiler::c, "cc1"}, {Compiler::cxx, "cc1plus"}, {Compiler::fortran, "f951"}});
  Launchers launchers;
  for (const auto& [compiler, program] : programs.entries) {
    if (contains(effects.compilers, compiler)) {
      launchers.emplace(program, format(compiler_script, "", shell_join(effects.flags)));
    }
  }
  return launchers;
}

Launchers linker_launchers() {
  const std::string script = format(linker_script, link_first_variable);
  return {{"ld", script}, {"ld.bfd", script}};
}

Launchers run_path_launchers(const std::vector<RunFolder>& folders) {
  std::string tests;
  for (const auto& [folder, kept] : folders) {
    const std::string entries = kept.empty() ? folder.native() : format("{}:{}", kept, folder);
    tests += format(
        "  if takes_from {} \"$@\"{}; then added=$added:{}; fi\n", shell_quote(folder.native()),
        kept.empty() ? "" : format(" || takes_from {} \"$@\"", shell_quote(kept.native())),
        shell_quote(entries));
  }
  const std::string script = format(run_path_script, tests);
  return {{"collect2", format(compiler_script, script, "")},
          {format("{}ld", clang_launcher_prefix), format(clang_linker_script, script)}};
}

Launchers job_launchers(std::size_t jobs, const Environment& environment) {
  Launchers launchers;
  for (const char* program : {"make", "gmake", "ninja", "cmake"}) {
    if (environment.find_program(program)) {
      launchers.emplace(program, format(job_script, jobs));
    }
  }
  return launchers;
}

Launchers prefix_launchers(const fs::path& prefix) {
  Launchers launchers;
  for (const char* program : {"cc1", "cc1plus", "f951", "collect2"}) {
    const std::string folders = format(prefix_script, shell_quote(prefix.native())) +
                                (std::string_view(program) == "f951" ? module_script : "");
    launchers.emplace(program, format(compiler_script, folders, ""));
  }
  return launchers;
}

}  // namespace underpin
