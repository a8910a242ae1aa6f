#include "cluster/node_set.h"

#include <cctype>
#include <map>
#include <set>

#include "base/error.h"

namespace underpin {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::size_t longest_node_name = 253;
constexpr std::size_t longest_node_number = 18;

Error bad_node_set(std::string_view part, std::string_view problem) {
  constexpr std::size_t most_shown = 80;
  return Error(format("`{}` {}; write nodes as gpu[001-126,130],login1", part.substr(0, most_shown),
                      problem));
}

void require_room(std::uint64_t count) {
  if (count > most_nodes) {
    throw Error(format("the node set has more than {} nodes", most_nodes));
  }
}

std::string padded_number(std::uint64_t number, std::size_t width) {
  return format("{:0{}}", number, width);
}

/// For what stands between brackets. The first number of a range gives its width.
Strings expand_ranges(std::string_view ranges) {
  Strings numbers;
  for (const std::string_view range : split(ranges, ",")) {
    const auto ends = split(trim(range), "-");
    const auto first = parse_number(ends.front());
    const auto last = parse_number(ends.back());
    if (ends.size() > 2 || !first || !last || *last < *first ||
        std::max(ends.front().size(), ends.back().size()) > longest_node_number) {
      throw bad_node_set(range, "is not an increasing range of numbers");
    }
    require_room(numbers.size() + (*last - *first) + 1);
    for (std::uint64_t number = *first; number <= *last; ++number) {
      numbers.push_back(padded_number(number, ends.front().size()));
    }
  }
  return numbers;
}

Strings expand_term(std::string_view term) {
  Strings names = {""};
  for (std::string_view rest = term; !rest.empty();) {
    const bool is_range = rest.starts_with('[');
    const std::size_t end = rest.find(is_range ? ']' : '[');
    if (is_range && end == std::string_view::npos) {
      throw bad_node_set(term, "has no closing ]");
    }
    const Strings parts = is_range ? expand_ranges(rest.substr(1, end - 1))
                                   : Strings{std::string(rest.substr(0, end))};
    rest.remove_prefix(std::min(is_range ? end + 1 : end, rest.size()));
    require_room(names.size() * parts.size());
    Strings longer;
    for (const std::string& name : names) {
      for (const std::string& part : parts) {
        longer.push_back(name + part);
        if (!is_node_name(longer.back())) {
          throw bad_node_set(term, "is not the name of a node");
        }
      }
    }
    names = std::move(longer);
  }
  return names;
}

/// `numbers` are sorted by length, then by value.
std::string fold_ranges(const std::set<std::pair<std::size_t, std::uint64_t>>& numbers) {
  Strings ranges;
  for (auto at = numbers.begin(); at != numbers.end();) {
    const auto [width, first] = *at;
    std::uint64_t last = first;
    while (++at != numbers.end() && at->second == last + 1 &&
           at->first == padded_number(at->second, width).size()) {
      ++last;
    }
    ranges.push_back(padded_number(first, width) +
                     (last == first ? "" : "-" + padded_number(last, width)));
  }
  return numbers.size() == 1 ? ranges.front() : format("[{}]", join(ranges, ","));
}

}  // namespace

bool is_node_name(std::string_view name) {
  const auto is_plain = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  return !name.empty() && name.size() <= longest_node_name &&
         is_plain(static_cast<unsigned char>(name.front())) &&
         std::ranges::all_of(name, [&](unsigned char letter) {
           return is_plain(letter) || letter == '.' || letter == '_' || letter == '-';
         });
}

Strings expand_nodes(std::string_view set) {
  Strings names;
  std::size_t start = 0;
  bool is_in_range = false;
  for (std::size_t at = 0; at <= set.size(); ++at) {
    if (at == set.size() || (!is_in_range && contains(std::string_view(", \t\r\n"), set[at]))) {
      if (at > start) {
        std::ranges::move(expand_term(set.substr(start, at - start)), std::back_inserter(names));
        require_room(names.size());
      }
      start = at + 1;
    } else if (set[at] == '[' || set[at] == ']') {
      is_in_range = set[at] == '[';
    }
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

std::string fold_nodes(const Strings& names) {
  // By what stands before and after the number.
  std::map<std::pair<std::string, std::string>, std::set<std::pair<std::size_t, std::uint64_t>>>
      families;
  std::set<std::string> plain;
  for (const std::string& name : names) {
    const std::size_t end = name.find_last_of(decimal_digits) + 1;
    const std::size_t start = end == 0 ? 0 : name.find_last_not_of(decimal_digits, end - 1) + 1;
    const auto number = parse_number(std::string_view(name).substr(start, end - start));
    if (number && end - start <= longest_node_number) {
      families[{name.substr(0, start), name.substr(end)}].emplace(end - start, *number);
    } else {
      plain.insert(name);
    }
  }
  Strings terms;
  for (const auto& [around, numbers] : families) {
    terms.push_back(around.first + fold_ranges(numbers) + around.second);
  }
  terms.insert(terms.end(), plain.begin(), plain.end());
  return join(terms, ",");
}

}  // namespace underpin
