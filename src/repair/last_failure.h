#pragma once

#include <string>

#include "diagnose/diagnose.h"

namespace underpin {

/// The latest failure under `underpin run`, which `fix --last` starts from.
struct LastFailure {
  fs::path folder;
  Strings command;
  Relayed run;
  std::string output;
  Misses misses = {};

  /// An Error if there is none, or if it was in another folder than the current one.
  static LastFailure load(const Environment& environment);
  void save(const Environment& environment) const;
};

/// A command's output in bounded memory: of a long one, the start and the end.
class OutputKeeper {
 public:
  static constexpr std::size_t bytes_per_end = 8'000'000;

  void add(std::string_view bytes);

  /// The lines that `findings` quote take the place of what was left out.
  std::string text(const Findings& findings) const;

 private:
  std::string start_;
  std::string end_;
  bool has_gap_ = false;
};

}  // namespace underpin
