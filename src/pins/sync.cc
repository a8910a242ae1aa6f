#include "pins/sync.h"

#include "pins/builder.h"
#include "pins/fetch.h"
#include "system/signals.h"

namespace underpin {
namespace {

constexpr std::size_t most_libraries_named = 8;

Finding library_not_installed(const SyncedPin& pin, const std::string& library) {
  Finding finding{Cause::missing_link_library, link_name_of(library), Severity::error,
                  format("{} has installed no library `{}`", pin.recipe.title(), library)};
  Strings installed;
  for (const char* pattern : {"lib*/lib*.so", "lib*/lib*.a"}) {
    for (const fs::path& file : glob_under(pin.prefix, pattern)) {
      installed.push_back(file.filename());
    }
  }
  finding.observe(
      format("{} has {}", pin.prefix,
             installed.empty() ? "no libraries" : join_first(installed, most_libraries_named)));
  finding.remedies.push_back({"correct `libraries`, or add the option that builds this one"});
  return finding;
}

/// A shared library is taken before a static one, as the linker would.
fs::path find_library(const SyncedPin& pin, const std::string& library) {
  const Strings names = link_name_of(library) == library
                            ? Need{Need::Kind::link_library, library}.file_names()
                            : Strings{library};
  for (const std::string& name : names) {
    for (const char* folder : {"lib", "lib64"}) {
      if (is_file(pin.prefix / folder / name)) {
        return pin.prefix / folder / name;
      }
    }
  }
  throw PinFailure({library_not_installed(pin, library)});
}

/// Whether two entries, each called NAME-VERSION-KEY, are of one dependency.
bool replaces(const PlannedPin& pin, const std::string& entry, const PinStore& store) {
  if (entry == pin.entry || !entry.starts_with(pin.recipe.name + '-')) {
    return entry == pin.entry;
  }
  std::optional<BuildInputs> inputs = store.inputs_of(entry);
  return !inputs || inputs->values["name"] == pin.recipe.name;
}

void hold_entries(const PlannedPins& plan, const fs::path& holder, const PinStore& store) {
  store.holders().update(holder, [&](Strings& entries) {
    for (const PlannedPin& pin : plan) {
      if (store.has(pin.entry)) {
        std::erase_if(entries, [&](const std::string& old) { return replaces(pin, old, store); });
        entries.push_back(pin.entry);
      }
    }
  });
}

/// Does `work` for each index of the pins, until one fails.
void for_each_pin(SyncResult& result, const std::function<void(std::size_t)>& work) {
  for (std::size_t i = 0; i < result.pins.size() && result.findings.empty(); ++i) {
    try {
      work(i);
    } catch (const PinFailure& failure) {
      result.pins[i].state = PinState::failed;
      result.findings = failure.findings;
    }
  }
}

}  // namespace

SyncResult sync_pins(const Recipes& recipes, const fs::path& holder, SyncGoal goal,
                     const SyncOptions& options) {
  const SignalGuard guard;
  const PinStore store(options.environment);
  const PlannedPins plan = plan_pins(recipes, options.environment, store);
  SyncResult result{.in_use = goal == SyncGoal::plan ? nullptr : store.mark_in_use()};
  for (const PlannedPin& pin : plan) {
    result.pins.push_back({pin.recipe, pin.prefix, store.log(pin.entry), PinState::present});
    if (!store.has(pin.entry)) {
      result.pins.back().state = PinState::absent;
      result.pins.back().reasons = reasons_to_build(pin, store, store.holders().of(holder).entries);
    }
  }
  if (goal == SyncGoal::plan) {
    return result;
  }
  store.remove_old_secrets();
  Paths archives(plan.size());
  for_each_pin(result, [&](std::size_t i) {
    if (result.pins[i].state == PinState::absent) {
      archives[i] = fetch_source(recipes[i], store, options);
      result.pins[i].state = PinState::fetched;
    }
  });
  if (goal == SyncGoal::fetch) {
    return result;
  }
  for_each_pin(result, [&](std::size_t i) {
    SyncedPin& pin = result.pins[i];
    if (pin.state == PinState::fetched) {
      options.progress(format("[{}/{}] building {} ({})", i + 1, plan.size(), pin.recipe.title(),
                              join(pin.reasons, "; ")));
      pin.state =
          build_entry(plan[i], archives[i], store, options) ? PinState::built : PinState::present;
    }
    for (const std::string& library : pin.recipe.libraries) {
      pin.library_files.push_back(find_library(pin, library));
    }
  });
  if (!holder.empty()) {
    hold_entries(plan, holder, store);
  }
  return result;
}

}  // namespace underpin
