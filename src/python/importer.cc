#include "python/importer.h"

#include <array>
#include <ranges>
#include <utility>

#include "python/site.h"

namespace underpin {
namespace {

/// Python's own recursion limit ends a chain of imports long before this.
constexpr std::size_t deepest_import = 500;
constexpr std::uint64_t most_source_bytes = 100'000'000;

constexpr auto always_built_in =
    std::to_array<std::string_view>({"sys", "builtins", "marshal", "_warnings", "_imp", "__main__",
                                     "_frozen_importlib", "_frozen_importlib_external"});

std::string top_level(const std::string& name) { return name.substr(0, name.find('.')); }

std::string last_part(const std::string& name) { return name.substr(name.rfind('.') + 1); }

/// Empty for a top-level module.
std::string parent_of(const std::string& name) {
  return contains(name, '.') ? name.substr(0, name.rfind('.')) : "";
}

/// The full name of a statement's module; empty if its dots lead out of the package.
std::string absolute_name(const ImportStatement& statement, std::string package) {
  if (statement.dots == 0) {
    return statement.module;
  }
  for (std::size_t dots = statement.dots; dots > 1 && !package.empty(); --dots) {
    package = parent_of(package);
  }
  return package.empty() || statement.module.empty() ? package : package + '.' + statement.module;
}

}  // namespace

Importer::Importer(Loader& loader, const PythonInstallation& python, Process process)
    : loader_(loader),
      python_(python),
      process_(std::move(process)),
      finder_(loader.root(), python.abi, *process_.file(0).architecture()),
      search_path_(python.search_path) {
  if (loader.environment().get("PYTHONSAFEPATH").value_or("").empty() || python.abi.minor < 11) {
    search_path_.insert(search_path_.begin(), loader.root().real_path("."));
  }
}

ImportResult Importer::import(const std::string& name) {
  const std::set<std::string> opening_before = opening_libraries_;
  const Failure failure = import_dotted(name);
  for (const std::string& package : opening_libraries_) {
    if (!failure && !opening_before.contains(package)) {
      try_own_libraries(package);
    }
  }
  const std::string top = top_level(name);
  if (failure && !modules_[top].place && may_be_made_by_code(top)) {
    throw Error(
        format("{} comes from a zip archive or an import hook, which only Python can follow; pass "
               "its extension modules as targets instead",
               top));
  }
  if (failure && failure->doubtful) {
    tolerate(failure);
  } else {
    result_.failure = failure;
    std::erase(result_.tolerated, failure);
  }
  result_.file = modules_[name].place.value_or(ModuleFile()).file;
  return std::exchange(result_, {});
}

Importer::Failure Importer::import_dotted(const std::string& name) {
  const Paths* folders = &search_path_;
  std::string so_far;
  for (const std::string_view part : split(name, ".")) {
    so_far.append(so_far.empty() ? "" : ".").append(part);
    if (Failure failure = import_one(so_far, *folders)) {
      return failure;
    }
    const Module& module = modules_[so_far];
    if (module.name_taken && so_far != name && !altering_imports_.contains(so_far)) {
      return module.name_taken;
    }
    // What lies below a plain module, as os.path does, is made by its code.
    if (!module.place || module.place->folders.empty()) {
      break;
    }
    folders = &module.place->folders;
  }
  return nullptr;
}

Importer::Failure Importer::import_one(const std::string& name, const Paths& folders) {
  // A module is registered before it runs, which is what ends a circle of imports.
  const auto [entry, is_new] = modules_.try_emplace(name);
  Module& module = entry->second;
  if (!is_optional_) {
    result_.asked_for.insert(name);
  }
  if (!is_new || is_built_in(name)) {
    return module.failure;
  }
  if (chain_.size() == deepest_import) {
    throw Error(format("imports are nested deeper than the limit of {}", deepest_import));
  }
  chain_.push_back(name);
  module.place = locate(name, folders);
  if (Failure unbuilt = check_rebuild(name)) {
    module.failure = std::move(unbuilt);
  } else if (!module.place) {
    module.failure = is_vendored(name) ? nullptr : explain_absence(name, folders);
  } else if (module.place->kind == ModuleFile::Kind::extension) {
    module.failure = load_extension(module.place->file);
  } else if (module.place->kind == ModuleFile::Kind::source) {
    module.name_taken = find_name_taken(name);
    if (module.name_taken) {
      tolerate(module.name_taken);
    }
    module.failure = run_source(name, *module.place);
  }
  chain_.pop_back();
  return module.failure;
}

Importer::Failure Importer::check_rebuild(const std::string& name) const {
  for (const fs::path& file : redirect_for(python_.editable, name).rebuild_needs) {
    if (!loader_.root().is_file(file)) {
      return fail(CannotRebuild{file});
    }
  }
  return nullptr;
}

std::optional<ModuleFile> Importer::locate(const std::string& name, const Paths& folders) {
  std::optional<ModuleFile> found =
      find_module(name, folders, python_.editable, finder_, loader_.root());
  return found || contains(name, '.') ? found : find_bundled_extension(name);
}

/// The folders of those packages in the chain whose code extends the search path.
Paths Importer::path_extending_packages() {
  Paths folders;
  for (const std::string& user : chain_) {
    const std::optional<ModuleFile>& place = modules_[user].place;
    if (place && !place->folders.empty() && altering_imports_.contains(top_level(user))) {
      folders.push_back(place->folders.front());
    }
  }
  return folders;
}

/// Such a package is taken to add the folder of its own extension module.
std::optional<ModuleFile> Importer::find_bundled_extension(const std::string& name) {
  for (const fs::path& package : path_extending_packages()) {
    std::optional<ModuleFile> found = finder_.find_below(name, package);
    if (found && found->kind == ModuleFile::Kind::extension) {
      return found;
    }
  }
  return std::nullopt;
}

/// It is also taken to add its folder of vendored packages.
bool Importer::is_vendored(const std::string& name) {
  return !contains(name, '.') &&
         std::ranges::any_of(path_extending_packages(), [&](const fs::path& package) {
           return finder_.find(name, {package / "_vendor", package / "vendor"}).has_value();
         });
}

bool Importer::is_built_in(const std::string& name) const {
  const auto has_initialiser = [&](ObjectId id) {
    return process_.file(id).defines("PyInit_" + name);
  };
  return contains(always_built_in, name) ||
         (!contains(name, '.') && std::ranges::any_of(process_.global_scope, has_initialiser));
}

Importer::Failure Importer::run_source(const std::string& name, const ModuleFile& place) {
  const std::optional<std::string> text = loader_.root().read(place.file, most_source_bytes);
  if (!text) {
    throw Error(format("{} is unreadable or larger than the limit of {}", place.file,
                       human_size(most_source_bytes)));
  }
  const PythonSource source = PythonSource::scan(*text);
  const fs::path top_folder = modules_[top_level(name)].place.value_or(place).file.parent_path();
  const bool is_standard = top_folder == python_.standard_library ||
                           top_folder.parent_path() == python_.standard_library;
  if (source.alters_imports) {
    altering_imports_.insert(top_level(name));
  }
  if (source.opens_libraries && !is_standard) {
    opening_libraries_.insert(top_level(name));
  }
  if (source.shares_symbols) {
    sharing_symbols_.insert(top_level(name));
  }
  return run_statements(source.imports, place.folders.empty() ? parent_of(name) : name);
}

Importer::Failure Importer::run_statements(std::span<const ImportStatement> statements,
                                           const std::string& package) {
  std::set<std::size_t> failed;
  for (std::size_t index = 0; index < statements.size(); ++index) {
    const ImportStatement& statement = statements[index];
    const std::optional<ImportRange>& tried = statement.fallback_for;
    if (tried && failed.lower_bound(tried->first) == failed.lower_bound(tried->last)) {
      continue;
    }
    const bool was_optional = std::exchange(is_optional_, is_optional_ || statement.optional);
    Failure failure = run_statement(statement, package);
    // The import that it stands in for may work in a way that no file shows.
    const bool is_survived =
        failure && (statement.optional || failure->doubtful ||
                    (tried && std::holds_alternative<ModuleMissing>(failure->why)));
    if (is_survived) {
      failed.insert(index);
      if (is_worth_a_warning(*failure)) {
        tolerate(failure);
      }
    }
    is_optional_ = was_optional;
    if (failure && !is_survived) {
      return failure;
    }
  }
  return nullptr;
}

/// Trying a module that may not be installed is everyday Python, and so is making a submodule.
bool Importer::is_worth_a_warning(const ImportFailure& failure) const {
  const std::string& name = failure.chain.back();
  return !std::holds_alternative<ModuleMissing>(failure.why) ||
         !(is_optional_ || contains(name, '.') || may_come_from_hook(name));
}

Importer::Failure Importer::run_statement(const ImportStatement& statement,
                                          const std::string& package) {
  const std::string name = absolute_name(statement, package);
  if (name.empty()) {
    return nullptr;
  }
  if (Failure failure = import_dotted(name)) {
    return failure;
  }
  const auto module = modules_.find(name);
  if (module == modules_.end() || !module->second.place || module->second.place->folders.empty()) {
    return nullptr;
  }
  // A name after `from package import` is a submodule if there is such a file, and otherwise some
  // variable.
  const Paths& folders = module->second.place->folders;
  for (const std::string& item : statement.names) {
    const std::string full = format("{}.{}", name, item);
    if (!is_optional_) {
      result_.asked_for.insert(full);
    }
    const bool is_module = python_.editable.contains(full) || finder_.find(item, folders) ||
                           finder_.find_misfit(item, folders) || find_shadowed(full);
    if (Failure failure = is_module ? import_one(full, folders) : nullptr) {
      return failure;
    }
  }
  return nullptr;
}

Importer::Failure Importer::load_extension(const fs::path& file) {
  Opened opened{process_};
  opened.library = loader_.dlopen(opened.process, file);
  if (!opened.process.loads()) {
    std::optional<Opened> helped =
        open_with_companions(loader_, process_, file, libraries_that_packages_may_open());
    if (!helped || needs_private_library(*helped)) {
      return fail(std::move(opened));
    }
    opened = std::move(*helped);
  }
  const std::string module = last_part(chain_.back());
  const bool is_ascii = std::ranges::all_of(module, [](unsigned char c) { return c < 0x80; });
  if (is_ascii &&
      std::ranges::none_of(opened.process.objects | std::views::reverse, [&](const Object& object) {
        return has_entry_point(*object.file, module, python_.abi);
      })) {
    return fail(EntryMissing{file});
  }
  process_ = std::move(opened.process);
  result_.extensions.push_back(*opened.library);
  result_.companions.insert(result_.companions.end(), opened.companions.begin(),
                            opened.companions.end());
  with_extensions_.insert(top_level(chain_.back()));
  return nullptr;
}

/// Only running the package would show which libraries it opens. One beside its sources that lacks
/// a symbol was built for another version of something; one that lacks a library is often optional.
void Importer::try_own_libraries(const std::string& package) {
  for (const fs::path& folder : modules_[package].place->folders) {
    for (const std::string& name : loader_.root().list_folder(folder)) {
      const fs::path library = folder / name;
      // Only the entry point tells a module: setuptools gives plain libraries an ABI tag too.
      if (!is_named_like_library(name) ||
          has_entry_point(*loader_.files().open(library), name.substr(0, name.find('.')))) {
        continue;
      }
      Opened opened{process_};
      opened.library = loader_.dlopen(opened.process, library);
      const Problem* problem = opened.process.first_failure();
      if (problem != nullptr && std::holds_alternative<UndefinedSymbol>(problem->what) &&
          !open_with_companions(loader_, process_, library, libraries_that_packages_may_open())) {
        result_.unbound.push_back(std::move(opened));
      }
    }
  }
}

/// A library that another package's extension has brought in needs no ctypes, and stays local to
/// that extension. A module that is not linked to it does not get its symbols.
bool Importer::needs_private_library(const Opened& opened) {
  const auto may_share = [&](const std::string& package, const std::string& library) {
    const bool is_running = std::ranges::any_of(
        chain_, [&](const std::string& module) { return top_level(module) == package; });
    return (is_running || sharing_symbols_.contains(package)) &&
           std::ranges::any_of(modules_[package].place->folders, [&](const fs::path& folder) {
             return library.starts_with(folder.native()) ||
                    is_within(library, folder.parent_path() / "nvidia");
           });
  };
  return std::ranges::any_of(opened.companions, [&](const std::string& library) {
    return process_.find(loader_.files().open(library)->soname()) &&
           std::ranges::none_of(opening_libraries_, [&](const std::string& package) {
             return may_share(package, library);
           });
  });
}

/// A package that uses ctypes opens its own libraries, and those of NVIDIA's wheels beside it.
Strings Importer::libraries_that_packages_may_open() {
  Paths folders;
  for (const std::string& package : opening_libraries_) {
    for (const fs::path& own : modules_[package].place->folders) {
      append_once(folders, own);
      append_once(folders, fs::path(own.native() + ".libs"));
      append_once(folders, own.parent_path() / "nvidia");
    }
  }
  Strings libraries;
  for (const fs::path& folder : folders) {
    const auto [entry, is_new] = libraries_by_folder_.try_emplace(folder);
    if (is_new) {
      entry->second = libraries_under(folder, loader_.root());
    }
    libraries.insert(libraries.end(), entry->second.begin(), entry->second.end());
  }
  return libraries;
}

Importer::Failure Importer::explain_absence(const std::string& name, const Paths& folders) {
  if (const Redirect& redirect = redirect_for(python_.editable, name); !redirect.file.empty()) {
    // A build that runs at the import may bring the file back.
    return fail(ModuleMissing{{redirect.file.parent_path()}}, !redirect.rebuild_needs.empty());
  }
  std::optional<fs::path> misfit = finder_.find_misfit(last_part(name), folders);
  // What is installed for another Python is no checkout.
  if (std::optional<PackageShadowed> shadowed = find_shadowed(name);
      shadowed && !(misfit && site_folder_above(*misfit)) && !may_come_from_hook(name)) {
    return fail(std::move(*shadowed));
  }
  if (misfit) {
    return fail(ModuleMisfit{std::move(*misfit)});
  }
  return fail(ModuleMissing{folders},
              may_be_made_by_code(name) || finder_.has_variants(last_part(name), folders));
}

/// Whether `name`, a submodule, is in a copy of its package that comes later on the search path.
std::optional<PackageShadowed> Importer::find_shadowed(const std::string& name) {
  const std::string top = top_level(name);
  const std::optional<ModuleFile>& used = modules_[top].place;
  if (top == name || !used || used->folders.size() != 1 ||
      redirect_for(python_.editable, top).precedes_search_path ||
      contains(python_.site_folders, used->folders.front().parent_path())) {
    return std::nullopt;
  }
  const std::optional<ModuleFile> installed = finder_.find(top, python_.site_folders);
  if (!installed || installed->folders.empty() ||
      !finder_.find(last_part(name), {installed->folders.front().parent_path() /
                                      replace_all(parent_of(name), ".", "/")})) {
    return std::nullopt;
  }
  return PackageShadowed{used->folders.front(), installed->folders.front()};
}

Importer::Failure Importer::find_name_taken(const std::string& name) {
  const ModuleFile& used = *modules_[name].place;
  if (contains(name, '.') || !used.folders.empty() ||
      used.file.parent_path() != loader_.root().real_path(".")) {
    return nullptr;
  }
  const std::optional<ModuleFile> installed = finder_.find(name, python_.site_folders);
  return installed && !installed->file.empty() && !installed->folders.empty()
             ? fail(NameTaken{used.file, installed->folders.front()})
             : nullptr;
}

/// Source code can extend the search path, and an extension can register modules of its package.
bool Importer::may_be_made_by_code(const std::string& name) const {
  const auto alters = [&](const std::string& one) {
    return altering_imports_.contains(top_level(one));
  };
  return std::ranges::any_of(chain_, alters) || may_come_from_hook(name) ||
         (contains(name, '.') && with_extensions_.contains(top_level(name)));
}

/// Python reads a zip archive on its search path, such as an egg, through a hook too.
bool Importer::may_come_from_hook(const std::string& name) const {
  const std::string top = top_level(name);
  const auto serves = [&](const std::string& hook) {
    return contains_text(replace_all(hook, ":", "_") + '_', format("_{}_", top));
  };
  const auto holds = [&](const fs::path& archive) {
    int error = 0;
    const MappedFile file = loader_.root().map(archive, error);
    return contains_text(file.bytes(), top + '/') || contains_text(file.bytes(), top + ".py");
  };
  return std::ranges::any_of(python_.hooks, serves) || std::ranges::any_of(search_path_, holds);
}

Importer::Failure Importer::fail(decltype(ImportFailure::why) why, bool doubtful) const {
  return std::make_shared<const ImportFailure>(ImportFailure{chain_, std::move(why), doubtful});
}

void Importer::tolerate(const Failure& failure) { append_once(result_.tolerated, failure); }

}  // namespace underpin
