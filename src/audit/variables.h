#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "audit/guard.h"
#include "audit/project_files.h"

namespace underpin {

/// An element of a CMake list. What is not known of it stays in the text as ${NAME}.
struct Word {
  std::string text;
  Place place = {};  ///< the argument that spelt it, or put it together
  /// Where the rest was spelt, if that argument is of the form ALGORITHM=${HASH}.
  Place assigned = {};

  bool operator==(const Word& other) const {
    return place == other.place && assigned == other.assigned && text == other.text;
  }
};

using Words = std::vector<Word>;
using VariableNames = std::vector<std::string_view>;
using Arguments = std::span<const CmakeArgument>;

inline bool is_resolved(std::string_view text) {
  return !contains_text(text, "${") && !contains_text(text, "$ENV{");
}

/// The steps that it takes to copy or read a word. A long one counts as several.
inline std::size_t weight_of(std::string_view word) {
  constexpr std::size_t usual_word = 64;
  return 1 + word.size() / usual_word;
}

std::string text_of_list(std::span<const Word> list, std::string_view separator = ";");

/// NAME, if `text` is ${NAME} and no more.
std::optional<std::string_view> sole_reference(std::string_view text);

/// A list, and the branches in which it is the value.
struct Choice {
  Guard guard = {};
  Words words = {};
  bool is_set = true;
};

using Choices = std::vector<Choice>;

struct Variable {
  Choices choices;
  /// Given by the caller of a function, so that no option of the user changes it.
  bool is_argument = false;
  std::size_t serial = 0;  ///< differs after each assignment
};

/// CMake's variables in all branches at once.
class Variables {
 public:
  /// A look-up goes through many layers. So each name is stored once, and known by its address.
  using Name = const std::string*;
  using Layer = std::unordered_map<Name, std::shared_ptr<const Variable>>;

  /// What one branch has assigned.
  struct Branch {
    Guard guard;
    Layer changes;

    /// Keeps only what is set with PARENT_SCOPE.
    void drop_local_changes();
  };

  Variables() : frames_(1) {}
  Variables(const Variables&) = delete;
  Variables& operator=(const Variables&) = delete;

  /// The answers that lead to the current command.
  const Guard& path() const { return path_; }

  /// Null if no branch has set it.
  std::shared_ptr<const Variable> find(std::string_view name) const;

  void set(std::string_view name, Choices choices, bool is_argument = false);
  void set_in_parent(std::string_view name, Choices choices);
  void set_in_cache(std::string_view name, Choices choices, bool force);
  /// It has a value that cannot be known.
  void forget(std::string_view name);

  /// Each list that `arguments` can stand for on the current path. Never empty.
  Choices expand(Arguments arguments, const ProjectFile& file) const;

  void enter_scope();
  void leave_scope();

  void enter_branch(const Guard& guard);
  Branch leave_branch();
  /// The rest of the current branch runs only where `guard` holds.
  void narrow_path(const Guard& guard);
  /// Whether the current command is inside an if() that may go either way.
  bool is_in_branch() const;

  /// The number of open scopes and branches.
  std::size_t depth() const { return frames_.size(); }
  /// The branches that were entered since depth() had that value, as one. They stay open.
  Branch branch_since(std::size_t depth) const;

  /// Joins branches of which exactly one is taken. `asked` are the variables that decide which.
  void merge(const std::vector<Branch>& branches, const VariableNames& asked);

  /// Roughly the number of words that were copied since the last call.
  std::size_t take_effort() { return std::exchange(effort_, 0); }

 private:
  struct Frame {
    Layer layer;
    bool is_scope = true;
    std::size_t outer_path_length = 0;
    bool has_guard = false;
  };

  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };

  /// Null if no variable has ever had that name.
  Name known_name(std::string_view text) const;
  Name stored_name(std::string_view text);

  std::shared_ptr<const Variable> look_up(Name name) const;
  void assign(Name name, Choices choices, bool is_argument = false);

  Choices value_of(std::string_view name) const;
  Choices take_reference(std::string_view& text, int depth) const;
  Choices substitute(std::string_view& text, bool is_name, int depth) const;
  Choices expand(const CmakeArgument& argument, const ProjectFile& file) const;

  std::unordered_set<std::string, TextHash, std::equal_to<>> names_;
  std::vector<Frame> frames_;
  Layer cache_;
  Guard path_;
  std::size_t assignments_ = 0;
  mutable std::size_t effort_ = 0;
};

}  // namespace underpin
