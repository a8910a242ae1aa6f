#include "report/verdicts.h"

#include <utility>

#include "base/escape.h"
#include "report/findings.h"
#include "why/gpu_fit.h"

namespace underpin {
namespace {

/// A longer tree is cut down to its troubles.
constexpr std::size_t most_quiet_lines = 30;
constexpr std::size_t deepest_indent = 40;

using Libraries = std::vector<ListedLibrary>;

bool is_from_system(const ListedLibrary& library) {
  return library.via == Rule::cache || library.via == Rule::default_folder ||
         library.via == Rule::interpreter;
}

/// The libraries that `matters` accepts, and those that lead to them.
std::vector<bool> with_ancestors(const Libraries& libraries,
                                 const std::function<bool(const ListedLibrary&)>& matters) {
  std::vector<bool> shown(libraries.size());
  for (std::size_t index = libraries.size(); index-- > 0;) {
    shown[index] = shown[index] || matters(libraries[index]);
    if (shown[index] && libraries[index].needed_by) {
      shown[*libraries[index].needed_by] = true;
    }
  }
  return shown;
}

std::vector<bool> choose_libraries(const Libraries& libraries, bool all) {
  const auto stands_out = [](const ListedLibrary& library) {
    return !library.trouble.empty() || !library.device_code.empty() || !library.gfx_targets.empty();
  };
  std::vector<bool> shown = with_ancestors(libraries, [&](const ListedLibrary& library) {
    return all || stands_out(library) || !is_from_system(library);
  });
  const bool is_short = std::cmp_less_equal(std::ranges::count(shown, true), most_quiet_lines);
  return all || is_short ? shown : with_ancestors(libraries, stands_out);
}

void print_library(const Console& console, const std::string& indent,
                   const ListedLibrary& library) {
  const std::string code = describe_device_code(library.device_code);
  const bool is_searched = library.path && library.via != Rule::path;
  console.line({{indent, Style::faint},
                is_searched ? library.name + " => " : "",
                library.path.value_or(library.name),
                {is_searched ? format(" [{}]", rule_names.of(library.via)) : "", Style::faint},
                code.empty() ? "" : format(" ({})", code),
                library.gfx_targets.empty() ? "" : format(" ({})", join(library.gfx_targets, ", ")),
                {library.trouble.empty() ? "" : "  " + library.trouble, Style::error}});
}

void print_tree(const Console& console, const Libraries& libraries,
                const std::vector<bool>& shown) {
  std::vector<std::vector<std::size_t>> children(libraries.size() + 1);
  for (std::size_t index = libraries.size(); index-- > 0;) {
    if (shown[index]) {
      children[libraries[index].needed_by.value_or(libraries.size())].push_back(index);
    }
  }
  // Each list of children is a stack, and so is the way down to the current one.
  for (std::vector<std::size_t> way = {libraries.size()}; !way.empty();) {
    if (children[way.back()].empty()) {
      way.pop_back();
      continue;
    }
    const std::size_t index = children[way.back()].back();
    children[way.back()].pop_back();
    std::string indent;
    for (std::size_t depth = 0; depth + 1 < std::min(way.size(), deepest_indent); ++depth) {
      indent += children[way[depth]].empty() ? "    " : "│   ";
    }
    print_library(console, indent + (children[way.back()].empty() ? "└── " : "├── "),
                  libraries[index]);
    way.push_back(index);
  }
}

void print_headline(const Console& console, const TargetVerdict& verdict, const std::string& rest) {
  std::string text = verdict.host.empty() ? "" : " in " + verdict.host;
  if (!verdict.opened_first.empty()) {
    Strings names;
    for (const std::string& path : verdict.opened_first) {
      names.push_back(fs::path(path).filename());
    }
    text += " after " + join_first(names, 3);
  }
  console.line({{verdict.module.empty() ? verdict.path : "import " + verdict.module, Style::bold},
                ": ",
                verdict.loads ? Span("loads", Style::success) : Span("does not load", Style::error),
                text,
                {rest, Style::faint}});
}

void print_collection(const Console& console, const TargetVerdict& verdict, bool all) {
  const auto failing = std::ranges::count(verdict.files, false, &TargetVerdict::loads);
  std::string tally = counted(verdict.files.size(), "file") + " checked";
  tally += failing == 0 ? "" : format(", {} failing", failing);
  tally += verdict.skipped.empty() ? "" : format(", {} skipped", verdict.skipped.size());
  print_headline(console, verdict, format(" ({})", tally));
  if (verdict.kind == TargetVerdict::Kind::folder && verdict.files.empty() &&
      verdict.skipped.empty()) {
    print_remedy(
        console,
        {"it contains no programs or libraries; if it is a project, check what its build needs",
         shell_join({"underpin", "doctor", "--for", verdict.path})});
  }
  if (all) {
    std::ranges::for_each(verdict.files, [&](auto& file) { print_headline(console, file, ""); });
    std::ranges::for_each(verdict.skipped, [&](auto& why) { console.line({"skipped ", why}); });
  }
}

void add_device_code(std::vector<Json::Member>& members, const DeviceCodes& code,
                     const Strings& gfx_targets) {
  std::vector<Json> sass;
  std::vector<Json> ptx;
  for (const DeviceCode& one : code) {
    (one.form == DeviceCode::Form::sass ? sass : ptx).emplace_back(one.name());
  }
  if (!code.empty()) {
    members.emplace_back("cuda",
                         Json::object({{"sass", Json::array(sass)}, {"ptx", Json::array(ptx)}}));
  }
  if (!gfx_targets.empty()) {
    members.emplace_back("gfx", Json::array(gfx_targets, std::identity()));
  }
}

Json library_json(const ListedLibrary& library, const Libraries& all) {
  std::vector<Json::Member> members = {
      {"name", library.name},
      {"path", library.path},
      {"via", library.path ? Json(rule_names.of(library.via)) : Json()},
      {"needed_by", library.needed_by ? Json(all[*library.needed_by].name) : Json()}};
  add_device_code(members, library.device_code, library.gfx_targets);
  return Json::object(members);
}

bool is_collection(const TargetVerdict& verdict) {
  return verdict.kind == TargetVerdict::Kind::folder || verdict.kind == TargetVerdict::Kind::wheel;
}

}  // namespace

void print_verdict(const Console& console, const TargetVerdict& verdict, bool all) {
  if (is_collection(verdict)) {
    print_collection(console, verdict, all);
    return;
  }
  const std::vector<bool> shown = choose_libraries(verdict.libraries, all);
  const auto hidden = std::ranges::count(shown, false);
  const std::string counted_libraries =
      format("{} {}", hidden, hidden == 1 ? "library" : "libraries");
  print_headline(console, verdict,
                 hidden == 0 ? ""
                             : format(" ({} without problems hidden; --all shows {})",
                                      counted_libraries, hidden == 1 ? "it" : "them"));
  if (!verdict.device_code.empty()) {
    console.line({"CUDA: ", describe_device_code(verdict.device_code)});
  }
  if (!verdict.gfx_targets.empty()) {
    console.line({"ROCm: ", join(verdict.gfx_targets, ", ")});
  }
  print_tree(console, verdict.libraries, shown);
}

Json verdict_json(const TargetVerdict& verdict) {
  const auto convert = [&](const ListedLibrary& one) {
    return library_json(one, verdict.libraries);
  };
  std::vector<Json::Member> members = {
      {"path", verdict.path},
      {"kind", target_kinds.of(verdict.kind)},
      {"loads", verdict.loads},
      {"host", text_or_null(verdict.host)},
      {"opened_first", Json::array(verdict.opened_first, std::identity())},
      {"libraries", Json::array(verdict.libraries, convert)}};
  add_device_code(members, verdict.device_code, verdict.gfx_targets);
  if (!verdict.module.empty()) {
    members.emplace_back("module", verdict.module);
  }
  if (is_collection(verdict)) {
    members.emplace_back("files", Json::array(verdict.files, verdict_json));
    members.emplace_back("skipped", Json::array(verdict.skipped, std::identity()));
  }
  return Json::object(members);
}

}  // namespace underpin
