#include "why/hosts.h"

#include "knowledge/libraries.h"
#include "python/site.h"
#include "python/source.h"
#include "why/python_findings.h"

namespace underpin {
namespace {

constexpr std::uint64_t most_package_source_bytes = 10'000'000;

LoadAttempt attempt_of(const std::string& path, Opened opened) {
  const std::string host = opened.process.objects[0].path;
  return {{.path = path,
           .kind = TargetVerdict::Kind::library,
           .host = host,
           .opened_first = std::move(opened.companions)},
          std::move(opened.process),
          opened.library};
}

LoadAttempt open_in(Loader& loader, const Process& host, const std::string& path) {
  Opened opened{host};
  opened.library = loader.dlopen(opened.process, path);
  return attempt_of(path, std::move(opened));
}

CandidatesFor candidates_in(std::vector<ProviderIndex*> folders) {
  return [folders = std::move(folders)](const Problem& problem) {
    Strings all;
    for (ProviderIndex* folder : folders) {
      std::ranges::move(folder->may_solve(problem), std::back_inserter(all));
    }
    return all;
  };
}

const UndefinedSymbol* unversioned_symbol(const Problem& problem) {
  const auto* symbol = std::get_if<UndefinedSymbol>(&problem.what);
  return symbol != nullptr && symbol->version.empty() ? symbol : nullptr;
}

/// Drops the undefined symbols that a known kind of program would define.
void trust_unseen_host(LoadAttempt& attempt) {
  const PluginHost* host = nullptr;
  for (const Problem& problem : attempt.process.problems) {
    if (const UndefinedSymbol* symbol = host == nullptr ? unversioned_symbol(problem) : nullptr) {
      host = host_that_defines(symbol->name);
    }
  }
  if (host == nullptr) {
    return;
  }
  attempt.verdict.host = host->name;
  attempt.assumption = Finding{Cause::undefined_symbol, host->name, Severity::note,
                               format("the symbols of {} are not checked", host->name)};
  attempt.assumption->remedies.push_back({"to check them too, pass the program with --host"});
  std::erase_if(attempt.process.problems, [&](const Problem& problem) {
    const UndefinedSymbol* symbol = unversioned_symbol(problem);
    return symbol != nullptr &&
           (matches_any(host->signs, symbol->name) || matches_any(host->symbols, symbol->name));
  });
}

/// The interpreters that a file under PREFIX/lib/python3.N may be installed for.
Strings interpreters_above(const fs::path& path) {
  for (fs::path folder = path.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    const std::string name = folder.filename();
    if (name.starts_with("python3") &&
        folder.parent_path().filename().native().starts_with("lib")) {
      return {folder.parent_path().parent_path() / "bin" / name, name};
    }
  }
  return {};
}

/// A plug-in lies beside or just below its program, or under the lib folder of its prefix.
Paths folders_of_possible_hosts(const fs::path& plugin) {
  Paths folders = {plugin.parent_path()};
  if (plugin.parent_path().parent_path().has_relative_path()) {
    folders.push_back(plugin.parent_path().parent_path());
  }
  for (fs::path above = plugin.parent_path(); above.has_relative_path();
       above = above.parent_path()) {
    if (above.filename().native().starts_with("lib")) {
      for (const char* name : {"bin", "sbin", "libexec"}) {
        folders.push_back(above.parent_path() / name);
      }
    }
  }
  return folders;
}

}  // namespace

bool is_extension_module(const fs::path& path, const ElfFile& file) {
  const std::optional<ExtensionName> name = ExtensionName::parse(path.filename().native());
  return name && (name->abi || has_entry_point(file, name->module));
}

LibraryHosts::LibraryHosts(Loader& loader, const WhyQuestion& question)
    : loader_(loader), named_python_(question.python) {
  if (!named_python_.empty()) {
    chosen_python();
  }
  if (question.host.empty()) {
    return;
  }
  const auto program = contains(question.host, '/')
                           ? fs::path(question.host)
                           : loader.root().find_program(question.host, loader.environment());
  const auto file = loader.files().open_once(program.value_or(""));
  if (!file->is_program() || !file->interpreter()) {
    throw Error(
        format("the host {} is not a dynamically linked program; pass --host the program that "
               "opens the library",
               question.host));
  }
  named_host_ = loader.start(*program, file);
}

const LibraryHosts::PythonStart& LibraryHosts::start_python(const std::string& name) {
  return pythons_.get(name, [&] {
    try {
      auto installation = PythonInstallation::find(name, loader_.environment(), loader_.root());
      Process process = loader_.start(installation.program);
      return PythonStart{PythonHost{std::move(installation), std::move(process)}};
    } catch (const Error&) {
      return PythonStart{.failure = std::current_exception()};
    }
  });
}

const PythonHost& LibraryHosts::chosen_python() {
  const PythonStart& start = start_python(named_python_);
  if (!start.host) {
    std::rethrow_exception(start.failure);
  }
  return *start.host;
}

const PythonHost* LibraryHosts::any_python() { return python_called(named_python_); }

const PythonHost* LibraryHosts::python_called(const std::string& name) {
  const std::optional<PythonHost>& host = start_python(name).host;
  return host && host->process.glibc ? &*host : nullptr;
}

const PythonHost* LibraryHosts::python_for(const fs::path& path) {
  if (!named_python_.empty()) {
    return any_python();
  }
  for (const std::string& name : interpreters_above(loader_.root().absolute(path))) {
    if (const PythonHost* owner = python_called(name)) {
      return owner;
    }
  }
  const ElfFile& file = *loader_.files().open(path);
  if (!is_extension_module(path, file)) {
    return nullptr;
  }
  const ExtensionName name = ExtensionName::parse(path.filename().native()).value();
  const PythonHost* guess = any_python();
  if (guess == nullptr ? name.abi.has_value() : !name.is_tried_by(guess->installation.abi)) {
    guess = python_called("python" + name.abi.value_or(python_3_15).name());
  }
  const bool fits = guess != nullptr && guess->process.glibc->architecture == file.architecture();
  return fits ? guess : nullptr;
}

LoadAttempt LibraryHosts::open(const std::string& path) {
  if (named_host_) {
    return open_in(loader_, *named_host_, path);
  }
  const ElfFile& file = *loader_.files().open(path);
  const PythonHost* python = file.defect_as_library() ? nullptr : python_for(path);
  std::optional<Finding> misfit;
  if (python != nullptr && is_extension_module(path, file)) {
    misfit = check_extension_fit(path, file, *python, loader_.root());
  }
  if (python != nullptr && !misfit && python->process.glibc->architecture == file.architecture()) {
    LoadAttempt attempt = open_in(loader_, python->process, path);
    if (attempt.loads()) {
      return attempt;
    }
    return open_after(path, libraries_that_python_may_open(path, *python)).value_or(attempt);
  }
  Process alone = loader_.open_library(path);
  const std::optional<ObjectId> object = alone.find(path);
  LoadAttempt attempt = attempt_of(path, {std::move(alone), object});
  trust_unseen_host(attempt);
  if (!attempt.loads() && unversioned_symbol(*attempt.process.first_failure()) != nullptr) {
    attempt = open_in_one_of(path, attempt.process, programs_near(path)).value_or(attempt);
  }
  attempt.obstacle = std::move(misfit);
  return attempt;
}

std::optional<LoadAttempt> LibraryHosts::open_after(const std::string& path,
                                                    const CandidatesFor& libraries) {
  const ElfFile& file = *loader_.files().open(path);
  if (file.defect_as_library()) {
    return std::nullopt;
  }
  const PythonHost* python = python_for(path);
  const Process host = named_host_.value_or(
      python != nullptr ? python->process : loader_.minimal_host(*file.architecture()));
  std::optional<Opened> opened = open_with_companions(loader_, host, path, libraries);
  return opened ? std::optional(attempt_of(path, std::move(*opened))) : std::nullopt;
}

std::optional<LoadAttempt> LibraryHosts::open_in_one_of(const std::string& path,
                                                        const Process& alone,
                                                        const CandidatesFor& programs) {
  const auto* symbol = std::get_if<UndefinedSymbol>(&alone.first_failure()->what);
  if (symbol == nullptr || named_host_) {
    return std::nullopt;
  }
  for (const std::string& program : programs(*alone.first_failure())) {
    const std::shared_ptr<const ElfFile> file = loader_.files().open_once(program);
    if (file->defines(symbol->name) && file->interpreter() == alone.objects[1].path) {
      if (LoadAttempt attempt = open_in(loader_, loader_.start(program, file), path);
          attempt.loads()) {
        return attempt;
      }
    }
  }
  return std::nullopt;
}

CandidatesFor LibraryHosts::programs_near(const std::string& plugin) {
  std::vector<ProviderIndex*> programs;
  for (const fs::path& folder : folders_of_possible_hosts(loader_.root().real_path(plugin))) {
    programs.push_back(programs_in(folder));
  }
  return candidates_in(std::move(programs));
}

/// A framework is imported before its extensions. A package's own libraries count for a module only
/// if the package has code that opens libraries.
CandidatesFor LibraryHosts::libraries_that_python_may_open(const fs::path& path,
                                                           const PythonHost& python) {
  const Root& root = loader_.root();
  const fs::path whole = root.tidy(root.absolute(path));
  Paths sites = python.installation.site_folders;
  Paths folders;
  if (const std::optional<fs::path> site = site_folder_above(whole)) {
    append_once(sites, *site);
    const fs::path package = *site / *whole.lexically_relative(*site).begin();
    const auto source = root.read(package / "__init__.py", most_package_source_bytes);
    if (!is_extension_module(path, *loader_.files().open(path)) ||
        PythonSource::scan(source.value_or("")).opens_libraries) {
      folders = {package, package.native() + ".libs"};
    }
  }
  for (const Framework& framework : known_frameworks()) {
    for (const std::string& package : framework.packages) {
      std::ranges::for_each(sites,
                            [&](const fs::path& site) { append_once(folders, site / package); });
    }
  }
  std::vector<ProviderIndex*> libraries;
  for (const fs::path& folder : folders) {
    libraries.push_back(libraries_in(folder));
  }
  return candidates_in(std::move(libraries));
}

ProviderIndex* LibraryHosts::libraries_in(const fs::path& folder) {
  const auto list = [&] {
    return std::make_unique<ProviderIndex>(loader_.files(), ProviderIndex::Kind::libraries,
                                           libraries_under(folder, loader_.root()));
  };
  return libraries_.get(folder, list).get();
}

ProviderIndex* LibraryHosts::programs_in(const fs::path& folder) {
  const auto list = [&] {
    auto programs = std::make_unique<ProviderIndex>(loader_.files(), ProviderIndex::Kind::programs);
    for (const std::string& name : loader_.root().list_folder(folder)) {
      if (!is_named_like_library(name) && loader_.root().is_program(folder / name) &&
          loader_.files().open_once(folder / name)->is_program()) {
        programs->add(folder / name);
      }
    }
    return programs;
  };
  return programs_.get(folder, list).get();
}

}  // namespace underpin
