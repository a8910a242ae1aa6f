// A folder holds files that nobody loads alone, and some that nobody loads at all. A failure among
// them is an error only where nothing in the folder explains it.

#include "elf/demangle.h"
#include "python/module_finder.h"
#include "why/collections.h"
#include "why/optional_files.h"

namespace underpin {
namespace {

constexpr std::size_t most_folder_entries = 2'000'000;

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
std::vector<const UndefinedSymbol*> unlinked_symbols(const Process& process) {
  std::vector<const UndefinedSymbol*> symbols;
  for (const Problem& problem : process.problems) {
    const auto* symbol = std::get_if<UndefinedSymbol>(&problem.what);
    if (symbol != nullptr && symbol->version.empty()) {
      symbols.push_back(symbol);
    } else if (problem.fatal) {
      return {};
    }
  }
  return symbols;
}

Strings nearest_to(const std::string& path, Strings files) {
  std::ranges::stable_sort(files, std::greater(), [&](const std::string& file) {
    return std::ranges::mismatch(file, path).in1 - file.begin();
  });
  return files;
}

class FolderSurvey {
 public:
  FolderSurvey(Examiner& examiner, const fs::path& folder, const FolderTerms& terms)
      : examiner_(examiner),
        top_(examiner.root().real_path(folder)),
        follows_symlinks_(terms.follows_symlinks),
        optional_files_(examiner, top_, terms.why_missing_is_tolerated),
        verdict_{folder, TargetVerdict::Kind::folder} {}

  TargetVerdict run();

 private:
  void visit(const fs::path& entry);
  void examine(const std::string& path, std::shared_ptr<const ElfFile> file);
  void reconsider(LoadAttempt attempt);
  void conclude(LoadAttempt attempt);
  bool note_if_unlinked(const LoadAttempt& attempt, Strings candidates);
  bool has_usable_twin(const fs::path& module) const;

  Examiner& examiner_;
  fs::path top_;
  bool follows_symlinks_;
  OptionalFiles optional_files_;
  TargetVerdict verdict_;
  std::set<std::string> seen_;
  Strings libraries_;
  Strings programs_;
  std::vector<LoadAttempt> failing_alone_;

  /// The libraries that other files bring in, each with the path of one of those and its verdict.
  struct User {
    std::string path;
    bool loads = false;
  };
  std::unordered_map<const ElfFile*, User> users_;
  Strings used_;  ///< the paths of those libraries
};

TargetVerdict FolderSurvey::run() {
  if (!examiner_.root().walk_files(top_, most_folder_entries, is_entered,
                                   [&](const fs::path& entry) { visit(entry); })) {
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

void FolderSurvey::visit(const fs::path& entry) {
  const Root& root = examiner_.root();
  const bool is_library = is_named_like_library(entry.native()) || entry.extension() == ".node";
  if (!is_library && !root.is_program(entry)) {
    return;
  }
  const bool is_symlink = root.link_target(entry).has_value();
  const std::string path = is_symlink ? root.real_path(entry) : entry;
  if ((is_symlink && !follows_symlinks_) || !seen_.insert(path).second) {
    return;
  }
  std::shared_ptr<const ElfFile> file = examiner_.loader().files().open_once(path);
  // Packages are full of executable sources and samples, whose #! lines nobody uses.
  const bool is_command =
      file->content().view().starts_with("#!") &&
      (is_folder_of_commands(entry.parent_path()) || entry.parent_path() == top_);
  if (is_command || !is_not_meant_to_load(path, *file)) {
    examine(path, std::move(file));
  } else if (file->open_error() == EACCES) {
    verdict_.skipped.push_back(format("{}: no permission to read it", path));
  }
}

void FolderSurvey::examine(const std::string& path, std::shared_ptr<const ElfFile> file) {
  LoadAttempt attempt;
  try {
    attempt = examiner_.attempt(path, std::move(file));
  } catch (const Error& failure) {
    verdict_.skipped.push_back(format("{}: {}", path, failure.what()));
    return;
  }
  const bool is_library = attempt.verdict.kind == TargetVerdict::Kind::library;
  if (is_library && libraries_.size() == most_folder_libraries) {
    throw Error(format(
        "it contains more than the limit of {} libraries; pass one of its subfolders instead",
        most_folder_libraries));
  }
  if (is_library) {
    libraries_.push_back(path);
  } else if (attempt.verdict.kind == TargetVerdict::Kind::program) {
    programs_.push_back(path);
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
  if (auto hosted = is_module ? std::nullopt
                              : examiner_.hosts().open_in_one_of(path, attempt.process,
                                                                 nearest_to(path, programs_))) {
    conclude(std::move(*hosted));
    return;
  }
  Strings candidates = nearest_to(path, libraries_);
  if (is_module) {  // only an earlier import could help it
    std::erase_if(candidates, [&](const std::string& library) {
      return !users_.contains(examiner_.loader().files().open(library).get());
    });
  }
  const bool is_unlinked = !is_module && note_if_unlinked(attempt, candidates);
  std::optional<LoadAttempt> helped = examiner_.hosts().open_after(path, candidates);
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
bool FolderSurvey::note_if_unlinked(const LoadAttempt& attempt, Strings candidates) {
  const std::vector<const UndefinedSymbol*> symbols = unlinked_symbols(attempt.process);
  candidates.insert(candidates.end(), used_.begin(), used_.end());
  for (const std::string& candidate : symbols.empty() ? Strings() : candidates) {
    const ElfFile& file = *examiner_.loader().files().open(candidate);
    const auto defined =
        std::ranges::find_if(symbols, [&](const auto* one) { return file.defines(one->name); });
    if (defined == symbols.end() || !could_join(attempt.process, file)) {
      continue;
    }
    const std::string name = shown_path(attempt.verdict.path, examiner_.root());
    examiner_.groups().record("unlinked", name, [&] {
      Finding note{Cause::undefined_symbol, (*defined)->name, Severity::note,
                   format("{} needs symbols from libraries that it is not linked to", name)};
      note.observe(format("{} is in {}", demangle((*defined)->name),
                          shown_path(candidate, examiner_.root())));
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
      used_.push_back(attempt.process.objects[id].path);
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
