#include "diagnose/checks/older_link_library.h"

#include "diagnose/checks/build_folder.h"
#include "elf/demangle.h"
#include "knowledge/libraries.h"
#include "knowledge/providers.h"
#include "machine/library_identity.h"
#include "supply/fitness.h"

namespace underpin {
namespace {

constexpr const char* cxx_library = "libstdc++.so.6";

/// What a library on the link line takes from another, and the linker has not found.
struct Unresolved {
  fs::path importer;
  std::string symbol;  ///< as it is mangled
  std::string tag;     ///< empty if it has no version
  Strings sonames;     ///< those that may have it

  bool is_in(const ElfFile& library) const {
    return tag.empty() ? library.defines(symbol) : library.versions().defines(tag);
  }
};

/// Nothing unless the library that the linker names does import it.
std::optional<Unresolved> unresolved_in(const Clue& clue, const Failure& failure) {
  static const Pattern message(
      R"((?P<file>[^\s:]+\.so[\d.]*): undefined reference to [`'](?P<symbol>[^'@\n]+)(?:@+(?P<tag>[\w.]+))?')");
  auto groups = message.match(clue.line.text);
  const Paths files = groups ? failure.files_called((*groups)["file"]) : Paths();
  if (files.empty()) {
    return std::nullopt;
  }
  const ElfFile importer(files.front());
  const std::string& symbol = (*groups)["symbol"];
  if (const std::string& tag = (*groups)["tag"]; !tag.empty()) {
    const auto& needed = importer.versions().needed();
    const auto version = std::ranges::find(needed, tag, &SymbolVersion::name);
    return version == needed.end() ? std::nullopt
                                   : std::optional(Unresolved{
                                         files.front(), symbol, tag, {std::string(version->file)}});
  }
  for (const Import& import : importer.imports()) {
    if (import.name == symbol || demangle(import.name) == symbol) {
      return Unresolved{files.front(), std::string(import.name), "", importer.needed()};
    }
  }
  return std::nullopt;
}

/// All that is known of the link's command line, without the linker's own messages.
std::string link_line(const Clue& clue, const Failure& failure) {
  Strings lines = clue.lines_before();
  std::erase_if(lines,
                [](const std::string& line) { return contains_text(line, "undefined reference"); });
  lines.push_back(join(failure.command, " "));
  return join(lines, "\n");
}

Paths folders_of_link(const Clue& clue, const Failure& failure) {
  static const Pattern option(R"((?:^|\s)-L ?(\S+))");
  static const Pattern by_path(R"((?:^|\s)(\S+)/lib[^\s/]+\.so[\d.]*(?:\s|$))");
  Paths folders;
  for (const Pattern* pattern : {&option, &by_path}) {
    std::ranges::copy(pattern->find_all(link_line(clue, failure)), std::back_inserter(folders));
  }
  std::ranges::copy(failure.environment.path_list("LD_LIBRARY_PATH"), std::back_inserter(folders));
  std::ranges::copy(searched_folders(Need::Kind::link_library, failure.environment),
                    std::back_inserter(folders));
  for (const fs::path& prefix : failure.environment.path_list("CONDA_PREFIX")) {
    folders.push_back(prefix / "lib");
  }
  return folders;
}

/// The copy that the importer loads when nothing interferes, and then the others of this machine.
Copies copies_for_importer(const Need& need, const Unresolved& unresolved, const Failure& failure) {
  Environment plain = failure.environment;
  plain.unset("LD_LIBRARY_PATH");
  Loader loader(plain);
  const std::optional<Process> process = load_importer(loader, unresolved.importer, {});
  const std::optional<ObjectId> own = process ? process->find(need.name) : std::nullopt;
  if (own && unresolved.is_in(process->file(*own))) {
    return {{real_path(fs::path(process->objects[*own].path).parent_path()), need.name}};
  }
  // A name without a version does not show which copy it was meant to come from.
  Copies copies = unresolved.tag.empty() ? Copies() : failure.supplier().copies().find(need);
  std::erase_if(copies, [&](const Copy& copy) {
    return !unresolved.is_in(ElfFile(copy.path())) || objection_to_using(copy, need, plain);
  });
  return copies;
}

/// Those of the importer's folder that the link names, and that the program would not find.
Strings libraries_to_run_with(const Unresolved& unresolved, const Clue& clue,
                              const Failure& failure) {
  static const Pattern library(R"((?:(?:^|\s)-l|/lib)([\w+-]+(?:\.\d+)*)(?:\.so\b|\b))");
  const std::string line = link_line(clue, failure);
  const fs::path folder = unresolved.importer.parent_path();
  if (build_folder_of(failure) || contains_text(line, "-rpath," + folder.native())) {
    return {};  // the program has a RUNPATH
  }
  Paths files;
  for (const std::string& name : library.find_all(line)) {
    if (fs::path file = folder / format("lib{}.so", name); is_file(file)) {
      files.push_back(std::move(file));
    }
  }
  if (files.empty()) {  // the build does not echo its commands
    files = {unresolved.importer};
  }
  Loader loader(failure.environment);
  Strings sonames;
  for (const fs::path& file : files) {
    const std::string soname(ElfFile(file).soname());
    if (!contains(soname, '/') && is_file(folder / soname) &&
        !loader.resolve(soname, Architecture::native())) {
      append_once(sonames, soname);
    }
  }
  return sonames;
}

/// The name for -l is redirected only if it stands for this soname now.
Effects effects_of_linking_with(Exposure::Base base, const fs::path& folder,
                                const std::string& soname, const Paths& link_folders) {
  Exposure for_linking{
      link_first_variable, Exposure::Mode::append, base, folder, {soname}, {soname}};
  const std::string link_name = library_stem(soname);
  const Copies linked = find_copies({Need::Kind::library, link_name}, link_folders);
  if (link_name != soname &&
      (soname == cxx_library ||
       (!linked.empty() && ElfFile(linked.front().path()).soname() == soname))) {
    for_linking.only.push_back(soname);
    for_linking.as.push_back(link_name);
  }
  return {{for_linking, {"LD_LIBRARY_PATH", Exposure::Mode::prepend, base, folder, {soname}}}};
}

std::optional<Remedy> linking_with_newer(Need need, const Copies& newer, const Paths& folders,
                                         const Failure& failure) {
  if (!newer.empty()) {
    return Remedy{
        format("link and run with {} in place of the older copy", short_path(newer.front().path())),
        failure.fix_command(), false,
        Adjust{effects_of_linking_with(Exposure::Base::machine, newer.front().folder, need.name,
                                       folders)}};
  }
  if (need.name != cxx_library) {
    return std::nullopt;
  }
  need.conda_package = provider_of(need).conda;
  return Remedy{
      format("link and run with a newer {} from conda-forge", need.name), failure.fix_command(),
      false,
      Adjust{effects_of_linking_with(Exposure::Base::packages, "lib", need.name, folders), need}};
}

void describe_older_library(Finding& finding, const Unresolved& unresolved, const Copy& older,
                            const Copies& newer) {
  const bool has_tag = !unresolved.tag.empty();
  finding.cause = has_tag ? Cause::symbol_version_missing : Cause::undefined_reference;
  finding.subject = has_tag ? unresolved.tag : finding.subject;
  const std::string wanted = has_tag ? unresolved.tag : demangle(unresolved.symbol);
  finding.summary = format("{} needs {}, but the linker gets an older {}",
                           short_path(unresolved.importer), wanted, older.file_name);
  finding.observe(
      format("{} lacks it{}", short_path(older.path()),
             newer.empty() ? "" : format(", and {} has it", short_path(newer.front().path()))));
  finding.avoid = {
      "do not overwrite the system's copy with a newer one; --allow-shlib-undefined only moves the "
      "error to the start of the program"};
  if (const auto gcc = first_gcc_with(unresolved.tag)) {
    finding.observe(format("{} came with GCC {}", unresolved.tag, *gcc));
  }
}

}  // namespace

bool blame_older_link_library(Finding& finding, const Clue& clue, const Failure& failure) {
  const std::optional<Unresolved> unresolved = contains_text(clue.line.text, "undefined reference")
                                                   ? unresolved_in(clue, failure)
                                                   : std::nullopt;
  if (!unresolved) {
    return false;
  }
  const Paths folders = folders_of_link(clue, failure);
  for (const std::string& soname : unresolved->sonames) {
    const Need need{.name = soname, .importers = {unresolved->importer}, .replaces = true};
    Copies older = find_copies(need, folders);
    std::erase_if(older, [&](const Copy& copy) {
      const ElfFile library(copy.path());
      return library.soname() != soname || unresolved->is_in(library);
    });
    if (older.empty() || provider_of(need).is_advice_only()) {
      continue;
    }
    const Copies newer = copies_for_importer(need, *unresolved, failure);
    std::optional<Remedy> repair = newer.empty() && unresolved->tag.empty()
                                       ? std::nullopt
                                       : linking_with_newer(need, newer, folders, failure);
    if (!repair) {
      continue;
    }
    if (const Strings linked = libraries_to_run_with(*unresolved, clue, failure); !linked.empty()) {
      std::get<Adjust>(repair->action)
          .effects.exposures.push_back({"LD_LIBRARY_PATH", Exposure::Mode::append,
                                        Exposure::Base::machine, unresolved->importer.parent_path(),
                                        linked});
    }
    describe_older_library(finding, *unresolved, older.front(), newer);
    finding.remedies = {*repair};
    finding.remedies.push_back(
        {newer.empty() ? "to fix this permanently, build with a newer GCC"
                       : format("to fix this permanently, link with -L{0} -Wl,-rpath,{0}",
                                newer.front().folder)});
    return true;
  }
  return false;
}

}  // namespace underpin
