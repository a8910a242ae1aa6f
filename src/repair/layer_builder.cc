#include "repair/layer_builder.h"

#include "base/escape.h"
#include "base/platform.h"
#include "knowledge/providers.h"
#include "loader/loader.h"
#include "packages/ranking.h"
#include "repair/activation.h"
#include "repair/store.h"
#include "supply/fitness.h"
#include "system/process.h"

namespace underpin {
namespace {

constexpr std::size_t id_length = 8;

Paths existing_folders(const fs::path& prefix, const Strings& names) {
  Paths folders;
  for (const std::string& name : names) {
    // A link that leads out of the prefix leads to the system's folder.
    if (is_folder(prefix / name) && is_within(real_path(prefix / name), real_path(prefix))) {
      folders.push_back(prefix / name);
    }
  }
  return folders;
}

/// Where the packages in `prefix` keep libraries. Debian's BLAS and LAPACK are a folder further
/// down, and reach the search path only through links that maintainer scripts make.
Paths library_folders_of(const fs::path& prefix) {
  const std::string system_folder = format("usr/lib/{}", host_triplet);
  return existing_folders(
      prefix, {system_folder, format("lib/{}", host_triplet), "usr/lib", "lib", "usr/lib64",
               "lib64", system_folder + "/blas", system_folder + "/lapack"});
}

/// Such a libX.so names numbered libraries, which the linker then looks for on its own path.
bool has_linker_script(const fs::path& folder) {
  return std::ranges::any_of(glob_under(folder, "lib*.so"), [](const fs::path& library) {
    return ElfFile(library).defect() == Defect::linker_script;
  });
}

/// The sonames that a process lacks, or has only in a version that is too old.
Strings lacking_sonames(const Process& process) {
  Strings names;
  for (const Problem& problem : process.problems) {
    if (const auto* missing = std::get_if<MissingLibrary>(&problem.what)) {
      names.push_back(missing->name);
    } else if (const auto* version = std::get_if<MissingVersion>(&problem.what)) {
      names.push_back(version->library);
    }
  }
  return names;
}

}  // namespace

LayerBuilder::LayerBuilder(const Finding& finding, std::string_view summary, fs::path project_root,
                           Environment environment)
    : layer_{"", std::string(cause_codes.of(finding.cause)), printable(finding.subject),
             printable(summary)},
      project_root_(std::move(project_root)),
      environment_(std::move(environment)) {}

Layer LayerBuilder::from_copy(const UseCopy& copy) && {
  const Need& need = copy.need;
  if (need.kind == Need::Kind::header) {
    expose_headers(copy.folder, copy.only);
  } else if (need.replaces) {
    replace_library(need, copy.folder, {copy.folder});
  } else if (need.kind == Need::Kind::library && !copy.only.empty()) {
    expose_with_dependencies(need, copy.folder, {copy.folder});
  } else {
    expose(need.search_variable(), copy.folder, copy.only);
  }
  expose_mpi_launcher(need, copy.folder);
  return finish(need, copy.folder);
}

Layer LayerBuilder::from_offer(const Offer& offer, const Need& need) && {
  layer_.packages = offer.closure;
  prefix_ = Store(environment_).prefix_of(offer.closure);
  const fs::path folder = prefix_ / offer.folder;
  Paths libraries = library_folders_of(prefix_);
  if (need.replaces) {
    replace_library(need, folder, libraries);
  } else if (need.kind == Need::Kind::library) {
    append_once(libraries, folder);
    expose_with_dependencies(need, folder, libraries);
    expose_mpi_launcher(need, folder);
  } else if (offer.package.origin == Origin::conda_forge && need.kind == Need::Kind::program) {
    expose("PATH", folder, {need.name});  // it finds its libraries by itself
    expose_relocations();
  } else if (offer.package.origin == Origin::conda_forge && need.kind == Need::Kind::link_library) {
    // The folder has conda's libstdc++ too, which the linker must not take.
    const std::string shared = need.file_names().front();
    expose("LIBRARY_PATH", folder, {is_file(folder / shared) ? shared : need.file_names().back()});
    expose_for_running(libraries);
  } else if (offer.package.origin == Origin::conda_forge && need.kind == Need::Kind::header) {
    expose_headers(folder);
  } else if (need.kind == Need::Kind::program) {
    expose("PATH", folder);
    expose_relocations();
    if (need.name.ends_with("-config")) {  // it tells how to build with the rest of its package
      expose_for_building(libraries);
    }
    expose_for_running(libraries);
  } else {
    // The compiler names only the header, but the linker and the loader will want the package too.
    if (need.kind == Need::Kind::header) {
      expose_headers(folder);
      expose_twin_of(offer.folder, libraries);
    } else if (need.kind == Need::Kind::link_library) {
      append_once(libraries, folder);
    } else {
      expose(need.search_variable(), folder);
    }
    expose_for_building(libraries);
    expose_for_running(libraries);
  }
  return finish(need, folder);
}

Layer LayerBuilder::from_adjustment(const Adjust& adjust, const Packages& packages) && {
  layer_.packages = packages;
  layer_.effects = adjust.effects;
  for (Exposure& exposure : layer_.effects.exposures) {
    exposure = movable(exposure);
  }
  if (fs::path& folder = layer_.effects.build_folder; is_within(folder, project_root_)) {
    folder = folder.lexically_relative(project_root_);
  }
  if (adjust.probe) {
    run_probe(*adjust.probe);
  }
  return with_id();
}

void LayerBuilder::run_probe(const Probe& probe) const {
  const TemporaryFolder folder(environment_.cache_folder());
  write_file(folder.path() / probe.file_name, probe.source);
  Invocation compile{probe.command, environment_with_layer(), folder.path()};
  compile.arguments.push_back(probe.file_name);
  if (!capture(compile).succeeded()) {
    throw Error(format("with that, `{}` still fails on a small file", shell_join(probe.command)));
  }
}

void LayerBuilder::expose(const std::string& variable, const fs::path& path, const Strings& only,
                          Exposure::Mode mode) {
  append_once(layer_.effects.exposures,
              movable({variable, mode, Exposure::Base::machine, path, only}));
}

/// With a path in the packages or the project made relative to those.
Exposure LayerBuilder::movable(Exposure exposure) const {
  const fs::path path = exposure.path;
  if (!prefix_.empty() && is_within(path, prefix_)) {
    exposure.base = Exposure::Base::packages;
    exposure.path = path.lexically_relative(prefix_);
  } else if (is_within(path, project_root_)) {
    exposure.base = Exposure::Base::project;
    exposure.path = path.lexically_relative(project_root_);
  }
  return exposure;
}

/// Unlike CPATH, these two make system headers, whose warnings -Werror does not see.
void LayerBuilder::expose_headers(const fs::path& folder, const Strings& only) {
  expose("C_INCLUDE_PATH", folder, only);
  expose("CPLUS_INCLUDE_PATH", folder, only);
}

/// Headers in usr/include/hdf5/serial or glib-2.0 have their libraries, or the headers that depend
/// on the machine, in a folder of the same name among the libraries.
void LayerBuilder::expose_twin_of(const fs::path& header_folder, Paths& library_folders) {
  if (is_default_folder(Need::Kind::header, header_folder)) {
    return;
  }
  const fs::path twin =
      fs::path("usr/lib") / host_triplet / header_folder.lexically_relative("usr/include");
  std::ranges::copy(existing_folders(prefix_, {twin}), std::back_inserter(library_folders));
  for (const fs::path& folder : existing_folders(prefix_, {twin / "include"})) {
    expose_headers(folder);
  }
}

/// A DT_RPATH, such as conda's Python has, beats LD_LIBRARY_PATH. Only a preload comes before it.
void LayerBuilder::replace_library(const Need& need, const fs::path& folder, const Paths& pool) {
  expose_with_dependencies(need, folder, pool, Precedence::first);
  if (objection_to({folder, need.name}, need, environment_with_layer())) {
    expose_with_dependencies(need, folder, pool, Precedence::preloaded);
  }
}

/// Starts with the one soname, and adds from `pool` what the loader then still lacks.
void LayerBuilder::expose_with_dependencies(const Need& need, const fs::path& folder,
                                            const Paths& pool, Precedence precedence) {
  std::map<fs::path, Strings> chosen = {{folder, {need.name}}};
  Strings considered = {need.name};
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    layer_.effects.exposures.clear();
    for (const auto& [source, names] : chosen) {
      if (precedence != Precedence::preloaded) {
        expose("LD_LIBRARY_PATH", source, names,
               precedence == Precedence::first ? Exposure::Mode::prepend : Exposure::Mode::append);
        continue;
      }
      for (const std::string& name : names) {
        expose("LD_PRELOAD", source / name);
      }
    }
    for (const Process& process :
         load_users_of(folder / need.name, need, environment_with_layer())) {
      for (const std::string& soname : lacking_sonames(process)) {
        const auto copies = find_copies({Need::Kind::library, soname}, pool);
        if (!contains(considered, soname) && !contains(soname, '/') && !copies.empty() &&
            !provider_of({Need::Kind::library, soname}).is_advice_only()) {
          considered.push_back(soname);
          chosen[copies.front().folder].push_back(soname);
          has_grown = true;
        }
      }
    }
  }
}

/// Another MPI's launcher would start each rank alone, and the command would seem to pass. The
/// launcher may be inside a script, or come with the next command, so it is always brought along.
void LayerBuilder::expose_mpi_launcher(const Need& need, const fs::path& library_folder) {
  const fs::path programs = library_folder.parent_path() / "bin";
  if (!need.mpi_abi.empty() && is_program(programs / "mpiexec") &&
      environment_.find_program("mpiexec") != programs / "mpiexec") {
    Strings launchers = {"mpiexec", "mpirun", "hydra_pmi_proxy"};
    std::erase_if(launchers, [&](const std::string& name) { return !is_program(programs / name); });
    expose("PATH", programs, launchers, Exposure::Mode::prepend);
  }
}

void LayerBuilder::expose_for_building(const Paths& library_folders) {
  for (const fs::path& folder :
       existing_folders(prefix_, {"usr/include", format("usr/include/{}", host_triplet)})) {
    expose_headers(folder);
  }
  const bool needs_sonames = std::ranges::any_of(library_folders, has_linker_script);
  for (const fs::path& folder : library_folders) {
    if (!glob_under(folder, needs_sonames ? "lib*.so*" : "lib*.so").empty() ||
        !glob_under(folder, "lib*.a").empty()) {
      expose("LIBRARY_PATH", folder);
    }
  }
  for (const fs::path& folder :
       existing_folders(prefix_, {format("usr/lib/{}/pkgconfig", host_triplet), "usr/lib/pkgconfig",
                                  "usr/lib64/pkgconfig", "lib/pkgconfig", "usr/share/pkgconfig"})) {
    expose("PKG_CONFIG_PATH", folder);
  }
  for (const fs::path& folder : existing_folders(prefix_, {"usr"})) {
    expose("CMAKE_PREFIX_PATH", folder);
  }
}

/// apt may have added newer builds of installed libraries, which must not replace the system's.
void LayerBuilder::expose_for_running(const Paths& library_folders) {
  Loader loader(environment_);
  for (const fs::path& folder : library_folders) {
    Strings sonames;
    for (const std::string& name : list_folder(folder)) {
      if (!library_stem(name).empty() && ElfFile(folder / name).soname() == name &&
          !loader.resolve(name, Architecture::native())) {
        sonames.push_back(name);
      }
    }
    if (!sonames.empty()) {
      expose("LD_LIBRARY_PATH", folder, sonames);
    }
  }
}

void LayerBuilder::expose_relocations() {
  for (const Relocation& relocation : relocations()) {
    if (!relocation.with.empty() && !is_file(prefix_ / relocation.with)) {
      continue;
    }
    for (const fs::path& path : glob_under(prefix_, relocation.path)) {
      expose(relocation.variable, path, {},
             relocation.is_list ? Exposure::Mode::append : Exposure::Mode::set);
    }
  }
}

Environment LayerBuilder::environment_with_layer() const {
  return with_layers(environment_, {layer_}, project_root_);
}

Layer LayerBuilder::finish(const Need& need, const fs::path& folder) {
  const std::vector<Copy> copies = find_copies(need, {folder});
  if (copies.empty()) {
    throw Error(format("{} has no usable {}", folder, need.label()));
  }
  if (const auto objection = objection_to(copies.front(), need, environment_with_layer())) {
    throw Error(format("{} {}", copies.front().path(), *objection));
  }
  return with_id();
}

Layer LayerBuilder::with_id() {
  layer_.id = effect_hash(layer_).substr(0, id_length);
  return std::move(layer_);
}

}  // namespace underpin
