#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "elf/elf_file.h"
#include "loader/glibc.h"

namespace underpin {

/// How the loader came by a file.
enum class Rule {
  program,
  interpreter,
  path,  ///< the name has a slash, so nothing is searched
  preload,
  rpath,
  library_path,
  runpath,
  cache,
  default_folder,
};

/// Scripts read these as `via`.
inline constexpr auto rule_names = make_names<Rule>({
    {Rule::program, "program"},
    {Rule::interpreter, "interpreter"},
    {Rule::path, "path"},
    {Rule::preload, "LD_PRELOAD"},
    {Rule::rpath, "RPATH"},
    {Rule::library_path, "LD_LIBRARY_PATH"},
    {Rule::runpath, "RUNPATH"},
    {Rule::cache, "ld.so.cache"},
    {Rule::default_folder, "default"},
});

/// An index into Process::objects.
using ObjectId = std::size_t;

/// One step of the search for a library.
struct SearchStep {
  Rule rule = Rule::path;
  ObjectId owner = 0;    ///< whose RPATH or RUNPATH it is
  Strings folders = {};  ///< none for the cache
};

using SearchPlan = std::vector<SearchStep>;

/// A file that bears the right name.
struct Candidate {
  std::string path;  ///< as the loader spells it, with any `..` and symlinks
  Rule rule = Rule::path;
  ObjectId rule_owner = 0;
  std::shared_ptr<const ElfFile> file;
};

/// A name that an object asks for, and the object that answers to it.
struct Link {
  std::string name;
  std::optional<ObjectId> object;
};

/// A file in the process.
struct Object : Candidate {
  std::string name;                   ///< what it was first asked for as
  std::optional<ObjectId> loaded_by;  ///< whose RPATH it inherits
  std::string origin;                 ///< what its $ORIGIN stands for
  std::vector<Link> links = {};
};

struct MissingLibrary {
  std::string name;
  std::shared_ptr<const SearchPlan> searched;
  /// Files of that name that are unreadable, or for another architecture or a newer kernel, in the
  /// order met.
  std::vector<Candidate> passed_over;
};

/// The search stops at a broken file, even if a sound copy comes later.
struct BrokenFile {
  std::string name;
  Candidate candidate;
  Defect defect;
};

/// The interpreter is absent, or `file` cannot serve as one.
struct MissingInterpreter {
  std::string path;
  std::shared_ptr<const ElfFile> file;
};

struct MissingVersion {
  std::string version;
  std::string library;
  std::optional<ObjectId> provider;  ///< nothing if no object answers to `library`
};

struct UndefinedSymbol {
  std::string name;
  std::string version;  ///< empty for none
  std::string library;  ///< the one that `version` is needed from
  bool lazy = false;    ///< lazy binding would get as far as the first call
};

/// The file is marked as needing x86-64-v`level`, which this CPU is not.
struct CpuTooOld {
  int level = 0;
};

struct Problem {
  ObjectId needed_by = 0;
  std::variant<MissingLibrary, BrokenFile, MissingInterpreter, MissingVersion, UndefinedSymbol,
               CpuTooOld>
      what;
  bool fatal = true;  ///< otherwise the loader prints a warning and goes on
};

/// What the loader would make of a program and of the libraries that it opens later.
/// It is a value: copy it to try a dlopen and keep the state before.
struct Process {
  /// In the order of loading. The first is the program, whose path is empty if it is only the
  /// stand-in that opens a library.
  std::vector<Object> objects;

  /// The first fatal one is what the real loader would report. It stops there; we go on, but leave
  /// out the symbols that are undefined only because a library or a version is missing.
  std::vector<Problem> problems;

  /// Null for a static program, or if the interpreter is missing.
  std::shared_ptr<const Glibc> glibc;

  /// The program is set-uid or the like, so LD_LIBRARY_PATH is ignored.
  bool secure = false;

  /// The objects whose symbols every other can use, in the order of lookup.
  std::vector<ObjectId> global_scope;

  /// Every name and soname that an object answers to.
  std::map<std::string, ObjectId, std::less<>> names;

  /// With every symbol bound at once, as under LD_BIND_NOW=1.
  bool loads() const { return std::ranges::none_of(problems, &Problem::fatal); }

  /// Null if it loads.
  const Problem* first_failure() const {
    const auto found = std::ranges::find_if(problems, &Problem::fatal);
    return found == problems.end() ? nullptr : &*found;
  }

  std::optional<ObjectId> find(std::string_view name) const {
    const auto found = names.find(name);
    return found == names.end() ? std::nullopt : std::optional(found->second);
  }

  const ElfFile& file(ObjectId id) const { return *objects[id].file; }
};

}  // namespace underpin
