#include "diagnose/needs/names.h"

#include "base/pattern.h"
#include "knowledge/embedded.h"

namespace underpin {
namespace {

constexpr std::size_t shortest_bare_stem = 3;
constexpr std::size_t shortest_part_of_a_stem = 5;

std::string without_affixes(std::string_view name) {
  static const Pattern inner(
      R"(^(?:-l|lib)?(.+?)(?:\.(?:h|hpp|hh|hxx|pc|pm|mod|m4|a|so[\d.]*)|[-_]?config(?:\.cmake)?|-dev|-devel)?$)");
  const Strings found = inner.find_all(lower_case(name));
  return found.empty() ? "" : found.front();
}

}  // namespace

std::string stem_of(std::string_view name) {
  std::string stem = without_affixes(name);
  std::erase_if(stem,
                [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '+'; });
  return stem;
}

std::string bare_stem_of(std::string_view name) {
  static const Pattern before_version(R"(^(.{2,}?)(?:[-_.]?\d[\d._-]*[a-z]?)?$)");
  const Strings found = before_version.find_all(without_affixes(name));
  return found.empty() ? "" : stem_of("lib" + found.front());
}

Strings names_of(const Need& need) {
  const fs::path path = need.name;
  return path.has_parent_path() ? Strings{*path.begin(), path.filename()} : Strings{need.name};
}

bool is_everyday_word(const std::string& stem) {
  static const Strings words = embedded_table("everyday-words.toml").texts("words");
  return stem.size() < 2 || contains(words, stem);
}

Words::Words(const Strings& lines) {
  static const Pattern path(R"(^["'(`]*(?:/|\./|\.\./|\w+://))");
  static const Pattern word(R"((-l\w[\w+.-]*[\w+]|[A-Za-z](?:[\w+./-]*[\w+])?))");
  const std::string text = replace_all(join(lines, " "), "::", "/");
  for (const std::string_view piece : words(text)) {
    for (const std::string& whole : path.found_in(piece) ? Strings() : word.find_all(piece)) {
      words_.insert(replace_all(whole, "-NOTFOUND", ""));
      for (const char* separators : {"/", "/_-"}) {
        for (const std::string_view part : split(whole, separators)) {
          stems_.insert(stem_of(part));
          bare_stems_.insert(bare_stem_of(part));
        }
      }
    }
  }
  std::erase_if(stems_, is_everyday_word);
  std::erase_if(bare_stems_, is_everyday_word);
}

Mention Words::mention_of(const Miss& miss, const std::string& package) const {
  const Need& need = miss.need;
  if (words_.contains(miss.variable) ||
      (!is_everyday_word(need.label()) && words_.contains(need.label())) ||
      (need.kind == Need::Kind::pkg_config && !is_everyday_word(need.name) &&
       words_.contains(need.name))) {
    return Mention::exact;
  }
  Mention best = Mention::none;
  for (const std::string& name : names_of(need)) {
    best = std::max(best, mention_of(name));
  }
  const std::string_view owner = split(miss.variable, "_").front();
  for (const std::string& name : {replace_all(package, "python3-", ""), std::string(owner)}) {
    best = std::max(best, std::min(mention_of(name), Mention::similar));
  }
  return best;
}

Mention Words::mention_of(const std::string& name) const {
  const std::string stem = stem_of(name);
  const std::string bare = bare_stem_of(name);
  if (is_everyday_word(stem) || is_everyday_word(bare)) {
    return Mention::none;
  }
  if (stems_.contains(stem) || (bare.size() >= shortest_bare_stem && bare_stems_.contains(bare))) {
    return Mention::by_name;
  }
  const auto is_part = [](const std::string& part, const std::string& whole) {
    return part.size() >= shortest_part_of_a_stem &&
           (whole.starts_with(part) || whole.ends_with(part));
  };
  const bool is_similar =
      stems_.contains(bare_stem_of(split(without_affixes(name), "-_").front())) ||
      std::ranges::any_of(bare_stems_, [&](const std::string& other) {
        return is_part(other, bare) || is_part(bare, other);
      });
  return is_similar ? Mention::similar : Mention::none;
}

}  // namespace underpin
