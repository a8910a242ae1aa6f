#include "repair/layer_builder.h"

#include "base/escape.h"
#include "base/pattern.h"
#include "base/platform.h"
#include "knowledge/providers.h"
#include "loader/loader.h"
#include "machine/library_identity.h"
#include "machine/prober.h"
#include "packages/ranking.h"
#include "python/site.h"
#include "repair/activation.h"
#include "repair/store.h"
#include "supply/fitness.h"
#include "supply/header_origin.h"
#include "supply/prefix.h"
#include "supply/python_layer.h"
#include "system/process.h"

namespace underpin {
namespace {

constexpr std::size_t id_length = 8;

void give_role(Packages& packages, const std::string& name, Package::Role role) {
  for (Package& package : packages) {
    package.role = package.name == name ? role : package.role;
  }
}

}  // namespace

LayerBuilder::LayerBuilder(const Finding& finding, std::string_view summary, LayerBase base)
    : layer_{"", std::string(cause_codes.of(finding.cause)), printable(finding.subject),
             printable(summary)},
      base_(std::move(base)),
      environment_(with_layers(base_.user_environment, base_.layers, base_.project_root)) {}

Layer LayerBuilder::from_copy(const UseCopy& copy) && {
  const Need& need = copy.need;
  if (need.kind == Need::Kind::header) {
    expose_header_with_library({copy.folder, need.name}, need, copy.only);
  } else if (need.replaces) {
    replace_library(need, copy.folder, {copy.folder});
  } else if (need.kind == Need::Kind::library && !copy.only.empty()) {
    expose_with_dependencies(need, copy.folder, {copy.folder});
  } else {
    expose(need.search_variable(), copy.folder, copy.only);
    expose_linked_libraries(need, copy.folder);
  }
  expose_mpi_launcher(need, copy.folder);
  return finish(need, copy.folder);
}

Layer LayerBuilder::from_prefix(const Packages& packages, const std::vector<MatchedNeed>& needs,
                                bool overlays_usr) && {
  layer_.packages = packages;
  layer_.effects.extends_prefix = true;
  layer_.effects.overlays_usr = overlays_usr;
  prefix_ = prefix_of(layer_, base_.project_root, base_.user_environment);
  for (const auto& [need, match] : needs) {
    give_role(layer_.packages, match.package.name,
              match.package.is_default ? Package::Role::wanted : Package::Role::wanted_version);
    expose_side_folder(need, prefix_ / installed_path(match.folder).relative_path());
    // Another MPI's launcher may be on PATH, and the prefix comes after it.
    if (!need.mpi_abi.empty() && is_program(prefix_ / "usr/bin/mpiexec.openmpi")) {
      layer_.effects.exposures.push_back({"PATH",
                                          Exposure::Mode::prepend,
                                          Exposure::Base::packages,
                                          "usr/bin",
                                          {"mpiexec.openmpi", "mpiexec.openmpi"},
                                          {"mpiexec", "mpirun"}});
    }
  }
  if (needs.empty() || needs.front().need.kind != Need::Kind::library) {
    return with_id();
  }
  return finish(needs.front().need,
                prefix_ / installed_path(needs.front().match.folder).relative_path());
}

Layer LayerBuilder::from_offer(const Offer& offer, const Need& need) && {
  layer_.packages = offer.closure;
  give_role(layer_.packages, offer.package.name,
            offer.earlier_release.empty() ? Package::Role::wanted_version
                                          : Package::Role::earlier_release);
  prefix_ = Store(environment_).prefix_of(offer.closure);
  const fs::path folder = prefix_ / offer.folder;
  Paths libraries = library_folders_of(prefix_);
  if (need.replaces) {
    replace_library(need, folder, libraries);
  } else if (need.kind == Need::Kind::library) {
    append_once(libraries, folder);
    expose_with_dependencies(need, folder, libraries);
    expose_mpi_launcher(need, folder);
  } else if (need.kind == Need::Kind::program) {
    expose("PATH", folder, {need.name});  // conda's programs find their libraries by themselves
    if (is_program(folder / "m4")) {
      expose("M4", folder / "m4", {}, Exposure::Mode::set);
    }
  } else if (need.kind == Need::Kind::link_library) {
    // The folder has conda's libstdc++ too, which the linker must not take.
    const std::string shared = need.file_names().front();
    expose("LIBRARY_PATH", folder, {is_file(folder / shared) ? shared : need.file_names().back()});
    expose_for_running(libraries);
  } else if (need.kind == Need::Kind::header) {
    expose_header_with_library({folder, need.name}, need, {});
  } else {
    expose(need.search_variable(), folder);
    expose_for_running(libraries);
  }
  return finish(need, folder);
}

Layer LayerBuilder::from_python_packages(const Layer& draft) && {
  layer_.packages = draft.packages;
  layer_.effects = draft.effects;
  prefix_ = prefix_of(layer_, base_.project_root, base_.user_environment);
  expose("PYTHONPATH", prefix_ / python_hook_folder, {}, Exposure::Mode::prepend);
  std::map<fs::path, Strings> absent;
  for (const auto& [path, replaces] : libraries_to_expose(prefix_, draft.effects.site)) {
    if (replaces) {  // the RPATH that leads to the environment's copy outranks any search path
      expose("LD_PRELOAD", path);
    } else {
      absent[path.parent_path()].push_back(path.filename());
    }
  }
  for (const auto& [folder, names] : absent) {
    expose("LD_LIBRARY_PATH", folder, names, Exposure::Mode::prepend);
  }
  return with_id();
}

Layer LayerBuilder::from_adjustment(const Adjust& adjust, const Packages& packages) && {
  layer_.packages = packages;
  layer_.effects = adjust.effects;
  for (Exposure& exposure : layer_.effects.exposures) {
    exposure = movable(exposure);
  }
  if (fs::path& folder = layer_.effects.build_folder; is_within(folder, base_.project_root)) {
    folder = folder.lexically_relative(base_.project_root);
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
    throw Error(
        format("with that repair, `{}` still fails on a small file", shell_join(probe.command)));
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
  } else if (is_within(path, base_.project_root)) {
    exposure.base = Exposure::Base::project;
    exposure.path = path.lexically_relative(base_.project_root);
  }
  return exposure;
}

/// Unlike CPATH, these two make system headers, whose warnings -Werror does not see.
void LayerBuilder::expose_headers(const fs::path& folder, const Strings& only) {
  expose("C_INCLUDE_PATH", folder, only);
  expose("CPLUS_INCLUDE_PATH", folder, only);
}

/// The library comes along, so that no later repair takes it from somewhere else.
void LayerBuilder::expose_header_with_library(const Copy& header, const Need& need,
                                              const Strings& only) {
  expose_headers(header.folder, only);
  const Copies libraries = libraries_beside(header, need);
  if (libraries.empty()) {
    return;
  }
  const fs::path& folder = libraries.front().folder;
  Exposure for_linking{"LIBRARY_PATH", Exposure::Mode::append, Exposure::Base::machine, folder};
  Strings for_running;
  for (const Copy& library : libraries) {
    if (library.folder != folder) {
      break;
    }
    // A wheel has libnccl.so.2, and not the libnccl.so that the linker looks for.
    const std::string stem = library_stem(library.file_name);
    const bool lacks_link =
        !stem.empty() && !is_file(folder / stem) && !contains(for_linking.as, stem);
    for_linking.only.push_back(library.file_name);
    for_linking.as.push_back(lacks_link ? stem : library.file_name);
    if (const ElfFile file(library.path());
        file.soname() == library.file_name && !is_link_stub(library.path(), file, Root())) {
      for_running.push_back(library.file_name);
    }
  }
  layer_.effects.exposures.push_back(movable(for_linking));
  if (!for_running.empty()) {
    expose("LD_LIBRARY_PATH", folder, for_running);
  }
}

/// What a link finds through `folder` has to be found by the loader too.
void LayerBuilder::expose_linked_libraries(const Need& need, const fs::path& folder) {
  static const Pattern library_flag(R"(\s-l([\w.+-]+))");
  Paths linked;
  if (need.kind == Need::Kind::link_library) {
    linked = {folder / need.file_names().front()};
  } else if (need.kind == Need::Kind::pkg_config) {
    for (const std::string& name :
         library_flag.find_all(read_settings_file(folder / need.file_names().front()))) {
      linked.push_back(folder.parent_path() / format("lib{}.so", name));
    }
  }
  Loader loader(environment_);
  Strings sonames;
  for (const fs::path& path : linked) {
    const ElfFile file(path);
    const std::string soname(file.soname().empty() ? path.filename().native() : file.soname());
    if (!file.defect() && !contains(soname, '/') && is_file(path.parent_path() / soname) &&
        !is_link_stub(path, file, Root()) && !loader.resolve(soname, Architecture::native())) {
      append_once(sonames, soname);
    }
  }
  if (!sonames.empty()) {
    expose("LD_LIBRARY_PATH", linked.front().parent_path(), sonames);
  }
}

/// An install leaves some files off the search path, such as those of eigen3/ and hdf5/serial/.
/// Their libraries, or the headers that depend on the machine, are in a folder of the same name
/// among the libraries.
void LayerBuilder::expose_side_folder(const Need& need, const fs::path& folder) {
  const bool is_searched =
      need.kind == Need::Kind::library
          ? Loader(environment_with_layer()).resolve(need.name, Architecture::native()).has_value()
          : need.kind == Need::Kind::python_module ||
                !find_copies(need, searched_folders(need.kind, environment_with_layer())).empty();
  if (is_searched || find_copies(need, {folder}).empty()) {
    return;
  }
  if (need.kind == Need::Kind::library) {
    expose("LD_LIBRARY_PATH", folder, sonames_to_expose(folder, environment_));
    return;
  }
  if (need.kind != Need::Kind::header) {
    expose(need.search_variable(), folder);
    return;
  }
  expose_headers(folder);
  const fs::path twin =
      prefix_ / "usr/lib" / host_triplet / folder.lexically_relative(prefix_ / "usr/include");
  if (is_within(folder, prefix_ / "usr/include") && is_folder(twin)) {
    expose("LIBRARY_PATH", twin);
    expose_for_running({twin});
    if (is_folder(twin / "include")) {
      expose_headers(twin / "include");
    }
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
    Loader loader(environment_with_layer());
    for (const Process& process : load_users_of(folder / need.name, need, loader)) {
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

void LayerBuilder::expose_for_running(const Paths& library_folders) {
  for (const fs::path& folder : library_folders) {
    if (const Strings sonames = sonames_to_expose(folder, environment_); !sonames.empty()) {
      expose("LD_LIBRARY_PATH", folder, sonames);
    }
  }
}

Environment LayerBuilder::environment_with_layer() const {
  Layers layers = base_.layers;
  layers.push_back(layer_);
  return with_layers(base_.user_environment, layers, base_.project_root);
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
