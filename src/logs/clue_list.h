#pragma once

#include <vector>

#include "logs/mark.h"
#include "model/clue.h"

namespace underpin {

/// Distances in rows: of lines that belong together, of one that a failure still refers to, and of
/// a last word from the end of the output.
constexpr std::size_t adjacent_rows = 4;
constexpr std::size_t rows_in_mind = 40;
constexpr std::size_t last_rows = 8;

/// What the line makes of its signature's kind: one that calls itself a warning is no failure.
Signature::Kind kind_of(const Mark& mark);

/// The clues of one command, and what became of each.
///
/// Good runs print alarming lines too: failed probes, optional plug-ins, retried downloads. What
/// tells them from a cause is what comes next. A clue is open until a follow-on error confirms it,
/// or a milestone, a calm or a failure that has nothing to do with it shows that the work went on.
class ClueList {
 public:
  /// Further ones are only counted, which bounds the memory.
  static constexpr std::size_t most_subjects_per_signature = 4;

  struct Arrival {
    std::size_t row = 0;
    bool is_confirmed = false;
    bool ends_traceback = false;
  };

  explicit ClueList(std::size_t first_episode = 0) : episode_(first_episode) {}

  void add(const Mark& mark, const Arrival& arrival, const LogPage& page);

  /// The mark says that the work has stopped.
  void confirm(const Mark& mark, std::size_t row, const LogPage& page);

  /// The mark is a new failure. It `is_chained` if it arose while the last was handled.
  void overtake(const Mark& mark, std::size_t row, bool is_chained, const LogPage& page);

  /// Many rows had no error. What ends them `is_own_failure` if it is more than a wrapper's report.
  void pass_calm(bool is_own_failure);
  void pass_milestone();
  void pass_success();

  /// All that is still open came from a test or an edge, whose outcome it shares.
  void end_part(bool has_failed);

  /// The latest part of the work was allowed to fail, or all of it was.
  void waive_episode();
  void waive_all();

  /// Like waive_episode(), until revive_ignored().
  void ignore_episode();
  void revive_ignored();

  /// The output ends before `row`.
  std::vector<Clue> finish(std::size_t row, bool has_succeeded) &&;

 private:
  enum class State { open, confirmed, passed_by, ignored, survived };

  struct Tracked {
    const Signature* signature;
    Clue clue;
    Signature::Kind kind;
    State state = State::open;
    std::size_t row = 0;  ///< of its latest repeat
    bool ends_traceback = false;
    bool is_before_success = false;
    bool is_before_calm = false;
  };

  bool make_room(const Tracked& fresh);
  void end_episode_as(State state);
  static Clue::Standing standing_of(const Tracked& tracked, std::size_t end_row,
                                    bool has_succeeded);

  std::vector<Tracked> tracked_;
  std::size_t episode_;
};

}  // namespace underpin
