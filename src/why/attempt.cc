#include "why/attempt.h"

namespace underpin {
namespace {

/// Walks a process breadth first, as the loader does.
class LibraryLister {
 public:
  LibraryLister(const Process& process, const Root& root)
      : process_(process), root_(root), listed_(process.objects.size()) {
    list_.reserve(process.objects.size());
    for (const Problem& problem : process.problems) {
      note_trouble(problem);
    }
  }

  void leave_out(ObjectId id) { listed_[id] = true; }

  void add(ObjectId id, const std::string& name, std::optional<std::size_t> user) {
    if (!listed_[id]) {
      listed_[id] = true;
      const Object& object = process_.objects[id];
      const auto trouble = troubles_.find(id);
      list_.emplace_back(ListedLibrary{name, tidy(object.path), object.rule, user,
                                       trouble == troubles_.end() ? "" : trouble->second},
                         id);
    }
  }

  void add_links(ObjectId id, std::optional<std::size_t> user) {
    for (const Link& link : process_.objects[id].links) {
      if (link.object) {
        add(*link.object, link.name, user);
      } else if (const auto failed = failures_.find(link.name); failed != failures_.end()) {
        failed->second.needed_by = user;
        list_.emplace_back(std::move(failed->second), std::nullopt);
        failures_.erase(failed);
      }
    }
  }

  auto finish() {
    for (std::size_t index = 0; index < list_.size(); ++index) {
      if (const std::optional<ObjectId> id = list_[index].second) {
        add_links(*id, index);
      }
    }
    return std::move(list_);
  }

 private:
  /// Most paths are tidy, and to make an fs::path of each would cost more than the whole list.
  std::string tidy(const std::string& path) const {
    return Root::is_tidy(path) ? path : root_.tidy(path).native();
  }

  void note_trouble(const Problem& problem) {
    if (const auto* missing = std::get_if<MissingLibrary>(&problem.what)) {
      failures_[missing->name] = {.name = missing->name, .trouble = "not found"};
    } else if (const auto* broken = std::get_if<BrokenFile>(&problem.what)) {
      failures_[broken->name] = {broken->name, tidy(broken->candidate.path), broken->candidate.rule,
                                 std::nullopt, std::string(defect_phrases.of(broken->defect))};
    } else if (const auto* version = std::get_if<MissingVersion>(&problem.what)) {
      troubles_.emplace(version->provider.value_or(0), "lacks " + version->version);
    } else if (std::holds_alternative<UndefinedSymbol>(problem.what)) {
      troubles_.emplace(problem.needed_by, "has undefined symbols");
    } else if (std::holds_alternative<CpuTooOld>(problem.what)) {
      troubles_.emplace(problem.needed_by, "needs a newer CPU");
    }
  }

  const Process& process_;
  const Root& root_;
  std::vector<bool> listed_;
  std::map<ObjectId, std::string> troubles_;
  std::map<std::string, ListedLibrary> failures_;
  std::vector<std::pair<ListedLibrary, std::optional<ObjectId>>> list_;
};

}  // namespace

std::vector<std::pair<ListedLibrary, std::optional<ObjectId>>> list_libraries(
    const LoadAttempt& attempt, const Root& root) {
  const Process& process = attempt.process;
  if (process.objects.empty()) {
    return {};
  }
  LibraryLister lister(process, root);
  lister.leave_out(0);
  lister.leave_out(attempt.object.value_or(0));
  for (ObjectId id = 1; id < process.objects.size(); ++id) {
    if (process.objects[id].rule == Rule::preload) {
      lister.add(id, process.objects[id].name, std::nullopt);
    }
  }
  for (const ObjectId id : attempt.roots) {
    lister.add(id, fs::path(process.objects[id].path).filename(), std::nullopt);
  }
  if (attempt.object) {
    lister.add_links(*attempt.object, std::nullopt);
  }
  if (process.objects[0].path.empty()) {  // the stand-in's C library is there in any process
    lister.add_links(0, std::nullopt);
  }
  return lister.finish();
}

}  // namespace underpin
