#include "loader/binder.h"

#include <array>
#include <mutex>
#include <ranges>
#include <set>
#include <span>
#include <utility>

#include "elf/cpu_level.h"

namespace underpin {
namespace {

using Scope = std::span<const ElfFile* const>;

/// The object that a version is needed from.
std::optional<ObjectId> named_provider(const Process& process, ObjectId importer,
                                       const SymbolVersion& version) {
  const std::vector<Link>& links = process.objects[importer].links;
  const auto link = std::ranges::find(links, version.file, &Link::name);
  return link != links.end() ? link->object : process.find(version.file);
}

/// An importer defines the variables that it copies, but their content must come from elsewhere.
bool satisfies(const ElfFile& file, const ElfFile& importer, const Import& import,
               const HashedName& name) {
  return (import.kind != Reference::Kind::copy || &file != &importer) &&
         file.symbols().defines(name, import.version);
}

const ElfFile* first_definition(Scope scope, const ElfFile& importer, const Import& import,
                                const HashedName& name) {
  const auto found = std::ranges::find_if(
      scope, [&](const ElfFile* file) { return satisfies(*file, importer, import, name); });
  return found == scope.end() ? nullptr : *found;
}

/// A weak need, or a provider that defines no versions at all, gets only a warning.
void check_versions(Process& process, ObjectId id, bool has_all_libraries) {
  for (const SymbolVersion& version : process.file(id).versions().needed()) {
    const std::optional<ObjectId> provider = named_provider(process, id, version);
    if (provider ? process.file(*provider).versions().defines(version) : !has_all_libraries) {
      continue;
    }
    const bool fatal =
        !provider || !(version.weak || process.file(*provider).versions().defined().empty());
    process.problems.push_back(
        {id, MissingVersion{std::string(version.name), std::string(version.file), provider},
         fatal});
  }
}

/// The problem that check_versions() has found with a version that `id` needs, or the end.
auto version_problem(Process& process, ObjectId id, const SymbolVersion& version) {
  return std::ranges::find_if(process.problems, [&](const Problem& problem) {
    const auto* missing = std::get_if<MissingVersion>(&problem.what);
    return missing != nullptr && problem.needed_by == id && missing->version == version.name &&
           missing->library == version.file;
  });
}

/// The loader fails an assertion when it binds a versioned symbol to the library that the version
/// is needed from, if that has no table of version numbers. What was a warning is then fatal.
void check_assertion(Process& process, ObjectId id, const SymbolVersion& version,
                     const ElfFile& provider) {
  const std::optional<ObjectId> named = named_provider(process, id, version);
  if (!named || &process.file(*named) != &provider || provider.symbols().has_version_numbers()) {
    return;
  }
  if (const auto warning = version_problem(process, id, version);
      warning != process.problems.end() && !warning->fatal) {
    warning->fatal = true;
    std::rotate(warning, warning + 1, process.problems.end());
  }
}

void check_cpu_levels(Process& process, ObjectId first_new) {
  const std::optional<int> highest = process.glibc->cpu_level;
  for (ObjectId id = first_new; highest && id < process.objects.size(); ++id) {
    if (const int level = marked_cpu_level(process.file(id).image()); level > *highest) {
      process.problems.push_back({id, CpuTooOld{level}});
    }
  }
}

/// The loader relocates an object after those that it depends on, starting from the last loaded.
std::vector<ObjectId> relocation_order(const Process& process, const std::vector<ObjectId>& scope,
                                       ObjectId first_new) {
  std::vector<ObjectId> order;
  std::vector<bool> visited(process.objects.size());
  std::vector<std::pair<ObjectId, std::size_t>> trail;
  const auto enter = [&](ObjectId id) {
    if (id > first_new && !visited[id]) {
      visited[id] = true;
      trail.emplace_back(id, 0);
    }
  };
  for (const ObjectId start : std::views::reverse(scope)) {
    for (enter(start); !trail.empty();) {
      const std::vector<Link>& links = process.objects[trail.back().first].links;
      if (const std::size_t next = trail.back().second++; next < links.size()) {
        enter(links[next].object.value_or(0));
      } else {
        order.push_back(trail.back().first);
        trail.pop_back();
      }
    }
  }
  order.push_back(first_new);
  return order;
}

void report_undefined(Process& process, ObjectId id, const std::vector<Import>& imports) {
  const bool binds_lazily = !imports.empty() && process.file(id).binds_lazily();
  for (const Import& import : imports) {
    const SymbolVersion version = import.version != nullptr ? *import.version : SymbolVersion();
    process.problems.push_back(
        {id, UndefinedSymbol{std::string(import.name), std::string(version.name),
                             std::string(version.file),
                             binds_lazily && import.kind == Reference::Kind::call}});
  }
}

/// The slow way, for an object that has problems already: there it matters which definition wins.
void report_faults(Process& process, ObjectId id, Scope scope) {
  std::set<std::string, std::less<>> missing_versions;
  for (const Problem& problem : process.problems) {
    const auto* missing = std::get_if<MissingVersion>(&problem.what);
    if (missing != nullptr && problem.fatal && problem.needed_by == id) {
      missing_versions.insert(missing->version);
    }
  }
  const ElfFile& file = process.file(id);
  for (const Import& import : file.imports()) {
    const SymbolVersion version = import.version != nullptr ? *import.version : SymbolVersion();
    const ElfFile* provider = first_definition(scope, file, import, HashedName(import.name));
    if (provider != nullptr && import.version != nullptr) {
      check_assertion(process, id, version, *provider);
    } else if (provider == nullptr && !import.weak && !missing_versions.contains(version.name)) {
      report_undefined(process, id, {import});
    }
  }
}

bool lacks_a_library(const Problem& problem) {
  return problem.fatal && (std::holds_alternative<MissingLibrary>(problem.what) ||
                           std::holds_alternative<BrokenFile>(problem.what));
}

}  // namespace

void Binder::bind(Process& process, ObjectId first_new, const std::vector<ObjectId>& local_scope) {
  Files scope;
  scope.reserve(process.global_scope.size() + local_scope.size());
  for (const auto* part : {&std::as_const(process).global_scope, &local_scope}) {
    std::ranges::for_each(*part, [&](ObjectId id) { scope.push_back(&process.file(id)); });
  }
  const bool has_all_libraries = std::ranges::none_of(process.problems, lacks_a_library);
  for (ObjectId id = first_new; id < process.objects.size(); ++id) {
    check_versions(process, id, has_all_libraries);
  }
  check_cpu_levels(process, first_new);
  if (!has_all_libraries || first_new == process.objects.size()) {
    return;
  }
  Files sorted_scope = scope;
  std::ranges::sort(sorted_scope);
  const auto& newcomers = local_scope.empty() ? process.global_scope : local_scope;
  for (const ObjectId id : relocation_order(process, newcomers, first_new)) {
    bind_object(process, id, scope, sorted_scope);
  }
}

/// Which of several definitions the loader would take has no say in whether there is one. So the
/// search starts where the last import of the same version was found, and comes to the program
/// last.
Binder::Binding Binder::bind_imports(const ElfFile& importer, const std::vector<Import>& imports,
                                     const Files& scope) {
  const Scope program = std::span(scope).first(scope.empty() ? 0 : 1);
  const Scope libraries = std::span(scope).subspan(program.size());
  Binding binding;
  std::array<const ElfFile*, 64> last_by_version{};
  for (const Import& import : imports) {
    if (import.weak) {
      continue;
    }
    const HashedName name(import.name);
    const ElfFile*& last =
        last_by_version[import.version == nullptr ? 0
                                                  : import.version->hash % last_by_version.size()];
    if (last != nullptr && satisfies(*last, importer, import, name)) {
      continue;
    }
    last = first_definition(libraries, importer, import, name);
    last = last != nullptr ? last : first_definition(program, importer, import, name);
    if (last != nullptr) {
      append_once(binding.providers, last);
    } else {
      binding.undefined.push_back(import);
    }
  }
  std::ranges::sort(binding.providers);
  return binding;
}

void Binder::bind_object(Process& process, ObjectId id, const Files& scope,
                         const Files& sorted_scope) {
  const ElfFile& file = process.file(id);
  if (std::ranges::count(process.problems, id, &Problem::needed_by) > 0) {
    report_faults(process, id, scope);
    return;
  }
  if (id == 0) {
    report_undefined(process, id, bind_imports(file, file.imports(), scope).undefined);
    return;
  }
  if (const auto undefined = recall_undefined(file, sorted_scope)) {
    if (!undefined->empty()) {
      report_undefined(process, id, bind_imports(file, *undefined, scope).undefined);
    }
    return;
  }
  Binding binding = bind_imports(file, file.symbols().possible_imports(), scope);
  if (!binding.undefined.empty()) {  // only the relocations tell which of them count
    binding = bind_imports(file, file.imports(), scope);
  }
  report_undefined(process, id, binding.undefined);
  // Programs are not kept, so the address of one may later be that of another.
  if (!contains(binding.providers, &process.file(0))) {
    const std::scoped_lock writing(lock_);
    bindings_[&file] = std::move(binding);
  }
}

/// Nothing unless the library has been bound to files that are all in this scope.
std::optional<std::vector<Import>> Binder::recall_undefined(const ElfFile& library,
                                                            const Files& sorted_scope) {
  const std::shared_lock reading(lock_);
  const auto known = bindings_.find(&library);
  if (known == bindings_.end() || !std::ranges::includes(sorted_scope, known->second.providers)) {
    return std::nullopt;
  }
  return known->second.undefined;
}

}  // namespace underpin
