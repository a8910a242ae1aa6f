#include "report/keeping.h"

#include "base/escape.h"
#include "environments/installers.h"
#include "keep/needed_packages.h"
#include "report/findings.h"
#include "report/fix_dialogue.h"
#include "report/repairs.h"

namespace underpin {
namespace {

constexpr std::size_t most_kept_names = 4;

std::string copy_text(const Layers& layers) {
  Strings wanted;
  Strings all;
  for (const Layer& layer : layers) {
    std::ranges::for_each(wanted_packages(layer),
                          [&](const Package& one) { append_once(wanted, one.name); });
    std::ranges::for_each(layer.packages, [&](const Package& one) { append_once(all, one.name); });
  }
  wanted.resize(std::min(wanted.size(), most_kept_names));
  const std::size_t others = all.size() - wanted.size();
  return join(wanted, ", ") +
         (others == 0 ? "" : format(" with {}", counted(others, "other package")));
}

std::string_view copy_verb(const Layer& layer) {
  const Origin origin = layer.packages.front().origin;
  if (origin == Origin::source) {
    return "build";
  }
  return origin == Origin::conda_forge ? "fetch" : "copy";
}

std::string how_to_start(const Hook& hook, const Environment& environment) {
  switch (hook.kind) {
    case Hook::Kind::venv:
      return ". " + shell_quote(short_path(hook.place / "bin/activate").native());
    case Hook::Kind::conda:
      return format("{} activate {}",
                    environment.get("CONDA_EXE") ? "conda" : conda_tool_of(hook.place),
                    shell_quote(hook.place.native()));
    case Hook::Kind::kernel:
      break;
  }
  return format("choose the kernel {} in Jupyter", hook.place.filename());
}

std::pair<std::string_view, std::string_view> reason_not_kept(const KeepResult& result) {
  switch (result.outcome) {
    case FixOutcome::planned:
      return {"dry run", "nothing was changed"};
    case FixOutcome::unconfirmed:
      return {"not kept",
              "cannot ask for confirmation without a terminal; pass --yes to make these changes"};
    case FixOutcome::interrupted:
      return {"interrupted",
              "`underpin keep` finishes the changes, and `underpin undo` removes them"};
    default:
      return {"not kept", "the repairs still work through `underpin exec`"};
  }
}

}  // namespace

void KeepReport::print_plan() const {
  console_.line({format("to make {} permanent:", counted(plan_.layers.size(), "repair"))});
  for (const auto& [verb, text] : steps()) {
    console_.line({{format("  {:<7}", verb), Style::bold}, text});
  }
  for (const Install& install : plan_.installs) {
    if (const fs::path lock = lock_file_of(install); !lock.empty()) {
      const std::string releases = shell_join(releases_of(install.layer.packages, "=="));
      console_.line(
          {{"warning", Style::warning},
           format(": {} is not changed, so the next sync of the environment undoes this; {}",
                  short_path(lock),
                  lock.filename() == "uv.lock"
                      ? format("to change it too, run `uv add {}`", releases)
                      : format("require {} there too", releases))});
    }
  }
}

std::vector<KeepReport::Step> KeepReport::steps() const {
  std::vector<Step> all;
  for (const KeptLayer& kept : plan_.after.layers) {
    if (kept.installed_at == "/" && !contains(plan_.before.layers, kept)) {
      all.push_back(
          {"use", format("the machine's own {}, which is installed now",
                         wanted_packages(*std::ranges::find(plan_.layers, kept.id, &Layer::id))
                             .front()
                             .name)});
    }
  }
  for (const Install& install : plan_.installs) {
    all.push_back({"run", install.command});
  }
  std::map<std::string_view, Layers> copied_by_verb;
  for (const Layer& layer : plan_.copied) {
    copied_by_verb[copy_verb(layer)].push_back(layer);
  }
  for (const auto& [verb, layers] : copied_by_verb) {
    all.push_back(
        {verb, format("{} into {}", copy_text(layers), scripts_.activation().parent_path())});
  }
  if (!plan_.variables.empty()) {
    all.push_back({"write", format("{}, which sets {}", scripts_.activation(),
                                   join_first(plan_.variables, most_kept_names))});
  }
  std::ranges::transform(plan_.new_hooks, std::back_inserter(all),
                         [&](const Hook& hook) { return step_for(hook); });
  for (const Proof& proof : plan_.proofs) {
    all.push_back(
        {"prove", format("{}{}", shell_join(proof.command),
                         proof.folder == real_path(".") ? "" : format(" (in {})", proof.folder))});
  }
  return all;
}

KeepReport::Step KeepReport::step_for(const Hook& hook) const {
  const fs::path file = short_path(scripts_.file_of(hook));
  switch (hook.kind) {
    case Hook::Kind::venv:
      return {"edit", format("{}, so that it runs that script", file)};
    case Hook::Kind::conda:
      return {"write", format("{}, so that activation runs that script", file)};
    case Hook::Kind::kernel:
      break;
  }
  return {"write", format("{}, a kernel that starts {} with the repairs", file, hook.python)};
}

void KeepReport::print_result(const KeepResult& result) const {
  if (result.failed_proof) {
    print_after_run(console_, result.failed_proof->run, result.failed_proof->findings);
  }
  for (const std::string& obstacle : result.obstacles) {
    console_.line({{"note", Style::note}, ": ", obstacle});
  }
  if (result.outcome == FixOutcome::passes) {
    console_.line({{"nothing to do", Style::success}, ": all repairs of this project are kept"});
  } else if (result.outcome == FixOutcome::proved) {
    console_.line(
        {{"kept and proved", Style::success},
         format(": `{}`{} exits 0 without underpin", shell_join(plan_.proofs.back().command),
                plan_.proofs.size() == 1 ? "" : ", like each command before it,")});
  } else if (result.outcome == FixOutcome::applied) {
    console_.line({{"kept, not proved", Style::warning},
                   ": no command was run; `underpin keep -- COMMAND` proves it"});
  } else {
    const auto [label, text] = reason_not_kept(result);
    console_.line({{label, Style::warning}, ": ", text});
    if (result.failed_proof) {
      console_.line({"  if that command cannot run twice, give another: underpin keep -- COMMAND"});
    }
    if (!plan_.obstacle.empty() || result.outcome == FixOutcome::planned) {
      print_root_command();
    }
    return;
  }
  print_how_to_use(result);
  print_root_command();
  console_.line({"  undo with    ", {"underpin undo", Style::bold}});
}

void KeepReport::print_how_to_use(const KeepResult& result) const {
  DependentFiles alone = plan_.built_files;
  std::erase_if(alone, [&](const DependentFile& file) {
    return std::ranges::count(result.needing_variables, file.path, &DependentFile::path) > 0;
  });
  if (!alone.empty() && result.outcome != FixOutcome::passes) {
    console_.line({"  runs alone   ", names_of(alone)});
  }
  if (plan_.variables.empty()) {
    return;
  }
  Strings ways;
  for (const Hook& hook : plan_.after.hooks) {
    ways.push_back(how_to_start(hook, plan_.plain));
  }
  console_.line({"  ",
                 result.needing_variables.empty()
                     ? std::string(alone.empty() ? "to use the repairs" : "to build again")
                     : format("to run {}", names_of(result.needing_variables)),
                 ways.size() > 1 ? ", first do one of these:" : ", first do this:"});
  for (const std::string& way : ways) {
    console_.line({"      ", {way, Style::bold}});
  }
  if (ways.empty()) {
    console_.line({"      ", {". " + shell_quote(scripts_.activation().native()), Style::bold}});
    console_.line({"      (add this line to ~/.profile to have them in every new shell)"});
  }
}

void KeepReport::print_root_command() const {
  if (!plan_.root_command.empty()) {
    console_.line({plan_.obstacle.empty()
                       ? "  optional, if you have root: install the packages for all users"
                       : "  ask an administrator to install the packages",
                   ", and then run `underpin keep` again:"});
    console_.line({"      ", {plan_.root_command, Style::bold}});
  }
}

void KeepReport::print_as_json(const KeepResult& result) const {
  const auto step_text = [](const Step& step) { return format("{} {}", step.verb, step.text); };
  print_json(
      result.failed_proof ? result.failed_proof->findings : Findings(),
      {{"outcome", fix_outcome_names.of(result.outcome)},
       {"plans", Json::array(result.outcome == FixOutcome::passes ? std::vector<Step>() : steps(),
                             step_text)},
       {"obstacles", Json::array(result.obstacles, std::identity())},
       {"repairs", Json::array(plan_.layers, layer_json)},
       {"install_command", plan_.root_command},
       {"activation_script",
        plan_.variables.empty() ? Json() : Json(scripts_.activation().native())},
       {"dependent_files", Json::array(result.needing_variables, dependent_file_json)}});
}

void print_lost_install(const Console& console, const Layer& layer) {
  const Package package = wanted_packages(layer).front();
  console.line(
      {{"warning", Style::warning},
       format(": the environment no longer has what `keep` installed for {} {}, so repair {} "
              "is a layer again; `underpin keep` installs it again",
              package.name, package.version, layer.id)});
}

void print_keep_undone(const Console& console, const Strings& notes) {
  console.line({{"undone", Style::success}, ": the changes of `underpin keep`"});
  for (const std::string& note : notes) {
    console.line({{"note", Style::note}, ": ", note});
  }
}

void print_layers_after_keep(const Console& console, const Layers& layers,
                             const Environment& environment) {
  for (const Layer& layer : layers) {
    if (!is_available(layer, environment)) {
      print_left_out(console, layer);
    }
  }
  if (!layers.empty()) {
    console.line(
        {"the repairs are layers again: `underpin exec` uses them, and another `underpin "
         "undo` removes the latest"});
  }
}

}  // namespace underpin
