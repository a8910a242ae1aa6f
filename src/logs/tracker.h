#pragma once

#include <vector>

#include "logs/flat_log.h"
#include "logs/matcher.h"
#include "model/clue.h"

namespace underpin {

/// Follows the marks of a log in order, and works out what became of each clue.
///
/// Good runs print alarming lines too: failed probes, optional plug-ins, retried downloads. What
/// tells them from a cause is what comes next. A clue is open until a follow-on error confirms it,
/// or a milestone or a failure that has nothing to do with it shows that the work went on.
class Tracker {
 public:
  /// Further ones are only counted, which bounds the memory.
  static constexpr std::size_t most_subjects_per_signature = 4;

  void see(Mark mark, const FlatLog& log);
  LogReading finish(const FlatLog& log) &&;

 private:
  enum class State { open, confirmed, passed_by, survived };

  struct Tracked {
    const Signature* signature;
    Clue clue;
    Signature::Kind kind;
    State state = State::open;
    std::size_t step = 0;  ///< of its latest repeat
    bool is_before_success = false;
  };

  void see_cause(Mark mark, const FlatLog& log);
  bool make_room(const Tracked& fresh);
  void confirm(const Mark& mark, const FlatLog& log);
  void overtake(const Mark& mark, const FlatLog& log);
  void waive_step();
  void pass_milestone();
  void note_failure();
  Clue::Standing standing_of(const Tracked& tracked, std::size_t last_step) const;

  std::vector<Tracked> tracked_;
  LogReading reading_;
  std::vector<LogLine> failures_;
  std::vector<LogLine> suspects_;
  std::vector<LogLine> follow_ons_;
  std::size_t episode_ = 0;
  std::optional<std::size_t> follow_on_step_;
  bool is_chained_ = false;   ///< the next exception was raised while the last was handled
  bool has_stopped_ = false;  ///< a follow-on error has come, and no success since
  bool has_succeeded_ = false;
};

}  // namespace underpin
