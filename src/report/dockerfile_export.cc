// An image installs the packages for real. What is left of a repair then is its variables, and the
// small folders that some of them name. Those are made under /opt/repairs.

#include "base/escape.h"
#include "base/platform.h"
#include "keep/needed_packages.h"
#include "repair/launchers.h"
#include "report/exports.h"
#include "system/resources.h"

namespace underpin {
namespace {

constexpr std::size_t most_files_in_note = 3;
constexpr std::string_view project_in_image = "/opt/repairs/project";

std::string env_instruction(const std::string& variable, Exposure::Mode mode, std::string value) {
  value = printable(value);
  for (const char* special : {"\\", "\"", "$"}) {
    value = replace_all(value, special, format("\\{}", special));
  }
  if (mode == Exposure::Mode::prepend) {
    return format(R"(ENV {0}="{1}${{{0}:+:${0}}}")", variable, value);
  }
  if (mode == Exposure::Mode::set) {
    return format(R"(ENV {}="{}")", variable, value);
  }
  return format(R"(ENV {0}="${{{0}:+${0}{1}}}{2}")", variable,
                mode == Exposure::Mode::append ? ':' : ' ', value);
}

/// Another machine may well have the same software there.
bool is_usual_place(const fs::path& path) {
  return std::ranges::any_of(Paths{"/usr", "/opt", "/bin", "/lib", "/lib64"},
                             [&](const fs::path& top) { return is_within(path, top); });
}

bool is_searched_anyway(const Exposure& exposure, const fs::path& path) {
  return exposure.mode == Exposure::Mode::append && exposure.as.empty() &&
         contains(Strings{"LD_LIBRARY_PATH", "LIBRARY_PATH"}, exposure.variable) &&
         contains(Paths{"/usr/lib", "/usr/lib64", format("/usr/lib/{}", host_triplet),
                        format("/lib/{}", host_triplet)},
                  path);
}

class DockerfileWriter {
 public:
  explicit DockerfileWriter(const Layers& layers) : layers_(layers), needed_(layers) {}

  ExportFile write() && {
    file_.add_line("# Written by `underpin env --format dockerfile`.");
    install_packages();
    for (const Layer& layer : layers_) {
      if (!has_layer(needed_.unnamed, layer.id)) {
        add_layer(layer);
      }
    }
    for (const Layer& layer : needed_.unnamed) {
      file_.leave_out(format(
          "no package can be installed for {}, so the image needs underpin and the project; start "
          "the commands that need it with `underpin exec --`",
          repair_topic(layer)));
    }
    if (!needed_.unnamed.empty()) {
      run("underpin fix --replay --trust --allow-build");
    }
    return std::move(file_);
  }

 private:
  void run(const std::string& command) { file_.add_line("RUN " + printable(command)); }

  void install_packages() {
    Strings names;
    for (const Package& package : needed_.of_distribution) {
      const bool names_version = package.role == Package::Role::wanted_version;
      names.push_back(names_version
                          ? releases_of({package}, package.origin == Origin::apt ? "=" : "-")[0]
                          : package.name);
    }
    if (!names.empty() && needed_.of_distribution.front().origin == Origin::apt) {
      run(
          format("apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y "
                 "--no-install-recommends {} && rm -rf /var/lib/apt/lists/*",
                 shell_join(names)));
    } else if (!names.empty()) {
      run(format("dnf install -y {} && dnf clean all", shell_join(names)));
    }
    if (!needed_.of_conda.empty() || !needed_.of_conda_python.empty()) {
      file_.add_line("# The image needs micromamba, or else set this to mamba or conda.");
      file_.add_line("ARG CONDA_TOOL=micromamba");
    }
    if (!needed_.of_conda_python.empty()) {
      run(format(
          R"sh("$CONDA_TOOL" install -y -p "$(python3 -c 'import sys; print(sys.prefix)')" -c conda-forge {})sh",
          shell_join(releases_of(needed_.of_conda_python, "="))));
    }
    if (!needed_.wheels.empty()) {
      run("python3 -m pip install --no-cache-dir " + shell_join(releases_of(needed_.wheels, "==")));
    }
  }

  void add_layer(const Layer& layer) {
    folder_ = format("/opt/repairs/{}", ++layers_written_);
    folders_made_ = 0;
    const bool has_own_prefix = !layer.packages.empty() && layer.effects.site.empty() &&
                                layer.packages.front().origin == Origin::conda_forge;
    if (has_own_prefix) {
      run(format("\"$CONDA_TOOL\" create -y -p {} -c conda-forge {}", folder_ / "env",
                 shell_join(releases_of(wanted_packages(layer), "="))));
    }
    if (!layer.effects.site.empty()) {
      return;
    }
    for (const Exposure& exposure :
         with_packages_at(layer, has_own_prefix ? folder_ / "env" : "/").effects.exposures) {
      add_exposure(exposure, layer, has_own_prefix);
    }
    add_launchers(layer.effects);
    for (const Resource resource : layer.effects.raised_limits) {
      file_.leave_out(format("start the step that needs it with `{}`", ulimit_command(resource)));
    }
  }

  void add_exposure(const Exposure& exposure, const Layer& layer, bool has_own_prefix) {
    if (exposure.mode == Exposure::Mode::remove || exposure.mode == Exposure::Mode::unset) {
      file_.leave_out(format("a wrong value in {} caused {}; do not set one in the image",
                             exposure.variable, repair_topic(layer)));
      return;
    }
    fs::path path = exposure.path;
    if (exposure.base == Exposure::Base::project) {
      link_project();
      path = plain_folder(project_in_image / path);
    }
    const fs::path named =
        path.empty() && exposure.text.starts_with('/') ? exposure.text : path.native();
    if (!named.empty() && !is_usual_place(named)) {
      file_.leave_out(
          format("for {}, this machine has {} in a folder of its own; put that into the "
                 "image, and name it in {}",
                 repair_topic(layer),
                 exposure.only.empty() ? "files" : join_first(exposure.only, most_files_in_note),
                 exposure.variable));
    } else if (!is_searched_anyway(exposure, path)) {
      const bool is_view = !exposure.only.empty() && !contains(exposure.only, "nvcc");
      file_.add_line(env_instruction(
          exposure.variable, exposure.mode,
          exposure.text + (is_view ? make_view(exposure, path, has_own_prefix) : path).native()));
    }
  }

  void link_project() {
    if (!std::exchange(has_project_link_, true)) {
      file_.add_line("# WORKDIR must be the project's folder here.");
      run(format("mkdir -p /opt/repairs && ln -s \"$PWD\" {}", project_in_image));
    }
  }

  fs::path next_folder() { return folder_ / std::to_string(++folders_made_); }

  fs::path make_view(const Exposure& exposure, const fs::path& source, bool has_own_prefix) {
    fs::path view = next_folder();
    std::string command = format("mkdir -p {}", view);
    for (std::size_t i = 0; i < exposure.only.size(); ++i) {
      const std::string& name = exposure.as.empty() ? exposure.only[i] : exposure.as[i];
      command += " && " + shell_join({"ln", "-s", source / exposure.only[i], view / name});
    }
    if (has_own_prefix && exposure.variable == "LD_LIBRARY_PATH") {
      // Behind a symlink, a library does not find its siblings through $ORIGIN.
      command += format(
          R"sh( && for file in {}/*.so.*; do ldconfig -p | grep -qF "${{file##*/}} (" || ln -sf "$file" {}; done)sh",
          shell_quote(source.native()), view);
    }
    run(command);
    return view;
  }

  void add_launchers(const Effects& effects) {
    Launchers launchers = compiler_launchers(effects);
    if (std::ranges::count(effects.exposures, link_first_variable, &Exposure::variable) > 0) {
      launchers.merge(linker_launchers());
    }
    if (!effects.flags.empty()) {
      file_.add_line(
          printable(format("# Adds {} to each compile, whatever the build does with CFLAGS.",
                           join(effects.flags, " "))));
    }
    const fs::path folder = next_folder();
    for (const auto& [name, script] : launchers) {
      const auto lines = split(trim(script), "\n");
      run(format(R"(mkdir -p {0} && printf '%s\n' {1} >{0}/{2} && chmod +x {0}/{2})", folder,
                 shell_join({lines.begin(), lines.end()}), name));
    }
    if (!launchers.empty()) {
      file_.add_line(env_instruction("COMPILER_PATH", Exposure::Mode::prepend, folder));
    }
    for (const std::string& flag :
         contains(effects.compilers, Compiler::clang) ? effects.flags : Strings()) {
      file_.add_line(env_instruction("CCC_OVERRIDE_OPTIONS", Exposure::Mode::add_word, '+' + flag));
    }
  }

  const Layers& layers_;
  NeededPackages needed_;
  ExportFile file_;
  std::size_t layers_written_ = 0;
  fs::path folder_;  ///< of the current layer
  std::size_t folders_made_ = 0;
  bool has_project_link_ = false;
};

}  // namespace

ExportFile dockerfile_export(const Layers& layers) { return DockerfileWriter(layers).write(); }

}  // namespace underpin
