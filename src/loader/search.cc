#include "loader/search.h"

namespace underpin {
namespace {

/// The loader steps over a file that it cannot open, or that is for another architecture.
/// Anything else ends the search, for better or worse.
bool ends_search(const ElfFile& file, const Architecture& wanted) {
  if (file.open_error() != 0) {
    return file.open_error() == EISDIR || file.open_error() == ENODEV;
  }
  const std::optional<Architecture>& own = file.architecture();
  if (!own || (wanted.bits == 64 && file.content().size() < sizeof(Elf64_Ehdr))) {
    return true;
  }
  // The loader reads the machine in its own byte order, whatever the file declares.
  const std::uint16_t machine = own->big_endian ? std::rotl(own->machine, 8) : own->machine;
  const bool has_odd_version =  // which the loader checks before the machine
      !own->big_endian && file.content().read<Elf32_Ehdr>(0).e_version != EV_CURRENT;
  return own->bits == wanted.bits && (machine == wanted.machine || has_odd_version);
}

}  // namespace

Tokens tokens_of(const Process& process, ObjectId object) {
  return {*process.glibc, process.objects[object].origin, process.secure, object == 0};
}

SearchPlan plan_search(const Process& process, ObjectId requester, const Environment& environment) {
  SearchPlan plan;
  const auto add = [&](Rule rule, ObjectId owner, std::string_view list) {
    const std::string_view separators = rule == Rule::library_path ? ":;" : ":";
    if (Strings folders = tokens_of(process, owner).expand_list(list, separators);
        !folders.empty()) {
      plan.push_back({rule, owner, std::move(folders)});
    }
  };
  const ElfFile& file = process.file(requester);
  for (std::optional<ObjectId> owner = requester; owner && !file.runpath();
       owner = process.objects[*owner].loaded_by) {
    if (!process.file(*owner).runpath()) {
      add(Rule::rpath, *owner, process.file(*owner).rpath().value_or(""));
    }
  }
  if (!process.secure) {
    add(Rule::library_path, 0, environment.get("LD_LIBRARY_PATH").value_or(""));
  }
  add(Rule::runpath, requester, file.runpath().value_or(""));
  plan.push_back({Rule::cache});
  if (!file.has_flag(DF_1_NODEFLIB)) {
    plan.push_back({Rule::default_folder, 0, process.glibc->default_folders});
  }
  return plan;
}

std::optional<Candidate> Search::follow(const SearchPlan& plan, const std::string& name) {
  for (const SearchStep& step : plan) {
    if (auto found = step.rule == Rule::cache
                         ? in_cache(name, plan.back().rule == Rule::default_folder)
                         : in_folders(step, name)) {
      return found;
    }
  }
  return std::nullopt;
}

std::optional<Candidate> Search::open(const std::string& path) {
  return consider(path, {Rule::path});
}

std::optional<Candidate> Search::in_folders(const SearchStep& step, const std::string& name) {
  for (const std::string& folder : step.folders) {
    ++places_searched_;
    last_error_ = 0;
    const Strings& prefixes = files_.prefixes(folder, glibc_);
    for (const std::string& prefix : prefixes) {
      if (auto found = consider(prefix + name, step)) {
        return found;
      }
    }
    // The loader never asks whether a relative entry is a folder: it just tries it.
    if (prefixes.empty() && !folder.starts_with('/')) {
      consider(format("{}/{}", folder, name), step);
    }
    // An unusual error, such as a circle of symlinks, makes it give up on the rest of this list.
    if (last_error_ != 0 && last_error_ != ENOENT && last_error_ != EACCES) {
      break;
    }
  }
  return std::nullopt;
}

std::optional<Candidate> Search::in_cache(const std::string& name, bool allow_default_folders) {
  const std::optional<std::string_view> path = files_.cache().find(name, glibc_);
  if (!path) {
    note_entry_for_newer_kernel(name);
  }
  if (!path || (!allow_default_folders && is_in_default_folder(*path, glibc_))) {
    return std::nullopt;
  }
  return consider(std::string(*path), {Rule::cache});
}

void Search::note_entry_for_newer_kernel(const std::string& name) {
  if (const auto path = glibc_.kernel ? files_.cache().find(name, glibc_, {}) : std::nullopt) {
    const std::shared_ptr<const ElfFile>& file = files_.open(std::string(*path));
    if (glibc_.refuses_abi_tag(*file)) {
      passed_over_.push_back({std::string(*path), Rule::cache, 0, file});
    }
  }
}

std::optional<Candidate> Search::consider(std::string path, const SearchStep& step) {
  const std::shared_ptr<const ElfFile>& file = files_.open(path);
  last_error_ = file->open_error();
  if (glibc_.refuses_abi_tag(*file)) {
    passed_over_.push_back({std::move(path), step.rule, step.owner, file});
    return std::nullopt;
  }
  if (ends_search(*file, glibc_.architecture)) {
    return Candidate{std::move(path), step.rule, step.owner, file};
  }
  if (last_error_ != ENOENT || step.rule == Rule::cache) {
    passed_over_.push_back({std::move(path), step.rule, step.owner, file});
  }
  return std::nullopt;
}

}  // namespace underpin
