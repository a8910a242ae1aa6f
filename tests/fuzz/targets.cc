// One fuzz target for each parser of untrusted input; FUZZ_TARGET names it. See scripts/fuzz.
// A parser may reject its input with an Error. Anything else that goes wrong is a fault.

#include <cstdlib>
#include <map>

#include "audit/audit.h"
#include "cluster/node_report.h"
#include "cluster/node_set.h"
#include "cluster/slurm_nodes.h"
#include "cmake/project.h"
#include "diagnose/diagnose.h"
#include "elf/cpu_level.h"
#include "elf/demangle.h"
#include "elf/device_code.h"
#include "elf/gfx_code.h"
#include "elf/search_path_edit.h"
#include "knowledge/profiles.h"
#include "loader/ld_cache.h"
#include "loader/script.h"
#include "loader/search_path.h"
#include "logs/scanner.h"
#include "machine/modulefile.h"
#include "machine/settings.h"
#include "machine/submodules.h"
#include "packages/apt_lists.h"
#include "packages/apt_releases.h"
#include "packages/conda_answer.h"
#include "packages/rpm_metadata.h"
#include "pins/manifest.h"
#include "python/literals.h"
#include "python/records.h"
#include "python/source.h"
#include "python/versions.h"
#include "python/wheel_tags.h"
#include "repair/repairs_file.h"
#include "report/snapshots.h"
#include "snapshot/snapshot_file.h"
#include "supply/alternatives.h"
#include "system/environment.h"

namespace underpin {
namespace {

void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

void require_inside(std::string_view part, std::string_view whole) {
  require(part.empty() || (part.begin() >= whole.begin() && part.end() <= whole.end()));
}

const Glibc& sample_glibc() {
  static const Glibc glibc{architectures::x86_64, 36, {"/lib"}, "lib64", "haswell", {"tls"}};
  return glibc;
}

void fuzz_elf(std::string_view input) {
  const ElfFile file{Bytes(input)};
  file.defect_as_library();
  for (const Dependency& dependency : file.dependencies()) {
    require_inside(dependency.name, input);
  }
  for (const std::vector<Import>& imports : {file.imports(), file.symbols().possible_imports()}) {
    for (const Import& import : imports) {
      require_inside(import.name, input);
      file.symbols().defines(HashedName(import.name), import.version);
    }
  }
  file.symbols().for_each_export([&](const Export& one) { require_inside(one.name, input); });
  marked_cpu_level(file.image());
  read_device_code(file);
  read_gfx_targets(file);
  kernel_in_abi_tag(file.image());
  Glibc::read(file, Cpu(), Kernel::parse(input));
  if (needs_fixed_origin(file)) {
    with_fixed_origin(file, "/opt/kit");
  }
  with_additions(file, {{"/opt/kit"}, "libkit.so"});
}

void fuzz_fat_binary(std::string_view input) {
  for (const DeviceCode& code : read_fat_binaries(Bytes(input), [] {})) {
    require(code.runs_on(code.capability));
    require(Capability::parse(code.capability.name()) == code.capability);
  }
}

void fuzz_offload_bundle(std::string_view input) {
  for (const std::string& target : read_offload_bundles(Bytes(input), [] {})) {
    require(target.starts_with("gfx") || target == "amdgcnspirv");
  }
}

void fuzz_ld_cache(std::string_view input) {
  for (const char* soname : {"", "libc.so.6", "libz.so.1"}) {
    require_inside(LdCache(Bytes(input)).find(soname, sample_glibc()).value_or(""), input);
  }
}

void fuzz_symbol(std::string_view input) {
  mangled_leaf(input);
  without_string_abi(demangle(input));
  qualified_name(input);
}

void fuzz_search_path(std::string_view input) {
  for (const bool secure : {false, true}) {
    require(!contains(Tokens{sample_glibc(), "/app", secure, true}.expand_list(input, ":"), ""));
  }
}

void fuzz_shebang(std::string_view input) {
  if (const std::optional<Shebang> line = Shebang::parse(input)) {
    require(contains_text(input, line->interpreter) && !line->interpreter.empty());
    require(contains_text(input, line->program_behind_env().value_or("")));
  }
}

void fuzz_python(std::string_view input) {
  PythonSource::scan(input);
  read_python_literals(input);
}

void fuzz_wheel(std::string_view input) {
  if (const std::optional<WheelTags> tags = WheelTags::parse(input)) {
    require(!tags->fit({11}, false, architectures::x86_64, 36) ||
            (tags->oldest_glibc(architectures::x86_64) && !tags->wanted_python().empty()));
  }
  ExtensionName::parse(input);
  for (const Requirement& requirement : Metadata::parse(input).requirements) {
    requirement.applies_to({11}, "all");
    meets_specifiers(requirement.name, requirement.specifiers);
  }
  parse_file_record(input);
}

void fuzz_log(std::string_view input) {
  static const Signatures signatures = built_in_signatures();
  static const SignatureIndex index(signatures);
  LogScanner scanner(index);
  scanner.feed(0, input.substr(0, input.size() / 2));
  scanner.feed(0, input.substr(input.size() / 2));
  diagnose_log(std::move(scanner).finish(), {}, Checks::log_only);
}

void fuzz_cmake(std::string_view input) { parse_cmake(input, "CMakeLists.txt"); }

void fuzz_audit(std::string_view input) {
  ProjectFiles files("/project");
  for (const char* name : {"CMakeLists.txt", "deps.txt", ".gitmodules"}) {
    files.add(name, std::string(input));
  }
  audit_project(files, nullptr);
}

/// TOML is fuzzed in ASCII alone, because toml++ 3.3 itself trips UBSan on some other letters.
bool is_ascii(std::string_view input) {
  return std::ranges::all_of(input, [](unsigned char c) { return c < 0x80; });
}

void fuzz_manifest(std::string_view input) {
  if (is_ascii(input)) {
    Manifest::parse(input, "underpin.toml");
  }
}

void fuzz_modulefile(std::string_view input) {
  require(std::ranges::all_of(folders_in_modulefile(input, "kit/1.0").of_software,
                              &fs::path::is_absolute));
}

void fuzz_package_lists(std::string_view input) {
  FileIndex::Builder index;
  read_apt_contents(
      ByteSource::of_text("input", input),
      [](std::string_view name) { return PackageBuild{std::string(name)}; }, index);
  alternatives_in(input);
  earlier_releases({{"a.list", std::string(input)}, {"b.sources", std::string(input)}});
  CondaAnswer::parse(input);
  // Last, because these refuse what is not XML.
  read_rpm_file_lists(ByteSource::of_text("input", input), {}, index);
  read_rpm_packages(ByteSource::of_text("input", input),
                    [](const Package& package) { require(!package.name.starts_with('-')); });
}

void fuzz_repairs(std::string_view input) {
  if (is_ascii(input)) {
    serialise_repairs(parse_repairs(input, "input"));
  }
}

void fuzz_profile(std::string_view input) {
  if (is_ascii(input)) {
    parse_profile(input, "input");
  }
}

void fuzz_settings(std::string_view input) {
  for (const ShellAssignment& assignment : parse_assignments(input)) {
    require(contains_text(input, assignment.name + "=" + assignment.value));
  }
  parse_limits(input, "input");
  require(std::ranges::all_of(submodule_paths(input), &fs::path::is_relative));
}

void fuzz_nodes(std::string_view input) {
  parse_sinfo(input);
  parse_report(input);
  const Strings nodes = expand_nodes(input);
  require(expand_nodes(fold_nodes(nodes)) == nodes);
}

void fuzz_snapshot(std::string_view input) {
  const Snapshot snapshot = parse_snapshot(input, "input");
  check_up_snapshot(std::nullopt, snapshot);
  snapshot_markdown(snapshot);
  const Snapshot again = parse_snapshot(snapshot_json(snapshot).dump(), "again");
  require(compare_snapshots(snapshot, again).empty());
}

using Target = void (*)(std::string_view);

Target chosen_target() {
  const std::map<std::string, Target> targets = {{"elf", fuzz_elf},
                                                 {"fat-binary", fuzz_fat_binary},
                                                 {"offload-bundle", fuzz_offload_bundle},
                                                 {"ld-cache", fuzz_ld_cache},
                                                 {"symbol", fuzz_symbol},
                                                 {"search-path", fuzz_search_path},
                                                 {"shebang", fuzz_shebang},
                                                 {"python", fuzz_python},
                                                 {"wheel", fuzz_wheel},
                                                 {"log", fuzz_log},
                                                 {"cmake", fuzz_cmake},
                                                 {"audit", fuzz_audit},
                                                 {"manifest", fuzz_manifest},
                                                 {"profile", fuzz_profile},
                                                 {"settings", fuzz_settings},
                                                 {"nodes", fuzz_nodes},
                                                 {"snapshot", fuzz_snapshot},
                                                 {"modulefile", fuzz_modulefile},
                                                 {"package-lists", fuzz_package_lists},
                                                 {"repairs", fuzz_repairs}};
  return targets.at(Environment::of_this_process().get("FUZZ_TARGET").value_or(""));
}

}  // namespace
}  // namespace underpin

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const underpin::Target target = underpin::chosen_target();
  try {
    target({data, size});
  } catch (const underpin::Error&) {
    return -1;  // not worth keeping
  }
  return 0;
}
