#include "audit/leftovers.h"

#include "audit/pin_findings.h"
#include "audit/variants.h"
#include "base/url.h"

namespace underpin {
namespace {

/// The first pin that took a value.
struct Owner {
  std::string name;
  std::string url;
  std::size_t order = 0;
};

/// Two pins may well build one package, as protobuf and protobuf_host do.
bool is_named_in(const std::string& name, const std::string& url) {
  const std::string path = lower_case(Url(url).path);
  return std::ranges::any_of(split(name, "_-."), [&](std::string_view word) {
    return word.size() > 2 && contains_text(path, lower_case(word));
  });
}

/// Empty unless `word` is the value in a set().
std::string variable_of(const Word& word) {
  const CmakeCommand* command = command_at(word.place);
  return command != nullptr && command->name == "set" ? std::string(command->arguments[0].text)
                                                      : "";
}

class Leftovers {
 public:
  explicit Leftovers(const Pins& pins) {
    for (const Pin& pin : pins) {
      for (const Word* word : {&pin.url, &pin.hash}) {
        const Owner owner{pin.name, pin.url.text, pin.order};
        Owner& first = owners_.try_emplace(key_of(*word), owner).first->second;
        first = owner.order < first.order ? owner : first;
      }
    }
  }

  void take_from(Pins& variants) {
    const Guard shared = shared_answers(guards_of(variants));
    take_addresses(variants, shared);
    take_hashes(variants, shared);
  }

  Findings findings() const {
    Findings findings;
    for (const auto& [variable, use] : uses_) {
      findings.push_back(
          {.cause = Cause::unresolved_pin,
           .subject = variable,
           .severity = Severity::warning,
           .summary = format("{} is left over from another package in some branches of {}",
                             variable, join_first(use.pins, 4)),
           .evidence = use.places,
           .remedies = {{format(
               "set {} in those branches too, or remove it from the command in those branches",
               variable)}}});
      findings.back().observe(format("in those branches it may still have the value for {}",
                                     join_first(use.owners, 4)));
    }
    return findings;
  }

 private:
  using Key = std::pair<const char*, std::string>;

  struct Use {
    Strings pins;
    Strings owners;
    std::vector<Evidence> places;
  };

  static Key key_of(const Word& word) { return {word.place.text.data(), word.text}; }

  static std::vector<Guard> guards_of(const Pins& pins) {
    std::vector<Guard> guards;
    std::ranges::transform(pins, std::back_inserter(guards), &Pin::guard);
    return guards;
  }

  const Owner& owner_of(const Word& word) const { return owners_.at(key_of(word)); }

  bool is_of_another(const Pin& pin, const Word& word) const {
    const Owner& owner = owner_of(word);
    return is_resolved(word.text) && lower_case(owner.name) != lower_case(pin.name) &&
           !is_named_in(pin.name, owner.url) && !variable_of(word).empty();
  }

  /// An address that all branches take from another pin is shared on purpose.
  void take_addresses(Pins& variants, const Guard& shared) {
    Strings set_anew;
    for (const Pin& pin : variants) {
      if (variants.size() > 1 && owner_of(pin.url).name == pin.name) {
        append_once(set_anew, variable_of(pin.url));
      }
    }
    for (const std::string& variable : set_anew) {
      const auto is_left_over = [&](const Pin& pin) {
        return is_of_another(pin, pin.url) && variable_of(pin.url) == variable;
      };
      Pins left_over;
      std::ranges::copy_if(variants, std::back_inserter(left_over), is_left_over);
      if (!left_over.empty()) {
        note(variable, left_over, &Pin::url, shared);
        std::erase_if(variants, [&](const Pin& pin) {
          return is_left_over(pin) || sole_reference(pin.url.text) == variable;
        });
      }
    }
  }

  void take_hashes(Pins& variants, const Guard& shared) {
    std::map<std::string, Pins> left_over;
    for (Pin& pin : variants) {
      if (is_of_another(pin, pin.hash) && !is_named_in(owner_of(pin.hash).name, pin.url.text) &&
          owner_of(pin.url).name == pin.name) {
        const std::string variable = variable_of(pin.hash);
        left_over[variable].push_back(pin);
        pin.hash = {format("${{{}}}", variable)};
      }
    }
    for (const auto& [variable, pins] : left_over) {
      note(variable, pins, &Pin::hash, shared);
    }
  }

  /// `shared` holds for all variants of the pin, and so does not tell these apart.
  void note(const std::string& variable, const Pins& left_over, Word Pin::* value,
            const Guard& shared) {
    Use& use = uses_[variable];
    const Pin& first = left_over.front();
    Guard guard = shared_answers(guards_of(left_over));
    std::erase_if(guard, [&](const Answer& answer) { return contains(shared, answer); });
    append_once(use.pins, first.name);
    use.places.push_back(evidence_at(first.declared, format("not set for {}", first.name), guard));
    for (const Pin& pin : left_over) {
      append_once(use.owners, owner_of(pin.*value).name);
    }
  }

  std::map<Key, Owner> owners_;
  std::map<std::string, Use> uses_;
};

}  // namespace

Findings take_out_leftovers(Pins& pins) {
  Leftovers leftovers(pins);
  for (Pins& variants : group_variants(std::exchange(pins, {}))) {
    leftovers.take_from(variants);
    std::ranges::move(variants, std::back_inserter(pins));
  }
  return leftovers.findings();
}

}  // namespace underpin
