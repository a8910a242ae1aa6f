#include "machine/compile_probes.h"

#include "machine/tools.h"
#include "system/parallel.h"
#include "system/probe_files.h"

namespace underpin {
namespace {

constexpr std::size_t most_hosts_tried = 6;

constexpr std::string_view cxx_probe_source = R"(#include <string.h>
#include <string>
int main(int, char** arguments) { return std::string(arguments[0]).size() != strlen(arguments[0]); }
)";

/// All that a compilation depends on besides its command.
std::string describe_toolchain(const ToolCopies& tools, const Environment& environment) {
  std::string text;
  for (const Tool& tool : tools) {
    text += tool.family == "python" ? "" : tool.version + file_stamp(tool.path);
  }
  for (const char* variable :
       {"PATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "GCC_EXEC_PREFIX",
        "COMPILER_PATH", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"}) {
    text += format("{}={}\n", variable, environment.get(variable).value_or(""));
  }
  Paths files = header_folders(environment, {});
  files.insert(files.end(), {"/usr/include/features.h", "/usr/include/c++", "/etc/ld.so.cache"});
  for (const char* helper : {"as", "ld"}) {
    files.push_back(first_on_path(helper, environment).value_or(""));
  }
  for (const fs::path& file : files) {
    text += file_stamp(file);
  }
  return text;
}

class CompileProbe {
 public:
  CompileProbe(const ToolCopies& tools, const Prober& prober)
      : prober_(prober), toolchain_(describe_toolchain(tools, prober.environment())) {}

  /// The compiler's own temporary files go into the probe's folder, and with it.
  Trial compile(Strings command, const std::string& file, std::string_view source,
                const std::string& more_key = "") const {
    command.insert(command.end(), {file, "-o", "probe.out"});
    const std::string key = join({join(command, " "), file_stamp(command.front()),
                                  std::string(source), toolchain_, more_key},
                                 "\n");
    return prober_.remember(key, [&]() -> Trial {
      try {
        const TemporaryFolder folder(prober_.scratch_parent());
        write_file(folder.path() / file, source);
        Environment environment = prober_.environment();
        environment.set("TMPDIR", folder.path());
        return prober_.with(environment).run(command, folder.path());
      } catch (const Error& failure) {
        return {.ending = {.exit_code = 1}, .output = failure.what()};
      }
    });
  }

  Trial compile_cuda(const Toolkit& toolkit, Strings flags, const Strings& mode = {"-c"}) const {
    flags.insert(flags.begin(), mode.begin(), mode.end());
    flags.insert(flags.begin(), toolkit.nvcc);
    return compile(flags, "probe.cu", probes::nvcc_source(),
                   file_stamp(toolkit.prefix / "include/crt/host_config.h"));
  }

 private:
  Prober prober_;
  std::string toolchain_;
};

/// Those that the toolkit may accept: GCC before Clang, and the newest first.
ToolCopies other_hosts(const ToolCopies& tools, const Toolkit& toolkit) {
  ToolCopies hosts;
  for (const char* family : {"g++", "clang++"}) {
    ToolCopies kin = tools_of(tools, family);
    std::ranges::stable_sort(kin, [](const Tool& left, const Tool& right) {
      return version_less(right.version, left.version);
    });
    std::ranges::copy_if(kin, std::back_inserter(hosts), [&](const Tool& host) {
      return host.family != "g++" || toolkit.newest_gcc.empty() ||
             !version_less(toolkit.newest_gcc, std::string(split(host.version, ".").front()));
    });
  }
  hosts.resize(std::min(hosts.size(), most_hosts_tried));
  return hosts;
}

void find_working_way(Compilations& result, const ToolCopies& tools, const Toolkit& toolkit,
                      const Prober& prober) {
  // glibc 2.23 calls memcpy in string.h where an old nvcc has not declared it.
  const std::string flag =
      contains_text(result.nvcc->trial.output, "memcpy") ? "-D_FORCE_INLINES" : "";
  const Strings flags = flag.empty() ? Strings() : Strings{flag};
  if (!flag.empty() && CompileProbe(tools, prober).compile_cuda(toolkit, flags).succeeded()) {
    result.working_way = {std::nullopt, flag};
    return;
  }
  Environment plain = prober.environment();
  for (const char* variable : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"}) {
    plain.unset(variable);
  }
  const CompileProbe probe(tools, prober.with(plain));
  for (const Tool& host : other_hosts(tools, toolkit)) {
    const Trial trial = probe.compile_cuda(toolkit, {"-ccbin", host.path});
    if (trial.succeeded()) {
      result.working_way = {host, ""};
      return;
    }
    if (contains_text(trial.output, "memcpy") &&
        probe.compile_cuda(toolkit, {"-ccbin", host.path, "-D_FORCE_INLINES"}).succeeded()) {
      result.working_way = {host, "-D_FORCE_INLINES"};
      return;
    }
    result.failing_hosts.push_back(host);
  }
}

Strings cxx_command(const Environment& environment) {
  const std::string named = environment.get("CXX").value_or("");
  const auto given = words(named);
  Strings command(given.begin(), given.end());
  if (!command.empty()) {
    command.front() = contains(command.front(), '/')
                          ? fs::absolute(command.front())
                          : first_on_path(command.front(), environment).value_or(command.front());
    return command;
  }
  for (const char* name : {"c++", "g++", "clang++"}) {
    if (const auto path = first_on_path(name, environment)) {
      return {*path};
    }
  }
  return {};
}

std::optional<Compilation> try_cxx(const CompileProbe& probe, const Prober& prober) {
  const Strings command = cxx_command(prober.environment());
  if (command.empty()) {
    return std::nullopt;
  }
  Compilation cxx{command.front(), probe.compile(command, "probe.cc", cxx_probe_source)};
  const std::string banner = ask_banner(command.front(), "--version", prober).output;
  if (contains_text(banner, "Free Software Foundation")) {
    cxx.gcc_version = version_in_banner(banner);
  }
  return cxx;
}

}  // namespace

Compilations try_compilers(const ToolCopies& tools, const CudaStack& cuda, const Prober& prober) {
  const CompileProbe probe(tools, prober);
  Compilations result;
  const auto compile_cxx = [&] { result.cxx = try_cxx(probe, prober); };
  if (cuda.toolkits.empty()) {
    compile_cxx();
    return result;
  }
  const Toolkit& toolkit = cuda.toolkits.front();
  const std::string compiler = prober.environment().get("CUDAHOSTCXX").value_or("");
  const Strings flags = compiler.empty() ? Strings() : Strings{"-ccbin", compiler};
  // nvcc reads the headers for the host, and then for the device. Two commands do both at once.
  Trial host;
  Trial device;
  side_by_side(
      {[&] { host = probe.compile_cuda(toolkit, flags, {"-c", "-DHEADERS_FOR_HOST_ONLY"}); },
       [&] { device = probe.compile_cuda(toolkit, flags, {"-ptx"}); }, compile_cxx});
  result.nvcc = {toolkit.nvcc, host};
  // Side by side they may lack memory or processes, and some of the user's flags rule out -ptx.
  // So only the plain command, run again, can tell that a compiler does not work.
  if (result.cxx && !result.cxx->trial.succeeded() && !result.cxx->trial.timed_out) {
    compile_cxx();
  }
  if (!host.timed_out && !(host.succeeded() && device.succeeded())) {
    result.nvcc->trial = probe.compile_cuda(toolkit, flags);
  }
  if (!result.nvcc->trial.succeeded() && !result.nvcc->trial.timed_out) {
    find_working_way(result, tools, toolkit, prober);
  }
  return result;
}

}  // namespace underpin
