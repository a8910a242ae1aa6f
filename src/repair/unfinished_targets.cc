#include "repair/unfinished_targets.h"

#include "base/pattern.h"
#include "repair/build_tree.h"
#include "repair/make_targets.h"
#include "system/hash.h"

namespace underpin {
namespace {

constexpr std::uint64_t largest_list = 8'000'000;

fs::path list_for_here(const Environment& environment) {
  return environment.state_folder() / "unfinished/v1" / sha256(fs::current_path().native());
}

std::string date_as_text(fs::file_time_type date) {
  return std::to_string(date.time_since_epoch().count());
}

fs::path free_name_beside(const fs::path& file) {
  fs::path name = format("{}.unfinished", file);
  for (int number = 2; has_entry(name); ++number) {
    name = format("{}.unfinished-{}", file, number);
  }
  return name;
}

}  // namespace

bool UnfinishedTargets::Target::is_untouched() const {
  std::error_code gone;
  return fs::last_write_time(path, gone) == written;
}

UnfinishedTargets UnfinishedTargets::recall(const Environment& environment) {
  static const Pattern entry(R"((?s)^(?P<how>move|date) (?P<date>-?\d+) (?P<path>/.*))");
  UnfinishedTargets left;
  try {
    const fs::path list = list_for_here(environment);
    const std::string text = is_file(list) ? read_file(list, largest_list) : "";
    for (const std::string_view line : split(text, std::string_view("\0", 1))) {
      Pattern::Groups groups = entry.match(line).value_or(Pattern::Groups());
      std::error_code gone;
      const fs::file_time_type written = fs::last_write_time(groups["path"], gone);
      if (!gone && date_as_text(written) == groups["date"]) {
        left.targets_.push_back({groups["path"], written, groups["how"] == "move"});
      }
    }
  } catch (const Error&) {
    return {};  // there is no state folder
  }
  return left;
}

void UnfinishedTargets::remember(const Environment& environment) const {
  std::string text;
  for (const Target& target : targets_) {
    text += format("{} {} {}", target.needs_moving ? "move" : "date", date_as_text(target.written),
                   target.path) +
            '\0';
  }
  try {
    const fs::path list = list_for_here(environment);
    if (text.empty()) {
      remove_tree(list);
      return;
    }
    make_folders(list.parent_path());
    write_file(list, text);
  } catch (const Error&) {
    return;
  }
}

void UnfinishedTargets::add_from(const DiagnosedRun& failed) {
  for (const fs::path& path : find_failed_targets(failed)) {
    std::erase_if(targets_, [&](const Target& known) { return known.path == path; });
    targets_.push_back(
        {path, fs::last_write_time(path), was_created_in(failed.run, path) || fs::is_empty(path)});
  }
}

void UnfinishedTargets::clear(const Progress& progress) {
  std::erase_if(targets_, std::not_fn(&Target::is_untouched));
  for (Target& target : targets_) {
    progress(format("make did not finish {}, so it has to make it again", short_path(target.path)));
    if (target.needs_moving) {
      const fs::path aside = free_name_beside(target.path);
      fs::rename(target.path, aside);
      target.moved_to = aside;
    } else {
      date_back(target.path);
      target.written = fs::last_write_time(target.path);
    }
  }
}

void UnfinishedTargets::settle(bool stay_away, const Progress& progress) {
  for (Target& target : targets_) {
    const fs::path aside = std::exchange(target.moved_to, {});
    if (aside.empty() || !has_entry(aside)) {
      continue;
    }
    if (!has_entry(target.path) && !stay_away) {
      fs::rename(aside, target.path);
    } else if (fs::is_empty(aside)) {
      fs::remove(aside);
    } else {
      progress(format("what the failed run had written is kept as {}", short_path(aside)));
    }
  }
  std::erase_if(targets_, std::not_fn(&Target::is_untouched));
}

Strings UnfinishedTargets::skipped() const {
  Strings names;
  for (const Target& target : targets_) {
    if (!target.needs_moving) {
      names.push_back(short_path(target.path));
    }
  }
  return names;
}

}  // namespace underpin
