// A folder holds files that nobody loads alone, and some that nobody loads at all. A failure among
// them is an error only where nothing in the folder explains it.

#include "elf/demangle.h"
#include "python/module_finder.h"
#include "why/batches.h"
#include "why/collections.h"
#include "why/optional_files.h"

namespace underpin {
namespace {

constexpr std::size_t most_folder_entries = 2'000'000;
constexpr std::size_t entries_sifted_at_once = 8192;

/// Libraries stay mapped, and a process may have 65,530 mappings.
constexpr std::size_t most_folder_libraries = 40'000;

bool is_entered(const fs::path& folder) {
  const std::string name = folder.filename();
  const bool is_kernels =
      folder.parent_path() == "/" && contains(Strings{"proc", "sys", "dev"}, name);
  return name != "__pycache__" && name != ".git" && !is_kernels && !is_link_only_folder(name);
}

/// Such a file is at fault only where something tries to load it.
bool is_not_meant_to_load(const std::string& path, const ElfFile& file) {
  if (file.architecture() &&
      contains(std::array{EM_CUDA, EM_AMDGPU, EM_BPF, EM_NONE}, file.architecture()->machine)) {
    return true;
  }
  switch (file.defect().value_or(Defect::malformed)) {
    case Defect::truncated:
    case Defect::malformed:
    case Defect::over_limit:
    case Defect::big_endian:
      return false;
    case Defect::empty:
    case Defect::lfs_pointer:
      return !is_named_like_library(path);
    default:
      return true;
  }
}

/// The undefined symbols of a process that has no other fault, if none of them has a version. One
/// with a version was linked against a library that should have it.
std::vector<std::string_view> unlinked_symbols(const Process& process) {
  std::vector<std::string_view> symbols;
  for (const Problem& problem : process.problems) {
    const auto* symbol = std::get_if<UndefinedSymbol>(&problem.what);
    if (symbol != nullptr && symbol->version.empty()) {
      symbols.emplace_back(symbol->name);
    } else if (problem.fatal) {
      return {};
    }
  }
  return symbols;
}

Strings nearest_to(const std::string& path, Strings files) {
  std::map<std::ptrdiff_t, Strings, std::greater<>> by_shared_length;
  for (std::string& file : files) {
    const std::ptrdiff_t length = std::ranges::mismatch(file, path).in1 - file.begin();
    by_shared_length[length].push_back(std::move(file));
  }
  files.clear();
  for (auto& [length, equally_near] : by_shared_length) {
    std::ranges::move(equally_near, std::back_inserter(files));
  }
  return files;
}

/// A file that is executable or named like a library.
struct FolderFile {
  std::string entry;
  std::string path;  ///< where the entry leads
};

struct SkippedFile {
  std::string reason;
};

/// Neither for a file that is not meant to load.
using FileOutcome = std::variant<std::monostate, SkippedFile, LoadAttempt>;

class FolderSurvey {
 public:
  FolderSurvey(Examiner& examiner, const fs::path& folder, const FolderTerms& terms)
      : examiner_(examiner),
        top_(examiner.root().real_path(folder)),
        follows_symlinks_(terms.follows_symlinks),
        optional_files_(examiner, top_, terms.why_missing_is_tolerated),
        verdict_{folder, TargetVerdict::Kind::folder},
        libraries_(examiner.loader().files(), ProviderIndex::Kind::libraries),
        programs_(examiner.loader().files(), ProviderIndex::Kind::programs),
        used_(examiner.loader().files(), ProviderIndex::Kind::libraries) {}

  TargetVerdict run();

 private:
  // Threads call these two side by side.
  std::optional<std::string> file_behind(const fs::path& entry) const;
  FileOutcome try_to_load(const FolderFile& found) const;

  void sift(Strings entries);
  void examine(const std::string& path, LoadAttempt attempt);
  void reconsider(LoadAttempt attempt);
  void conclude(LoadAttempt attempt);
  bool note_if_unlinked(const LoadAttempt& attempt);
  bool has_usable_twin(const fs::path& module) const;

  Examiner& examiner_;
  fs::path top_;
  bool follows_symlinks_;
  OptionalFiles optional_files_;
  TargetVerdict verdict_;
  std::set<std::string> seen_;
  std::vector<FolderFile> files_;
  ProviderIndex libraries_;
  ProviderIndex programs_;
  std::vector<LoadAttempt> failing_alone_;

  /// The libraries that other files bring in, each with the path of one of those and its verdict.
  struct User {
    std::string path;
    bool loads = false;
  };
  std::unordered_map<const ElfFile*, User> users_;
  ProviderIndex used_;  ///< those libraries
};

TargetVerdict FolderSurvey::run() {
  Strings entries;
  const bool is_complete = examiner_.root().walk_files(
      top_, most_folder_entries, is_entered, [&](const fs::path& entry) {
        entries.push_back(entry.native());
        if (entries.size() == entries_sifted_at_once) {
          sift(std::exchange(entries, {}));
        }
      });
  sift(std::move(entries));
  prepare_in_parallel(
      files_, [&](const FolderFile& file) { return try_to_load(file); },
      [&](const FolderFile& file, FileOutcome outcome) {
        if (auto* attempt = std::get_if<LoadAttempt>(&outcome)) {
          examine(file.path, std::move(*attempt));
        } else if (const auto* skipped = std::get_if<SkippedFile>(&outcome)) {
          verdict_.skipped.push_back(format("{}: {}", file.path, skipped->reason));
        }
      });
  if (!is_complete) {
    throw Error(
        format("it contains more than the limit of {} files; pass one of its subfolders instead",
               most_folder_entries));
  }
  for (LoadAttempt& attempt : failing_alone_) {
    reconsider(std::move(attempt));
  }
  std::ranges::sort(verdict_.files, {}, &TargetVerdict::path);
  return std::move(verdict_);
}

std::optional<std::string> FolderSurvey::file_behind(const fs::path& entry) const {
  const Root& root = examiner_.root();
  const bool is_library = is_named_like_library(entry.native()) || entry.extension() == ".node";
  if (!is_library && !root.is_program(entry)) {
    return std::nullopt;
  }
  if (!root.link_target(entry)) {
    return entry.native();
  }
  return follows_symlinks_ ? std::optional(root.real_path(entry).native()) : std::nullopt;
}

/// Adds the entries that are worth opening to `files_`.
void FolderSurvey::sift(Strings entries) {
  const auto paths =
      map_in_parallel(entries, [&](const std::string& entry) { return file_behind(entry); });
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (const auto& path = paths[index]; path && seen_.insert(*path).second) {
      files_.push_back({std::move(entries[index]), *path});
    }
  }
}

FileOutcome FolderSurvey::try_to_load(const FolderFile& found) const {
  std::shared_ptr<const ElfFile> file = examiner_.open(found.path);
  // Packages are full of executable sources and samples, whose #! lines nobody uses.
  const auto is_among_commands = [&] {
    const fs::path folder = fs::path(found.entry).parent_path();
    return is_folder_of_commands(folder) || folder == top_;
  };
  const bool is_command = file->content().view().starts_with("#!") && is_among_commands();
  if (!is_command && is_not_meant_to_load(found.path, *file)) {
    return file->open_error() == EACCES ? SkippedFile{"no permission to read it"} : FileOutcome();
  }
  LoadAttempt attempt;
  try {
    attempt = examiner_.attempt(found.path, std::move(file));
  } catch (const Error& failure) {
    return SkippedFile{failure.what()};
  }
  if (examiner_.inspect_if_sound(attempt, true)) {
    attempt.process.objects[0].file.reset();  // of the process, only the libraries still matter
  }
  return attempt;
}

void FolderSurvey::examine(const std::string& path, LoadAttempt attempt) {
  const bool is_library = attempt.verdict.kind == TargetVerdict::Kind::library;
  if (is_library && libraries_.size() == most_folder_libraries) {
    throw Error(format(
        "it contains more than the limit of {} libraries; pass one of its subfolders instead",
        most_folder_libraries));
  }
  if (is_library) {
    libraries_.add(path);
  } else if (attempt.verdict.kind == TargetVerdict::Kind::program) {
    programs_.add(path);
  }
  if (attempt.obstacle && is_library && has_usable_twin(path)) {
    verdict_.skipped.push_back(format("{}: a build for this Python is in the same folder", path));
  } else if (is_library && !attempt.obstacle && !attempt.loads()) {
    failing_alone_.push_back(std::move(attempt));
  } else {
    conclude(std::move(attempt));
  }
}

/// Some packages carry their extension modules for several Pythons, or have Python code to fall
/// back on.
bool FolderSurvey::has_usable_twin(const fs::path& module) const {
  const std::optional<ExtensionName> name = ExtensionName::parse(module.filename().native());
  const PythonHost* python = name ? examiner_.hosts().python_for(module) : nullptr;
  if (python == nullptr) {
    return false;
  }
  const auto twin =
      ModuleFinder(examiner_.root(), python->installation.abi, python->process.glibc->architecture)
          .find(name->module, {module.parent_path()});
  return twin && twin->file != module;
}

/// A library that fails alone may rely on the RPATH, the libraries or the symbols of its users.
void FolderSurvey::reconsider(LoadAttempt attempt) {
  const std::string path = attempt.verdict.path;
  const ElfFile& file = *examiner_.loader().files().open(path);
  if (const auto user = users_.find(&file); user != users_.end() && user->second.loads) {
    verdict_.files.push_back(
        {.path = path, .kind = TargetVerdict::Kind::library, .host = user->second.path});
    return;
  }
  const bool is_module = is_extension_module(path, file);
  const auto programs = [&](const Problem& problem) {
    return nearest_to(path, programs_.may_solve(problem));
  };
  if (auto hosted = is_module ? std::nullopt
                              : examiner_.hosts().open_in_one_of(path, attempt.process, programs)) {
    conclude(std::move(*hosted));
    return;
  }
  const auto libraries = [&](const Problem& problem) {
    Strings candidates = libraries_.may_solve(problem);
    if (is_module) {  // only an earlier import could help it
      std::erase_if(candidates, [&](const std::string& library) {
        return !users_.contains(examiner_.loader().files().open(library).get());
      });
    }
    return nearest_to(path, std::move(candidates));
  };
  const bool is_unlinked = !is_module && note_if_unlinked(attempt);
  std::optional<LoadAttempt> helped = examiner_.hosts().open_after(path, libraries);
  if (helped && !is_unlinked && !optional_files_.note_if_unused_here(attempt) &&
      !helped->verdict.opened_first.empty()) {
    const std::string first = shown_path(helped->verdict.opened_first.back(), examiner_.root());
    examiner_.judge().judge_problems(attempt.process,
                                     {shown_path(path, examiner_.root()),
                                      format("it does load if the program opens {} first", first)});
  }
  if (helped || !is_unlinked) {
    conclude(std::move(helped ? *helped : attempt));
  } else {
    verdict_.skipped.push_back(
        format("{}: it expects symbols from the program that uses it", path));
  }
}

/// Some libraries, such as MKL's layers, leave it to their user to choose what they are combined
/// with. The sign of one is that a library that it does not name has some of what it lacks.
bool FolderSurvey::note_if_unlinked(const LoadAttempt& attempt) {
  const std::vector<std::string_view> symbols = unlinked_symbols(attempt.process);
  if (symbols.empty()) {
    return false;
  }
  Strings candidates = nearest_to(attempt.verdict.path, libraries_.may_define(symbols));
  std::ranges::move(used_.may_define(symbols), std::back_inserter(candidates));
  const std::vector<HashedName> names(symbols.begin(), symbols.end());
  for (const std::string& candidate : candidates) {
    const ElfFile& file = *examiner_.loader().files().open(candidate);
    const auto defined = std::ranges::find_if(
        names, [&](const HashedName& one) { return file.symbols().defines(one, nullptr); });
    if (defined == names.end() || !could_join(attempt.process, file)) {
      continue;
    }
    const std::string name = shown_path(attempt.verdict.path, examiner_.root());
    examiner_.groups().record("unlinked", name, [&] {
      const std::string symbol(defined->text);
      Finding note{Cause::undefined_symbol, symbol, Severity::note,
                   format("{} needs symbols from libraries that it is not linked to", name)};
      note.observe(
          format("{} is in {}", demangle(symbol), shown_path(candidate, examiner_.root())));
      note.observe(
          format("whether {} loads depends on the program that uses it, which is not known",
                 fs::path(name).filename()));
      note.remedies.push_back({"to check it, pass the program that opens it with --host"});
      return note;
    });
    return true;
  }
  return false;
}

void FolderSurvey::conclude(LoadAttempt attempt) {
  const bool loads = attempt.loads();
  for (ObjectId id = 1; id < attempt.process.objects.size(); ++id) {
    if (id == attempt.object) {
      continue;
    }
    User& user = users_[&attempt.process.file(id)];
    if (user.path.empty()) {
      used_.add(attempt.process.objects[id].path);
    }
    if (!user.loads) {
      user = {attempt.verdict.path, loads};
    }
  }
  if (const auto note = loads ? std::nullopt : optional_files_.note_if_unused_here(attempt)) {
    examiner_.groups().record(shown_path(attempt.verdict.path, examiner_.root()), *note);
    attempt.verdict.loads = false;
    for (auto& [library, id] : list_libraries(attempt, examiner_.root())) {
      attempt.verdict.libraries.push_back(std::move(library));
    }
    verdict_.files.push_back(std::move(attempt.verdict));
    return;
  }
  const std::string tolerated_because = loads ? "" : optional_files_.why_tolerated(attempt);
  verdict_.loads = verdict_.loads && (loads || !tolerated_because.empty());
  verdict_.files.push_back(examiner_.conclude(std::move(attempt), {tolerated_because, true}));
}

}  // namespace

TargetVerdict examine_folder(Examiner& examiner, const fs::path& folder, const FolderTerms& terms) {
  return FolderSurvey(examiner, folder, terms).run();
}

}  // namespace underpin
