#pragma once

#include <array>
#include <deque>
#include <functional>
#include <optional>
#include <string_view>

#include "logs/flat_log.h"
#include "logs/mark_maker.h"
#include "logs/steps.h"
#include "logs/subject_reader.h"
#include "model/clue.h"

namespace underpin {

/// Turns a log into clues as it streams by, in linear time and constant memory.
///
/// Its pages pass five stations: they are filled, surveyed, matched, marked and judged. In each
/// round, every station takes the bundle of pages that the one before has just finished. So the
/// stations work side by side, and yet each sees all pages in order.
class LogScanner {
 public:
  /// Gives the next piece of a text, and an empty one at its end. Any thread may call it.
  using Pieces = std::function<std::string_view()>;

  /// The signatures are asked for only once there is much text, or the result is wanted. A command
  /// that prints little and passes does not pay for them.
  explicit LogScanner(std::function<const Signatures&()> signatures)
      : signatures_(std::move(signatures)) {}

  /// For one of many logs.
  explicit LogScanner(const SignatureIndex& index, CommonMargin margin = {})
      : index_(&index), log_(std::move(margin)) {}

  /// Each channel, such as standard output, is cut into lines by itself.
  void feed(int channel, std::string_view bytes);

  /// Feeds a whole text, which it reads while the other stations work.
  void feed_all(const Pieces& pieces);

  LogReading finish() &&;

 private:
  enum Station : std::uint8_t { filling, surveying, matching, marking, judging, station_count };

  /// A page, and what the stations have found on it.
  struct Sheet {
    LogPage page;
    PageSurvey survey;
    std::array<std::vector<OrderedSighting>, Matcher::shares> sightings;
    std::vector<Mark> marks;
  };

  /// Enough to be worth a thread. Its pages are used again, with their memory.
  struct Bundle {
    std::array<Sheet, 4> sheets;
    std::size_t count = 0;

    bool is_full() const { return count == sheets.size(); }
  };

  Bundle& bundle_at(Station station);
  void fill(int channel, std::string_view& bytes);
  void run_round(const std::function<void()>& fill_next = {});
  void judge(Sheet& sheet);
  void pass_landmarks(std::size_t piece);

  std::function<const Signatures&()> signatures_;
  std::unique_ptr<const SignatureIndex> own_index_;
  const SignatureIndex* index_ = nullptr;

  std::array<Bundle, station_count> bundles_;
  std::size_t rounds_ = 0;

  FlatLog log_;
  std::vector<Matcher> matchers_;
  std::unique_ptr<MarkMaker> mark_maker_;
  SubjectReader subjects_;
  LogSteps steps_;
  std::deque<Landmark> landmarks_;
  std::string opening_;
};

}  // namespace underpin
