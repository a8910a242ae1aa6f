#include "loader/loader.h"

#include "loader/mapper.h"
#include "system/privileges.h"

namespace underpin {
namespace {

constexpr std::uint64_t most_preload_file_bytes = 1'000'000;

std::string interpreter_for(const Architecture& architecture) {
  const std::optional<std::string> path = standard_interpreter(architecture);
  if (!path) {
    throw NotModelled(
        format("it is built for {}, but underpin supports only x86-64, i386 and AArch64",
               architecture.name()));
  }
  return *path;
}

/// A process whose program is a stand-in that names, needs and defines nothing.
Process empty_process() {
  static const auto nothing = std::make_shared<const ElfFile>(Bytes());
  Process process;
  add_object(process, {{"", Rule::program, 0, nothing}});
  return process;
}

bool has_token(std::optional<std::string_view> text) { return text && contains(*text, '$'); }

/// Finding $ORIGIN costs system calls that most programs can do without.
bool uses_origin(const ElfFile& program, const Environment& environment) {
  return has_token(program.rpath()) || has_token(program.runpath()) ||
         has_token(environment.get("LD_LIBRARY_PATH")) ||
         has_token(environment.get("LD_PRELOAD")) ||
         std::ranges::any_of(program.dependencies(), has_token, &Dependency::name);
}

}  // namespace

Loader::Loader(Environment environment, Root root)
    : environment_(std::move(environment)),
      files_(std::move(root)),
      preload_file_(
          files_.root().read("/etc/ld.so.preload", most_preload_file_bytes).value_or("")) {}

Process Loader::load(const fs::path& path) {
  std::shared_ptr<const ElfFile> file = files_.open_once(path);
  return file->is_program() ? start(path, std::move(file)) : open_library(path);
}

Process Loader::start(const fs::path& program) { return start(program, files_.open_once(program)); }

Process Loader::start(const fs::path& program, std::shared_ptr<const ElfFile> file) {
  Process process;
  process.objects.reserve(file->dependencies().size() + 2);
  add_object(process, {{program, Rule::program, 0, std::move(file)}, program});
  const ElfFile& elf = process.file(0);
  if (elf.defect()) {
    process.problems.push_back({0, BrokenFile{program, process.objects[0], *elf.defect()}});
    return process;
  }
  interpreter_for(*elf.architecture());
  if (!elf.interpreter() ||
      !add_interpreter(process, std::string(*elf.interpreter()), *elf.architecture())) {
    return process;
  }
  process.secure = gains_privileges(root().outside(program));
  if (uses_origin(elf, environment_)) {
    // The loader asks the kernel for the program's path, and gets one without symlinks.
    process.objects[0].origin = root().real_path(program).parent_path();
  }
  load_at_start(process);
  return process;
}

Process Loader::minimal_host(const Architecture& architecture) {
  Process process = empty_process();
  if (add_interpreter(process, interpreter_for(architecture), architecture)) {
    load_at_start(process);
  }
  return process;
}

Process Loader::open_library(const fs::path& library) {
  const std::string path = contains(library.native(), '/') ? library : "." / library;
  const std::shared_ptr<const ElfFile>& file = files_.open(path);
  if (const std::optional<Defect> defect = file->defect_as_library()) {
    Process process = empty_process();
    process.problems.push_back({0, BrokenFile{path, {path, Rule::path, 0, file}, *defect}});
    return process;
  }
  Process process = minimal_host(*file->architecture());
  dlopen(process, path);
  return process;
}

std::optional<ObjectId> Loader::dlopen(Process& process, const std::string& name, ObjectId caller,
                                       Visibility visibility) {
  if (!process.glibc) {
    return std::nullopt;
  }
  const ObjectId first_new = process.objects.size();
  Mapper mapper(process, files_, environment_, Mapper::Occasion::dlopen);
  const std::optional<ObjectId> id = mapper.map(name, caller);
  if (!id) {
    return std::nullopt;
  }
  if (*id == first_new) {
    // The caller's RPATH finds the library, but only the program's is passed on to it.
    process.objects[*id].loaded_by = 0;
  }
  const std::vector<ObjectId> scope = mapper.map_dependencies({*id});
  binder_.bind(process, first_new, scope);
  if (visibility == Visibility::global) {
    std::ranges::for_each(scope, [&](ObjectId one) { append_once(process.global_scope, one); });
  }
  return id;
}

std::optional<Candidate> Loader::resolve(const std::string& soname,
                                         const Architecture& architecture) {
  Process process = empty_process();
  if (!add_interpreter(process, interpreter_for(architecture), architecture)) {
    return std::nullopt;
  }
  return Search(files_, *process.glibc).follow(plan_search(process, 0, environment_), soname);
}

bool Loader::add_interpreter(Process& process, const std::string& path,
                             const Architecture& architecture) {
  const std::shared_ptr<const ElfFile>& file = files_.open(path);
  if (file->defect() || file->architecture() != architecture || !files_.is_program(path)) {
    process.problems.push_back({0, MissingInterpreter{path, file}});
    return false;
  }
  process.glibc = files_.glibc(path, environment_);
  if (!process.glibc) {
    throw NotModelled(format("its loader is {}, but underpin supports only glibc's loader", path));
  }
  add_object(process, {{path, Rule::interpreter, 0, file}, path});
  return true;
}

void Loader::load_at_start(Process& process) {
  Mapper mapper(process, files_, environment_, Mapper::Occasion::start);
  std::vector<ObjectId> scope = mapper.map_preloads(preload_file_);
  scope.insert(scope.begin(), 0);
  if (process.objects[0].path.empty()) {
    const std::string libc = "libc.so.6";
    const std::optional<ObjectId> id = mapper.map(libc, 0);
    process.objects[0].links.push_back({libc, id});
    append_once(scope, id.value_or(0));
  }
  process.global_scope = mapper.map_dependencies(std::move(scope));
  binder_.bind(process, 0, {});
}

}  // namespace underpin
