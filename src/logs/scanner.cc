#include "logs/scanner.h"

#include "system/parallel.h"

namespace underpin {

void LogScanner::feed(int channel, std::string_view bytes) {
  while (!bytes.empty()) {
    fill(channel, bytes);
    if (bundle_at(filling).is_full()) {
      run_round();
    }
  }
}

void LogScanner::feed_all(const Pieces& pieces) {
  std::string_view bytes;
  bool has_ended = false;
  const auto fill_next = [&] {
    while (!has_ended && !bundle_at(filling).is_full()) {
      bytes = bytes.empty() ? pieces() : bytes;
      has_ended = bytes.empty();
      fill(0, bytes);
    }
  };
  fill_next();
  while (bundle_at(filling).is_full()) {
    run_round(fill_next);
  }
}

LogReading LogScanner::finish() && {
  Bundle& last_bundle = bundle_at(filling);
  LogPage& last = last_bundle.sheets.at(last_bundle.count++).page;
  log_.close(last);
  for (int station = filling; station < judging; ++station) {
    run_round();
  }
  LogReading reading = std::move(steps_).finish(last);
  if (const std::optional<std::size_t> line = log_.undecodable_line()) {
    reading.undecodable_line = {*line, ""};
  }
  reading.opening = std::move(opening_);
  reading.ending = last.text.substr(back_from(last.text.size(), LogPage::overlap));
  return reading;
}

LogScanner::Bundle& LogScanner::bundle_at(Station station) {
  return bundles_.at((rounds_ + station_count - station) % station_count);
}

/// Takes as much of `bytes` as fits.
void LogScanner::fill(int channel, std::string_view& bytes) {
  Bundle& bundle = bundle_at(filling);
  while (!bytes.empty() && !bundle.is_full()) {
    const std::string_view piece = bytes.substr(0, FlatLog::longest_piece);
    bytes.remove_prefix(piece.size());
    log_.append(channel, piece);
    if (log_.has_full_page()) {
      log_.turn_page(bundle.sheets.at(bundle.count++).page);
    }
  }
}

/// Moves each bundle on to the next station, and does the work there.
void LogScanner::run_round(const std::function<void()>& fill_next) {
  if (index_ == nullptr) {
    own_index_ = std::make_unique<const SignatureIndex>(signatures_());
    index_ = own_index_.get();
  }
  if (rounds_++ == 0) {
    for (std::size_t share = 0; share < Matcher::shares; ++share) {
      matchers_.emplace_back(*index_, share);
    }
    mark_maker_ = std::make_unique<MarkMaker>(*index_);
  }
  bundle_at(filling).count = 0;

  std::vector<std::function<void()>> jobs;
  const auto add_job = [&](Station station, auto work) {
    Bundle& bundle = bundle_at(station);
    if (bundle.count > 0) {
      jobs.emplace_back(
          [&bundle, work] { std::for_each_n(bundle.sheets.begin(), bundle.count, work); });
    }
  };
  if (fill_next) {
    jobs.push_back(fill_next);
  }
  add_job(marking, [this](Sheet& sheet) {
    sheet.marks = mark_maker_->settle(sheet.page, sheet.survey, std::exchange(sheet.sightings, {}));
    sheet.survey.hits = std::vector<Prefilter::Hit>();
  });
  add_job(judging, [this](Sheet& sheet) { judge(sheet); });
  for (std::size_t share = 0; share < Matcher::shares; ++share) {
    add_job(matching, [this, share](Sheet& sheet) {
      sheet.sightings.at(share) = matchers_[share].find(sheet.page, sheet.survey);
    });
  }
  // Surveys need no order. As small jobs at the end, they keep all threads busy until it.
  Bundle& filled = bundle_at(surveying);
  for (Sheet& sheet : std::span(filled.sheets).first(filled.count)) {
    jobs.emplace_back([this, &sheet] { sheet.survey = index_->survey(sheet.page); });
  }
  side_by_side(jobs);
}

void LogScanner::judge(Sheet& sheet) {
  const LogPage& page = sheet.page;
  subjects_.turn_to(page, sheet.survey);
  if (opening_.empty()) {
    opening_ = page.text;
  }
  landmarks_.insert(landmarks_.end(), page.landmarks.begin(), page.landmarks.end());
  for (Mark& mark : std::exchange(sheet.marks, {})) {
    mark.subjects = &subjects_;
    pass_landmarks(mark.place.piece);
    steps_.see(mark, page);
  }
  if (!landmarks_.empty()) {
    pass_landmarks(page.place_of(page.settled_end()).piece);
  }
}

void LogScanner::pass_landmarks(std::size_t piece) {
  for (; !landmarks_.empty() && landmarks_.front().place.piece <= piece; landmarks_.pop_front()) {
    steps_.see(landmarks_.front());
  }
}

}  // namespace underpin
