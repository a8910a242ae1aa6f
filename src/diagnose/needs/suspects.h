#pragma once

#include "diagnose/needs/absence.h"
#include "diagnose/needs/names.h"
#include "logs/complaint.h"

namespace underpin {

/// A miss that may be why the command failed.
struct Suspect {
  Absence absence;
  Mention in_error = Mention::none;
  Mention in_last_probe = Mention::none;

  bool is_near_the_end() const { return absence.miss.steps_before_end <= steps_near_the_end; }
  bool is_named() const {
    return in_error >= Mention::by_name || (in_error == Mention::similar && is_near_the_end());
  }
};

using Suspects = std::vector<Suspect>;

/// The misses that the complaint names, and with `may_guess` those that came shortly before it.
/// The likeliest is first, and each package is there once.
Suspects find_suspects(const Failure& failure, const Complaint& complaint, bool may_guess);

/// Whether a line offers the two as a choice, as in "nasm/yasm not found" or "needs A or B".
bool are_alternatives(const Suspect& one, const Suspect& other, const Complaint& complaint);

}  // namespace underpin
