#include "why/near_match.h"

#include "elf/demangle.h"

namespace underpin {
namespace {

/// Real libraries stay far below this. A corrupt one may have many names that demangle to
/// megabytes.
constexpr std::size_t most_bytes_demangled = 20'000'000;

/// The spellings of a symbol that other symbols are compared with.
class Likeness {
 public:
  explicit Likeness(const UndefinedSymbol& wanted)
      : wanted_(wanted),
        plain_(demangle(wanted.name)),
        name_(qualified_name(plain_)),
        leaf_(is_cxx() ? mangled_leaf(wanted.name)
                       : format("_Z{}{}", wanted.name.size(), wanted.name)) {
    // "call" is the leaf of thousands of torch's operators, and its class tells them apart.
    if (const std::vector<std::string_view> parts = split(name_, ":"); parts.size() > 3) {
      scope_ = parts[parts.size() - 3];
    }
  }

  std::optional<NearMatch::Difference> difference(const Export& other) {
    using Difference = NearMatch::Difference;
    if (other.name == wanted_.name) {
      const bool is_other = other.version != nullptr && other.version->name != wanted_.version;
      return is_other ? std::optional(Difference::version) : std::nullopt;
    }
    if (is_cxx() ? other.name == name_ : other.name.starts_with(leaf_)) {
      return Difference::linkage;
    }
    if (!is_cxx() || !contains_text(other.name, leaf_) || !contains_text(other.name, scope_) ||
        bytes_demangled_ > most_bytes_demangled) {
      return std::nullopt;
    }
    const std::string plain = demangle(other.name);
    bytes_demangled_ += plain.size();
    if (plain != plain_ && without_string_abi(plain) == without_string_abi(plain_)) {
      return Difference::string_abi;
    }
    const bool are_functions = contains(plain, '(') && contains(plain_, '(');
    return are_functions && plain != plain_ && qualified_name(plain) == name_
               ? std::optional(Difference::signature)
               : std::nullopt;
  }

 private:
  bool is_cxx() const { return plain_ != wanted_.name; }

  const UndefinedSymbol& wanted_;
  std::string plain_;
  std::string name_;
  std::string leaf_;
  std::string scope_;
  std::size_t bytes_demangled_ = 0;
};

std::ptrdiff_t shared_length(std::string_view one, std::string_view other) {
  return std::ranges::mismatch(one, other).in1 - one.begin();
}

}  // namespace

std::optional<NearMatch> find_near_match(const Process& process, ObjectId user,
                                         const UndefinedSymbol& wanted) {
  Likeness likeness(wanted);
  const auto rank = [&](NearMatch::Difference difference, std::string_view symbol) {
    return std::pair(difference, -shared_length(symbol, wanted.name));
  };
  std::optional<NearMatch> best;
  for (ObjectId id = 0; id < process.objects.size(); ++id) {
    process.file(id).symbols().for_each_export([&](const Export& other) {
      const auto difference = id == user ? std::nullopt : likeness.difference(other);
      if (difference &&
          (!best || rank(*difference, other.name) < rank(best->difference, best->symbol))) {
        best = {*difference, id, std::string(other.name),
                std::string(other.version != nullptr ? other.version->name : "")};
      }
    });
    process.file(id).release_pages();
  }
  return best;
}

}  // namespace underpin
