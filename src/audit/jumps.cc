#include "audit/jumps.h"

#include <ranges>

namespace underpin {

bool Jumps::run_to_end(Target target, const std::function<bool()>& body) {
  const std::size_t open_before = open_;
  landings_.push_back({target, variables_.depth()});
  variables_.enter_branch({});
  const bool reaches_end = body();
  // A body that only fails is passed over, so that the rest of the project is still read.
  const bool has_jumped = open_ > open_before;
  std::vector<Variables::Branch> arrivals = std::move(landings_.back().arrivals);
  landings_.pop_back();
  open_ -= arrivals.size();
  if (Variables::Branch last = variables_.leave_branch(); reaches_end || !has_jumped) {
    arrivals.push_back(std::move(last));
  }
  if (target == Target::scope) {
    std::ranges::for_each(arrivals, &Variables::Branch::drop_local_changes);
  }
  const bool goes_on = !arrivals.empty();
  join(std::move(arrivals), {}, open_before);
  return goes_on;
}

bool Jumps::take(std::string_view command) {
  for (Landing& landing : std::views::reverse(landings_)) {
    const bool ends_loops = landing.target == Target::scope || landing.target == Target::file;
    if (command == (ends_loops                       ? "return"
                    : landing.target == Target::loop ? "break"
                                                     : "continue")) {
      landing.arrivals.push_back(variables_.branch_since(landing.depth));
      ++open_;
      return true;
    }
    if (ends_loops) {
      break;
    }
  }
  return false;
}

void Jumps::join(std::vector<Variables::Branch> branches, const VariableNames& asked,
                 std::size_t open_before) {
  if (open_ > open_before && !branches.empty()) {
    std::vector<Guard> guards;
    std::ranges::transform(branches, std::back_inserter(guards), &Variables::Branch::guard);
    variables_.narrow_path(conditions_.any_of(std::move(guards)));
    if (branches.size() == 1) {
      branches.front().guard.clear();
    }
  }
  variables_.merge(branches, asked);
}

}  // namespace underpin
