#include "pins/compilers.h"

#include "system/hash.h"
#include "system/mapped_file.h"
#include "system/process.h"

namespace underpin {
namespace {

/// A script, ccache or mpicc may lead to another compiler while its own file stays the same.
bool is_compiler_itself(const fs::path& file) {
  constexpr std::array compiler_names = {"gcc", "g++", "gfortran", "clang", "flang",
                                         "nvc", "icx", "icpx",     "ifx"};
  const std::string name = file.filename();
  const auto has = [&](const char* part) { return contains_text(name, part); };
  return MappedFile(file).bytes().starts_with("\177ELF") &&
         std::ranges::any_of(compiler_names, has);
}

std::string ask_identity(Strings command, const fs::path& file, Environment environment) {
  const std::string called = fs::path(command.front()).filename().native() + ' ';
  command.emplace_back("--version");
  environment.set("LC_ALL", "C");
  const Captured answer = capture({command, environment});
  const std::string said = answer.output + answer.errors;
  std::string_view version = split(trim(said), "\n").front();
  version.remove_prefix(version.starts_with(called) ? called.size() : 0);
  return format("{} {} [{}]", file, version, sha256(MappedFile(file).bytes()).substr(0, 12));
}

}  // namespace

std::optional<IdentifiedCompiler> identify_compiler(std::string_view command,
                                                    const Environment& environment,
                                                    const fs::path& cache) {
  const std::vector<std::string_view> parts = words(command);
  Strings arguments(parts.begin(), parts.end());
  const std::optional<fs::path> program =
      arguments.empty() ? std::nullopt : environment.find_program(arguments.front());
  if (!program) {
    return std::nullopt;
  }
  arguments.front() = fs::absolute(*program);
  const fs::path file = real_path(*program);
  IdentifiedCompiler compiler{join(arguments, " "), ""};
  if (arguments.size() > 1 || !is_compiler_itself(file)) {
    compiler.identity = ask_identity(arguments, file, environment);
    std::for_each(arguments.begin() + 1, arguments.end(),
                  [&](const std::string& word) { compiler.identity += ' ' + word; });
    return compiler;
  }
  const fs::path kept = cache / short_hash_of_file(file);
  if (is_file(kept)) {
    compiler.identity = MappedFile(kept).bytes();
  } else {
    compiler.identity = ask_identity(arguments, file, environment);
    make_folders(cache);
    write_file(kept, compiler.identity);
  }
  return compiler;
}

}  // namespace underpin
