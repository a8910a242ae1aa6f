#include "why/hazards.h"

#include <set>

#include "machine/library_identity.h"

namespace underpin {
namespace {

Finding stub_in_use(const LoadContext& context, const Candidate& stub) {
  Finding finding{Cause::driver_missing, fs::path(stub.path).filename(), Severity::warning,
                  format("{} is the CUDA stub, which hides the driver", context.shown(stub.path))};
  finding.observe(format("it is found through {}", context.rule_text(stub.rule, stub.rule_owner)));
  finding.observe("it is meant for linking, and every call to it fails");
  finding.remedies.push_back({format(
      "remove {} from {}, or delete the file if it is a link or a copy that someone made",
      context.shown(stub.rule == Rule::preload ? fs::path(stub.path)
                                               : fs::path(stub.path).parent_path()),
      stub.rule == Rule::library_path || stub.rule == Rule::preload ? rule_names.of(stub.rule)
                                                                    : "the search path")});
  return finding;
}

Finding borrowed_soname(const LoadContext& context, const std::string& name, ObjectId id) {
  Finding finding{Cause::dependency_version_mismatch, name, Severity::warning,
                  format("{} is really {}, which has a different ABI", name,
                         context.process.file(id).soname())};
  finding.observe(format("it points to {}", context.shown(context.root().real_path(
                                                context.process.objects[id].path))));
  const Object& link = context.process.objects[id];
  finding.observe(format("it is found through {}", context.rule_text(link.rule, link.rule_owner)));
  finding.observe("it may load, and then crash or give wrong results");
  finding.remedies.push_back({format(
      "remove the link or copy called {}, and install that version beside the other", name)});
  return finding;
}

Finding two_runtimes(const LoadContext& context, const Runtime& runtime,
                     const std::vector<ObjectId>& copies) {
  Finding finding{Cause::duplicate_runtime, runtime.name, Severity::warning,
                  format("{} {} runtimes are in one process", copies.size(), runtime.name)};
  for (const ObjectId id : copies) {
    const Object& copy = context.process.objects[id];
    const bool is_from_variable = copy.rule == Rule::library_path || copy.rule == Rule::preload;
    finding.observe(
        format("{}, for {}{}", context.name_of(id), context.name_of(copy.loaded_by.value_or(0)),
               is_from_variable ? format(", found through {}", rule_names.of(copy.rule)) : ""));
  }
  finding.observe(runtime.harm);
  if (!runtime.avoid.empty()) {
    finding.avoid.push_back(runtime.avoid);
  }
  finding.remedies.push_back(
      {"install these from the same source, or rebuild one against the other's runtime"});
  return finding;
}

/// The objects in which `user` looks for a symbol, in order: the global ones, and then all that
/// came with the library whose opening loaded it.
std::vector<ObjectId> lookup_order(const Process& process, ObjectId user) {
  std::vector<ObjectId> local = {user};
  while (process.objects[local.front()].loaded_by.value_or(0) != 0) {
    local.front() = process.objects[local.front()].loaded_by.value_or(0);
  }
  for (std::size_t next = 0; next < local.size(); ++next) {
    for (const Link& link : process.objects[local[next]].links) {
      append_once(local, link.object.value_or(local.front()));
    }
  }
  local.insert(local.begin(), process.global_scope.begin(), process.global_scope.end());
  return local;
}

/// Intel's and LLVM's OpenMP have GNU's entry points too, and take its calls where they come first.
bool all_calls_reach_one_copy(const Process& process, const std::vector<ObjectId>& copies) {
  std::set<ObjectId> called;
  for (ObjectId user = 0; user < process.objects.size(); ++user) {
    if (contains(copies, user) || !process.objects[user].file) {
      continue;
    }
    std::vector<ObjectId> order = lookup_order(process, user);
    std::erase_if(order, [&](ObjectId id) { return !contains(copies, id); });
    for (const Import& import :
         order.empty() ? std::vector<Import>() : process.file(user).symbols().possible_imports()) {
      const HashedName name(import.name);
      const auto first = std::ranges::find_if(order, [&](ObjectId id) {
        return process.file(id).symbols().defines(name, import.version);
      });
      if (first != order.end()) {
        called.insert(*first);
      }
    }
  }
  return called.size() == 1;
}

}  // namespace

Findings HazardScanner::scan(const LoadContext& context) {
  const Process& process = context.process;
  Findings findings;
  std::map<const Runtime*, std::vector<ObjectId>> copies;
  for (ObjectId id = 1; id < process.objects.size(); ++id) {
    const Object& object = process.objects[id];
    if (const Runtime* runtime = runtime_in(*object.file)) {
      copies[runtime].push_back(id);
    }
    if (object.rule != Rule::path && is_driver_library(object.name) &&
        is_link_stub(object.path, *object.file, context.root())) {
      findings.push_back(stub_in_use(context, object));
    }
  }
  for (const auto& [name, id] : process.names) {
    if (is_another_abi(process.file(id).soname(), name)) {
      findings.push_back(borrowed_soname(context, name, id));
    }
  }
  for (const auto& [runtime, ids] : copies) {
    if (ids.size() > 1 && !(runtime->idles && all_calls_reach_one_copy(process, ids))) {
      findings.push_back(two_runtimes(context, *runtime, ids));
    }
  }
  return findings;
}

const Runtime* HazardScanner::runtime_in(const ElfFile& file) {
  return runtimes_.get(&file, [&] {
    const Runtime* found = nullptr;
    for (const Runtime& runtime : known_runtimes()) {
      if (file.defines(runtime.symbol) &&
          matches_any(runtime.sonames, std::string(file.soname()))) {
        found = &runtime;
      }
    }
    return found;
  });
}

std::optional<Finding> check_driver_for_cuda(const LoadContext& context) {
  const std::string driver = "libcuda.so.1";
  if (!context.process.glibc || context.process.find(driver)) {
    return std::nullopt;
  }
  const auto found = context.loader.resolve(driver, context.process.glibc->architecture);
  if (!found || !is_link_stub(found->path, *found->file, context.root())) {
    return std::nullopt;
  }
  return stub_in_use(context, *found);
}

}  // namespace underpin
