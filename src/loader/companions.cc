#include "loader/companions.h"

#include <set>

namespace underpin {
namespace {

constexpr std::size_t most_rounds = 32;
constexpr std::size_t most_entries_searched = 500'000;

bool would_solve(const Process& process, const std::string& candidate, LibraryFiles& files) {
  const Problem& problem = *process.first_failure();
  const auto* library = std::get_if<MissingLibrary>(&problem.what);
  if (library != nullptr && !contains_text(candidate, library->name)) {
    return false;
  }
  const ElfFile& file = *files.open(candidate);
  if (library != nullptr) {
    return file.soname() == library->name && could_join(process, file);
  }
  const auto* symbol = std::get_if<UndefinedSymbol>(&problem.what);
  return symbol != nullptr && file.defines(symbol->name) && could_join(process, file);
}

}  // namespace

bool could_join(const Process& process, const ElfFile& library) {
  if (library.architecture() != process.glibc->architecture || library.defect_as_library() ||
      process.glibc->refuses_abi_tag(library)) {
    return false;
  }
  const std::optional<ObjectId> namesake = process.find(library.soname());
  return !namesake || &process.file(*namesake) == &library;
}

std::optional<Opened> open_with_companions(Loader& loader, const Process& host,
                                           const std::string& library, const Strings& candidates) {
  return open_with_companions(loader, host, library,
                              [&](const Problem& /*any*/) { return candidates; });
}

std::optional<Opened> open_with_companions(Loader& loader, const Process& host,
                                           const std::string& library,
                                           const CandidatesFor& candidates_for) {
  Strings companions;
  // Libraries that need each other's symbols bring the same order back again.
  for (std::set<Strings> tried;
       host.glibc && tried.size() < most_rounds && tried.insert(companions).second;) {
    Opened opened{host, std::nullopt, companions};
    for (const std::string& companion : companions) {
      loader.dlopen(opened.process, companion, 0, Loader::Visibility::global);
    }
    opened.library = loader.dlopen(opened.process, library);
    if (opened.process.loads()) {
      return opened;
    }
    const Strings candidates = candidates_for(*opened.process.first_failure());
    const auto helper = std::ranges::find_if(candidates, [&](const std::string& candidate) {
      return would_solve(opened.process, candidate, loader.files()) && candidate != library &&
             (companions.empty() || candidate != companions.front());
    });
    if (helper == candidates.end()) {
      break;
    }
    // In front, because it may be an earlier companion that needs it.
    std::erase(companions, *helper);
    companions.insert(companions.begin(), *helper);
  }
  return std::nullopt;
}

bool is_named_like_library(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const std::size_t version = name.rfind(".so.");
  return name.ends_with(".so") ||
         (version != std::string_view::npos &&
          name.find_first_not_of("0123456789.", version + 3) == std::string_view::npos);
}

Strings libraries_under(const fs::path& folder, const Root& root) {
  Strings found;
  root.walk_files(
      folder, most_entries_searched,
      [](const fs::path& inner) { return inner.filename() != "__pycache__"; },
      [&](const fs::path& file) {
        if (is_named_like_library(file.native())) {
          found.push_back(file);
        }
      });
  return found;
}

}  // namespace underpin
