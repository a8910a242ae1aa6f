#include "pins/plan.h"

#include "base/escape.h"
#include "base/platform.h"
#include "pins/compilers.h"
#include "system/hash.h"
#include "system/resources.h"

namespace underpin {
namespace {

/// Goes up with any change to steps.cc that changes what is built.
constexpr std::string_view build_rules = "1";

/// A build sees these and the compilers, and no other variable, so none can change it unnoticed.
constexpr std::string_view keyed_variables =
    "CFLAGS CXXFLAGS CPPFLAGS FFLAGS FCFLAGS CUDAFLAGS LDFLAGS LIBS AR AS LD NM RANLIB CPATH "
    "C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH PKG_CONFIG_PATH PKG_CONFIG_LIBDIR "
    "CMAKE_PREFIX_PATH CMAKE_TOOLCHAIN_FILE CUDA_HOME CUDAARCHS CUDAHOSTCXX";

/// These let the tools run.
constexpr std::string_view passed_variables =
    "PATH LD_LIBRARY_PATH HOME USER LOGNAME TMPDIR XDG_CACHE_HOME CCACHE_DIR PERL5LIB M4 "
    "BISON_PKGDATADIR LM_LICENSE_FILE INTEL_LICENSE_FILE";

/// Each variable, and the program that is taken if it is unset.
constexpr std::array<std::pair<const char*, const char*>, 4> compiler_variables = {
    {{"CC", "cc"}, {"CXX", "c++"}, {"FC", "gfortran"}, {"CUDACXX", "nvcc"}}};

/// What all compiled recipes share.
struct Toolchain {
  Environment environment;
  BuildInputs inputs;
};

/// A home folder, and so the store, may be shared by machines with different C libraries.
std::string system_name() {
  std::string name(host_triplet);
  const std::string release = read_kernel_file("/etc/os-release");
  for (const std::string_view line : split(release, "\n")) {
    if (line.starts_with("ID=") || line.starts_with("VERSION_ID=")) {
      name += ' ' + replace_all(line.substr(line.find('=') + 1), "\"", "");
    }
  }
  return name;
}

std::string cpu_features() {
  const std::string info = read_kernel_file("/proc/cpuinfo");
  for (const std::string_view line : split(info, "\n")) {
    if (line.starts_with("flags") || line.starts_with("Features")) {
      return short_hash(line);
    }
  }
  return "unknown";
}

Environment environment_for_tools(const Environment& user) {
  Environment environment;
  for (const std::string_view name : words(passed_variables)) {
    if (const auto value = user.get(name)) {
      environment.set(std::string(name), *value);
    }
  }
  environment.set("LC_ALL", "C");
  return environment;
}

Toolchain observe_toolchain(const Environment& user, const PinStore& store) {
  Toolchain toolchain{environment_for_tools(user), {{{"system", system_name()}}}};
  const auto keep = [&](const std::string& name, const std::string& value, std::string keyed) {
    if (!value.empty()) {
      toolchain.environment.set(name, value);
      toolchain.inputs.values[name] = std::move(keyed);
    }
  };
  const auto given = [&](std::string_view name) {
    return std::string(trim(user.get(name).value_or("")));
  };
  for (const std::string_view name : words(keyed_variables)) {
    keep(std::string(name), given(name), given(name));
  }
  if (const fs::path file = given("CMAKE_TOOLCHAIN_FILE"); is_file(file)) {
    keep("CMAKE_TOOLCHAIN_FILE", real_path(file), short_hash(read_file(file, UINT32_MAX)));
  }
  for (const auto& [name, usual] : compiler_variables) {
    const std::string command = given(name).empty() ? usual : given(name);
    if (const auto compiler = identify_compiler(command, user, store.compilers())) {
      keep(name, compiler->command, compiler->identity);
    } else {
      keep(name, given(name), given(name));  // the build will fail, and that is explained
    }
  }
  return toolchain;
}

/// Mirrors with equal bytes, and their order, make no difference.
std::string source_of(const Recipe& recipe) {
  Strings hashes;
  for (const Recipe::Mirror& mirror : recipe.mirrors) {
    append_once(hashes, mirror.sha256);
  }
  std::ranges::sort(hashes);
  return join(hashes, " or ");
}

void add_recipe_inputs(const Recipe& recipe, BuildInputs& inputs) {
  Strings copies;
  for (const Recipe::Copy& copy : recipe.install) {
    copies.insert(copies.end(), {copy.from, copy.to});
  }
  const BuildInputs own{{{"build rules", std::string(build_rules)},
                         {"name", recipe.name},
                         {"version", recipe.version},
                         {"source", source_of(recipe)},
                         {"build", std::string(build_system_names.of(recipe.build))},
                         {"folder", recipe.folder},
                         {"bootstrap", shell_join(recipe.bootstrap)},
                         {"options", shell_join(recipe.options)},
                         {"environment", shell_join(recipe.environment)},
                         {"install", shell_join(copies)}}};
  std::ranges::copy_if(own.values, std::inserter(inputs.values, inputs.values.end()),
                       [](const auto& input) { return !input.second.empty(); });
  for (std::size_t i = 0; i < recipe.patches.size(); ++i) {
    inputs.values[format("patch {}", i + 1)] = short_hash(recipe.patches[i].text);
  }
}

PlannedPin plan_pin(const Recipe& recipe, const Toolchain& toolchain, const Environment& user,
                    const PlannedPins& earlier) {
  PlannedPin pin{recipe, toolchain.inputs, toolchain.environment};
  add_recipe_inputs(recipe, pin.inputs);
  for (const std::string& name : recipe.environment) {
    if (const auto value = user.get(name)) {
      pin.environment.set(name, *value);
      pin.passed_on[name] = *value;
      pin.inputs.pass_on(name, *value);
    }
  }
  for (const PlannedPin& other : earlier) {
    if (contains(recipe.depends, other.recipe.name)) {
      pin.inputs.values["dependency " + other.recipe.name] = other.entry;
      pin.dependency_prefixes[other.recipe.name] = other.prefix;
      pin.dependency_prefixes.insert(other.dependency_prefixes.begin(),
                                     other.dependency_prefixes.end());
    }
  }
  if (contains_text(pin.inputs.text(), "=native")) {
    pin.inputs.values["CPU features"] = cpu_features();
  }
  pin.entry = format("{}-{}-{}", recipe.name, recipe.version, pin.inputs.key());
  pin.inputs.hash_passed_on();
  return pin;
}

}  // namespace

PlannedPins plan_pins(const Recipes& recipes, const Environment& user, const PinStore& store) {
  const Toolchain no_compilers{environment_for_tools(user), {}};
  std::optional<Toolchain> compilers;
  PlannedPins pins;
  for (const Recipe& recipe : recipes) {
    const bool compiles = recipe.build != BuildSystem::header_only || !recipe.bootstrap.empty();
    if (compiles && !compilers) {
      compilers = observe_toolchain(user, store);
    }
    pins.push_back(plan_pin(recipe, compiles ? *compilers : no_compilers, user, pins));
    pins.back().prefix = store.prefix(pins.back().entry);
  }
  return pins;
}

Strings reasons_to_build(const PlannedPin& pin, const PinStore& store, const Strings& last_used) {
  if (contains(last_used, pin.entry)) {
    return {"it has been removed from the store"};
  }
  std::optional<Strings> fewest;
  for (const std::string& entry : store.entries()) {
    std::optional<BuildInputs> before =
        entry.starts_with(pin.recipe.name + '-') ? store.inputs_of(entry) : std::nullopt;
    if (!before || before->values["name"] != pin.recipe.name) {
      continue;
    }
    Strings changes = pin.inputs.changes_since(*before);
    if (contains(last_used, entry)) {
      return changes;
    }
    if (!fewest || changes.size() < fewest->size()) {
      fewest = std::move(changes);
    }
  }
  return fewest.value_or(Strings{"it is not in the store yet"});
}

}  // namespace underpin
