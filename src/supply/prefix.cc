#include "supply/prefix.h"

#include "base/platform.h"
#include "knowledge/providers.h"
#include "loader/loader.h"
#include "loader/script.h"
#include "machine/library_identity.h"
#include "python/site.h"
#include "supply/relocation.h"
#include "system/distinct_folders.h"
#include "system/parallel.h"
#include "system/probe_files.h"
#include "system/signals.h"
#include "system/variable_table.h"

namespace underpin {
namespace {

/// A separate prefix is not on PYTHONPATH. Python looks for modules beside the script that a
/// symlink leads to, so there a script moves in with its modules.
void move_scripts_to_their_modules(PrefixContents& contents) {
  const fs::path modules = "/usr/lib/python3/dist-packages";
  for (const auto& [path, entry] : std::map(contents.entries())) {
    int unreadable = 0;
    if (path.parent_path() == "/usr/bin" && contents.folders().contains(modules)) {
      const Shebang line =
          Shebang::parse(MappedFile(entry.source, unreadable).bytes()).value_or(Shebang());
      if (contains_text(line.interpreter + line.argument, "python3")) {
        contents.move(path, modules / (path.filename().native() + ".script"));
      }
    }
  }
}

/// Left dangling, libX.so would make the linker silently take libX.a.
void write_link(const fs::path& path, const fs::path& target, const PrefixContents& contents,
                const fs::path& link) {
  const bool is_inside =
      target != path && (contents.has(target) || contents.entries().contains(target));
  fs::create_symlink(is_inside ? target.lexically_relative(path.parent_path())
                               : on_machine(target).value_or(target),
                     link);
}

/// The date stays, so that a build does not take the file for a new one when the prefix grows.
void write_relocated(const fs::path& source, const std::optional<std::string>& text,
                     const fs::path& file) {
  if (!text) {
    link_or_copy(source, file);
    return;
  }
  create_file(file, *text);
  fs::permissions(file, fs::status(source).permissions());
  fs::last_write_time(file, fs::last_write_time(source));
}

void write_entry(const fs::path& path, const PrefixContents& contents, PrefixContents::Kind kind,
                 const fs::path& draft, const fs::path& prefix) {
  const auto& entry = contents.entries().at(path);
  const fs::path file = draft / path.relative_path();
  if (entry.source.empty()) {
    write_link(path, entry.target, contents, file);
  } else if (const auto text = relocated_text(path, contents, prefix);
             text || kind == PrefixContents::Kind::separate) {
    write_relocated(entry.source, text, file);
  } else {
    write_relocated(entry.source, relocated_binary(path, contents, prefix), file);
  }
}

void write_python_hook(const fs::path& draft) {
  if (!glob_under(draft, "usr/lib*/python3*/*-packages").empty()) {
    make_folders(draft / python_hook_folder);
    write_file(draft / python_hook_folder / "sitecustomize.py", probes::sitecustomize_script());
  }
}

/// A link that leads out of the prefix leads to the machine's own files.
Paths own_paths(const fs::path& prefix, const std::string& pattern) {
  Paths paths = glob_under(prefix, pattern);
  std::erase_if(
      paths, [&](const fs::path& path) { return !is_within(real_path(path), real_path(prefix)); });
  return paths;
}

Paths paths_for(const PrefixVariable& row, const fs::path& prefix) {
  return row.with.empty() || !own_paths(prefix, row.with).empty() ? own_paths(prefix, row.path)
                                                                  : Paths();
}

std::string variable_table_for(const fs::path& library, const fs::path& draft,
                               const fs::path& prefix) {
  std::string table;
  for (const PrefixVariable& row : prefix_variables()) {
    for (const fs::path& path :
         matches_any(row.read_by, library.filename()) ? paths_for(row, draft) : Paths()) {
      table += (row.is_single ? variable_is_single : variable_is_list) + row.variables.front() +
               '\0' + plain_folder(prefix / path.lexically_relative(draft)).native() + '\0';
    }
  }
  if (table.size() >= variable_table_size) {
    throw Error(format("the path of {} is too long for the variables of {}", prefix, library));
  }
  table.resize(variable_table_size);
  return table;
}

void write_variables_libraries(const PrefixContents& contents, const fs::path& draft,
                               const fs::path& prefix) {
  for (const auto& [path, entry] : contents.entries()) {
    if (const fs::path name = entry.source.empty() ? "" : variables_library_of(path);
        !name.empty()) {
      std::string bytes(probes::variables_library());
      bytes.replace(bytes.find(UNDERPIN_TABLE_MARK), variable_table_size,
                    variable_table_for(path, draft, prefix));
      make_folders((draft / name).parent_path());
      write_file(draft / name, bytes);
    }
  }
}

}  // namespace

void lay_out_prefix(const std::vector<PackageTree>& packages, PrefixContents::Kind kind,
                    const fs::path& draft, const fs::path& prefix) {
  PrefixContents contents(packages, kind);
  for (const fs::path& path : files_expected_beside(contents)) {
    contents.borrow(path);
  }
  if (kind == PrefixContents::Kind::separate) {
    move_scripts_to_their_modules(contents);
  }
  for (const fs::path& folder : contents.folders()) {
    make_folders(draft / folder.relative_path());
  }
  Paths paths;
  std::ranges::copy(contents.entries() | std::views::keys, std::back_inserter(paths));
  std::erase_if(paths, [&](const fs::path& path) { return contents.folders().contains(path); });
  in_parallel(paths.size(), [&](std::size_t index) {
    throw_if_interrupted();
    write_entry(paths[index], contents, kind, draft, prefix);
  });
  for (const char* top : {"bin", "sbin", "lib", "lib64"}) {
    if (contents.folders().contains(fs::path("/usr") / top)) {
      fs::create_symlink(fs::path("usr") / top, draft / top);
    }
  }
  if (!has_entry(draft / "underpin")) {
    write_python_hook(draft);
    write_variables_libraries(contents, draft, prefix);
  }
}

std::vector<Exposure> exposures_of_prefix(const fs::path& prefix) {
  std::vector<Exposure> exposures;
  for (const PrefixVariable& row : prefix_variables()) {
    for (const fs::path& path : paths_for(row, prefix)) {
      for (const std::string& variable : row.variables) {
        exposures.push_back({variable, row.is_single ? Exposure::Mode::set : Exposure::Mode::append,
                             Exposure::Base::machine, plain_folder(path)});
      }
    }
  }
  Loader loader({});
  for (const fs::path& folder : library_folders_of(prefix)) {
    const Strings sonames = sonames_to_expose(folder, {});
    // The folder itself is better than a view, whose path changes with each new library.
    const bool hides_something =
        std::ranges::any_of(list_folder(folder), [&](const std::string& name) {
          const auto other = library_stem(name).empty()
                                 ? std::nullopt
                                 : loader.resolve(name, Architecture::native());
          return other && real_path(other->path) != real_path(folder / name);
        });
    if (!sonames.empty()) {
      exposures.push_back({"LD_LIBRARY_PATH", Exposure::Mode::append, Exposure::Base::machine,
                           folder, hides_something ? sonames : Strings()});
    }
  }
  return exposures;
}

Paths library_folders_of(const fs::path& prefix) {
  Paths folders;
  for (const std::string& name : Strings{format("usr/lib/{}", host_triplet), "usr/lib", "usr/lib64",
                                         format("lib/{}", host_triplet), "lib", "lib64"}) {
    std::ranges::copy(own_paths(prefix, name), std::back_inserter(folders));
  }
  return distinct_folders(folders);
}

Strings sonames_to_expose(const fs::path& folder, const Environment& environment) {
  Loader loader(environment);
  Strings sonames = list_folder(folder);
  std::erase_if(sonames, [&](const std::string& name) {
    return library_stem(name).empty() || ElfFile(folder / name).soname() != name ||
           loader.resolve(name, Architecture::native());
  });
  return sonames;
}

}  // namespace underpin
