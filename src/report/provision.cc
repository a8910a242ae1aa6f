#include "report/provision.h"

namespace underpin {
namespace {

constexpr std::size_t most_entries_shown = 6;
constexpr std::size_t most_namesakes_named = 3;

/// " (a, b)" of the parts that are not empty.
std::string aside(Strings parts) {
  std::erase(parts, "");
  return parts.empty() ? "" : format(" ({})", join(parts, ", "));
}

void print_detail(const Console& console, const std::string& text, Style style) {
  if (!text.empty()) {
    console.line({"      ", {text, style}});
  }
}

void print_entry(const Console& console, const Upstream& upstream) {
  console.line({"  ", upstream.project, releases_phrase(upstream),
                aside({upstream.mpi_abi.empty() ? "" : upstream.mpi_abi + " ABI",
                       upstream.inferred ? "inferred from how such releases were named" : ""})});
}

void print_entry(const Console& console, const LocalCopy& copy) {
  console.line({"  ", short_path(copy.path).native(),
                aside({copy.version, copy.place, copy.is_in_use ? "in use" : ""})});
  print_detail(console, copy.objection.empty() ? "" : "cannot be used: it " + copy.objection,
               Style::warning);
  print_detail(console, copy.command, Style::bold);
}

void print_entry(const Console& console, const Listing& listing) {
  console.line(
      {"  ", listing.name, listing.version.empty() ? "" : " ", listing.version, " from ",
       listing.source,
       listing.file.empty() ? " (its file list was not read)" : format(" has {}", listing.file)});
  print_detail(console, listing.remark, Style::plain);
  if (listing.ground != Ground::name_only) {
    print_detail(console, listing.install_command, Style::bold);
  }
}

template <typename Entry>
void print_section(const Console& console, std::string_view heading,
                   const std::vector<Entry>& entries, bool all) {
  console.line({{heading, Style::success}, entries.empty() ? ": none found" : ":"});
  const std::size_t shown = all ? entries.size() : std::min(entries.size(), most_entries_shown);
  for (std::size_t index = 0; index < shown; ++index) {
    print_entry(console, entries[index]);
  }
  if (shown < entries.size()) {
    console.line(
        {{format("  and {} more, which --all lists", entries.size() - shown), Style::faint}});
  }
}

Json upstream_json(const OfKind<Upstream>& upstream) {
  return Json::object({{"project", upstream.project},
                       {"first", upstream.first},
                       {"last", upstream.last},
                       {"abi", upstream.mpi_abi},
                       {"inferred", upstream.inferred},
                       {"kind", upstream.kind}});
}

Json local_copy_json(const OfKind<LocalCopy>& copy) {
  return Json::object({{"path", copy.path.native()},
                       {"version", copy.version},
                       {"place", copy.place},
                       {"in_use", copy.is_in_use},
                       {"objection", copy.objection},
                       {"command", copy.command},
                       {"kind", copy.kind}});
}

Json listing_json(const OfKind<Listing>& listing) {
  return Json::object({{"name", listing.name},
                       {"version", listing.version},
                       {"source", listing.source},
                       {"file", listing.file.native()},
                       {"evidence", ground_names.of(listing.ground)},
                       {"command", listing.install_command},
                       {"needs_root", listing.needs_root()},
                       {"remark", listing.remark},
                       {"kind", listing.kind}});
}

}  // namespace

void print_provision(const Console& console, const ProvidesAnswer& answer, bool all) {
  if (!answer.upstream.empty()) {
    print_section(console, "upstream", answer.upstream, all);
  }
  print_section(console, "on this machine", answer.copies, all);
  print_section(console, "packages", answer.packages, all);
  if (all && !answer.namesakes.empty()) {
    print_section(console, "packages with an unrelated file of the same name", answer.namesakes,
                  all);
  } else if (answer.packages.empty() && !answer.namesakes.empty()) {
    Strings names;
    std::ranges::transform(answer.namesakes, std::back_inserter(names), &Listing::name);
    console.line({{"note", Style::note},
                  ": a file of that name is in ",
                  join_first(names, most_namesakes_named),
                  ", but may be unrelated; --all lists these packages"});
  }
  for (const std::string& note : answer.notes) {
    console.line({{"note", Style::note}, ": ", note});
  }
}

std::vector<Json::Member> provision_json(const ProvidesAnswer& answer) {
  return {{"name", answer.name},
          {"upstream", Json::array(answer.upstream, upstream_json)},
          {"copies", Json::array(answer.copies, local_copy_json)},
          {"packages", Json::array(answer.packages, listing_json)},
          {"namesakes", Json::array(answer.namesakes, listing_json)},
          {"notes", Json::array(answer.notes, std::identity())}};
}

}  // namespace underpin
