#include "repair/planner.h"

#include <ranges>

#include "base/pattern.h"
#include "machine/package_manager.h"
#include "repair/python_plans.h"
#include "repair/source_build.h"
#include "repair/store.h"
#include "supply/prefix_contents.h"
#include "supply/relocation.h"
#include "system/overlay.h"

namespace underpin {
namespace {

constexpr std::size_t most_packages_named = 4;
constexpr std::string_view overlay_summary =
    "as a last resort, also show the project's packages at /usr, only for this command";

std::string describe_packages(const Strings& wanted, const Packages& closure,
                              const Strings& labels) {
  Strings names;
  for (const std::string& name : wanted) {
    const auto package = std::ranges::find(closure, name, &Package::name);
    if (package != closure.end() && names.size() < most_packages_named) {
      names.push_back(format("{} {}", name, package->version));
    }
  }
  const std::size_t others = closure.size() - names.size();
  return format("unpack {}{} from {} into your cache, and use {} {}", join(names, ", "),
                others == 0 ? "" : format(" and {}", counted(others, "more package")),
                origin_names.of(closure.front().origin), wanted.size() == 1 ? "its" : "their",
                join_first(labels, most_packages_named));
}

Remedy permanent_fix_for(const Offer& offer, const Need& need) {
  if (offer.package.origin == Origin::conda_forge) {
    return {"to fix this permanently, install it in your conda environment, if you use one",
            offer.install_command};
  }
  if (!offer.earlier_release.empty()) {
    return {format("to fix this permanently, rebuild what needs {}, which is from {}", need.name,
                   offer.earlier_release)};
  }
  return {"to fix this permanently, install the package", offer.install_command, true};
}

std::vector<Remedy> permanent_fix_for(const PackageChoice& choice,
                                      const Distribution& distribution) {
  std::vector<Remedy> permanent_fixes = {{format("to fix this permanently, install the package{}",
                                                 choice.wanted.size() == 1 ? "" : "s"),
                                          distribution.install_command(choice.wanted), true}};
  const auto& [need, match] = choice.needs.front();
  const fs::path installed_in = "/" / match.folder;
  if (need.kind == Need::Kind::header && !is_default_folder(need.kind, match.folder) &&
      !contains(need.include_folders, installed_in)) {
    permanent_fixes.push_back(
        {format("once it is installed, the build also needs -I{}", installed_in)});
  }
  return permanent_fixes;
}

/// Such a flag changes what every file means, and not only what is accepted.
bool changes_meaning(const std::string& flag) {
  return flag.starts_with("-std=") || flag.starts_with("-D");
}

bool replaces_something(const Effects& effects) {
  return std::ranges::any_of(effects.flags, changes_meaning) ||
         std::ranges::any_of(effects.exposures, [](const Exposure& one) {
           return (one.mode != Exposure::Mode::append && one.mode != Exposure::Mode::add_word) ||
                  one.variable == "LD_PRELOAD";
         });
}

/// Whether the finding quotes a path under /usr that only the prefix has.
bool misses_prefix_at_usr(const Finding& finding, const fs::path& prefix) {
  static const Pattern path(R"((?:^|[^\w./+-])(/usr/[\w+./-]*\w))");
  return std::ranges::any_of(finding.evidence, [&](const Evidence& evidence) {
    return std::ranges::any_of(path.find_all(evidence.text), [&](const std::string& named) {
      return !on_machine(named) && has_entry(prefix.native() + named);
    });
  });
}

}  // namespace

Planner::Planner(Environment user_environment, fs::path project_root, PackageSources& sources,
                 Progress progress, bool may_build)
    : user_environment_(std::move(user_environment)),
      project_root_(std::move(project_root)),
      progress_(std::move(progress)),
      may_build_(may_build),
      sources_(sources) {}

std::vector<PlanMaker> Planner::ways_to_repair(const Findings& findings, const Layers& layers) {
  const Finding& finding = findings.front();
  std::vector<PlanMaker> ways;
  std::vector<PlanMaker> last_resorts;
  for (const Remedy& remedy : finding.remedies) {
    if (std::holds_alternative<UseCopy>(remedy.action)) {
      ways.emplace_back([&] { return plan_copy(remedy, finding); });
    } else if (std::holds_alternative<Adjust>(remedy.action)) {
      ways.emplace_back([&] { return plan_adjustment(remedy, finding); });
    } else if (const auto* packages = std::get_if<LayerPackages>(&remedy.action)) {
      for (const PackageRequest& request : packages->requests) {
        ways.emplace_back([&] {
          return plan_python_packages(finding, remedy, request, base(layers), sources_, progress_);
        });
      }
    } else if (const auto* unpack = std::get_if<UnpackPackage>(&remedy.action)) {
      Requests requests = package_requests(findings);
      requests.insert(requests.begin(), {&finding, *unpack});
      add_package_ways(requests, layers, ways, last_resorts);
    }
  }
  ways.emplace_back([&] { return plan_overlay(finding, layers); });
  ways.insert(ways.end(), last_resorts.begin(), last_resorts.end());
  return ways;
}

std::string Planner::why_no_plan(const Finding& finding) {
  Strings reasons;
  for (const Remedy& remedy : finding.remedies) {
    if (const auto* unpack = std::get_if<UnpackPackage>(&remedy.action);
        unpack != nullptr && !unpack->is_fallback) {
      const Need& need = unpack->need;
      reasons = {
          format("no package is known to supply {}{}",
                 unpack->alternatives.empty() ? need.label() : finding.subject,
                 need.mpi_abi.empty() ? "" : format(" with the {} ABI", need.mpi_abi)),
          unpack->alternatives.empty() ? sources_.distribution().remark_on_no_offer(need) : "",
          "see the project's instructions for where to get it"};
    }
  }
  std::erase(reasons, "");
  if (!reasons.empty()) {
    return join(reasons, "; ");
  }
  if (finding.cause == Cause::undetermined) {
    return "no repair is possible, because the cause is not known; if the quoted lines mention a "
           "file or a library, find its package with `underpin provides NAME`";
  }
  return format(
      "underpin cannot repair this {0} by itself; {1}for details, run `underpin explain {0}`",
      cause_codes.of(finding.cause), finding.remedies.empty() ? "" : "follow the help above; ");
}

std::optional<std::string> Planner::forbidden_build(const Finding& finding) const {
  for (const Remedy& remedy : finding.remedies) {
    const auto* unpack = std::get_if<UnpackPackage>(&remedy.action);
    if (unpack == nullptr || may_build_) {
      continue;
    }
    if (const auto recipe = recipe_that_supplies(unpack->need, user_environment_)) {
      return format("{} has {}; with --allow-build, fix builds it from source", recipe->title(),
                    unpack->need.label());
    }
  }
  return std::nullopt;
}

void Planner::fetch_again(const Layer& layer) {
  const Package& first = layer.packages.front();
  if (first.origin == Origin::source) {
    const Recipe recipe = recipe_of(first, user_environment_);
    if (!may_build_) {
      throw Error(format("it builds {} from source, which needs --allow-build", recipe.title()));
    }
    build_release(recipe, user_environment_, progress_);
  } else if (!layer.effects.site.empty()) {
    fetch_python_layer(layer, user_environment_, sources_, progress_);
  } else if (first.origin == Origin::pypi) {
    throw Error("it has wheels, but does not say for which Python");
  } else if (layer.effects.extends_prefix) {
    Store(user_environment_).add_trees(layer.packages, sources_.of(first.origin), progress_);
  } else {
    Store(user_environment_).add(layer.packages, sources_.of(first.origin), progress_);
  }
}

/// The packages that the findings after the first ask for.
Planner::Requests Planner::package_requests(const Findings& findings) {
  Requests requests;
  for (const Finding& other : findings | std::views::drop(1)) {
    if (const auto* unpack = other.first_action<UnpackPackage>();
        unpack != nullptr && unpack->need.mpi_abi.empty()) {
      requests.emplace_back(&other, *unpack);
    }
  }
  return requests;
}

void Planner::add_package_ways(const Requests& requests, const Layers& layers,
                               std::vector<PlanMaker>& ways, std::vector<PlanMaker>& last_resorts) {
  const Finding* finding = requests.front().first;
  const Need need = requests.front().second.need;
  const auto has_package = std::make_shared<bool>(false);
  const PlanMaker from_distribution = [=, this, &layers]() -> std::optional<Plan> {
    std::optional<Plan> plan = plan_in_prefix(requests, layers, Overlay::no);
    *has_package = plan.has_value();
    return plan || need.kind != Need::Kind::library
               ? plan
               : plan_own_prefix(sources_.distribution_origin().value_or(Origin::apt), need,
                                 *finding);
  };
  const PlanMaker from_conda = [=, this] {
    return plan_own_prefix(Origin::conda_forge, need, *finding);
  };
  const PlanMaker from_other_sources = [=, this] {
    return sources_.distribution().has_lost_source() ? from_distribution() : std::nullopt;
  };
  if (requests.front().second.is_fallback) {
    ways.push_back(from_distribution);
    return;
  }
  if (!need.conda_package.empty()) {
    ways.push_back(from_conda);
  } else if (!need.mpi_abi.empty() && find_conda_tool(user_environment_)) {
    // conda-forge has every release.
    ways.insert(ways.end(),
                {from_conda, from_distribution, from_other_sources, from_other_sources});
  } else {
    ways.insert(ways.end(),
                {from_distribution, from_other_sources, from_other_sources, from_conda});
  }
  if (may_build_) {
    ways.emplace_back([=, this] { return plan_build(need, *finding); });
  }
  // The loader's variable reaches every program.
  if (need.kind != Need::Kind::library && requests.front().second.may_need_overlay) {
    last_resorts.emplace_back([=, this, &layers] {
      return *has_package && may_overlay(layers) ? plan_in_prefix(requests, layers, Overlay::yes)
                                                 : std::nullopt;
    });
  }
}

void Planner::add_other_needs(Plan& plan, const Findings& findings, const Layers& layers) {
  for (const Finding& other : findings | std::views::drop(1)) {
    if (other.first_action<UseCopy>() != nullptr) {
      plan.add(plan_copy(*std::ranges::find_if_not(other.remedies, &Remedy::is_advice), other));
    }
  }
  try {
    for (Requests rest = package_requests(findings); !rest.empty() && !plan.changes_prefix;
         rest.erase(rest.begin())) {
      if (std::optional<Plan> more = plan_in_prefix(rest, layers, Overlay::no)) {
        plan.add(std::move(*more));
      }
    }
  } catch (const Error&) {
    return;  // the obstacle is shown when that finding's own turn comes
  }
}

Plan Planner::plan_copy(const Remedy& remedy, const Finding& finding) const {
  const auto step = [&](const Layers& below) {
    return LayerBuilder(finding, remedy.summary, base(below))
        .from_copy(std::get<UseCopy>(remedy.action));
  };
  return {.summary = remedy.summary,
          .steps = {step},
          .findings = {&finding},
          .replaces_something = std::get<UseCopy>(remedy.action).need.replaces};
}

Plan Planner::plan_adjustment(const Remedy& remedy, const Finding& finding) {
  const auto& adjust = std::get<Adjust>(remedy.action);
  Plan plan{.summary = remedy.summary, .findings = {&finding}};
  Packages packages;
  if (adjust.program) {
    const Store store(user_environment_);
    const FileLock held = store.lock(progress_);
    const Offer offer = sources_.of(Origin::conda_forge).find(*adjust.program).value();
    packages = offer.closure;
    plan.summary += format(": {} {}", offer.package.name, offer.package.version);
    plan.downloads = store.has(packages) ? Packages() : packages;
    plan.permanent_fixes = {permanent_fix_for(offer, *adjust.program)};
  }
  plan.steps = {[&, packages, summary = plan.summary](const Layers& below) {
    if (!packages.empty()) {
      Store(user_environment_).add(packages, sources_.of(Origin::conda_forge), progress_);
    }
    return LayerBuilder(finding, summary, base(below)).from_adjustment(adjust, packages);
  }};
  plan.replaces_something = replaces_something(adjust.effects);
  return plan;
}

std::optional<Plan> Planner::plan_in_prefix(const Requests& requests, const Layers& layers,
                                            Overlay overlay) {
  const Store store(user_environment_);
  const FileLock held = store.lock(progress_);
  std::vector<UnpackPackage> unpacks;
  std::ranges::copy(requests | std::views::values, std::back_inserter(unpacks));
  const std::optional<PackageChoice> choice =
      choose_packages(unpacks, packages_in_prefix(layers), sources_.distribution());
  if (!choice || choice->closure.empty()) {
    return std::nullopt;
  }
  Strings names;
  Strings labels;
  for (const auto& [need, match] : choice->needs) {
    append_once(names, match.package.name);
    append_once(labels, need.label());
  }
  Plan plan{.summary = describe_packages(names, choice->closure, labels),
            .downloads = store.without_tree(choice->closure),
            .permanent_fixes = permanent_fix_for(*choice, sources_.distribution()),
            .changes_prefix = true,
            .is_inferred = requests.front().second.is_inferred};
  for (const auto& [need, match] : choice->needs) {
    plan.supplies.push_back({need, match.package});
  }
  if (!can_stand_in_text(store.prefix_of_project(project_root_))) {
    plan.permanent_fixes.push_back(
        {"the path of your cache has a space or another special character, so packaged scripts may "
         "not find their files; if one fails, set XDG_CACHE_HOME to a plain path"});
  }
  if (overlay == Overlay::yes) {
    plan.summary += format("; {}", overlay_summary);
  }
  for (const auto& [finding, unpack] : requests) {
    if (plan.findings.empty() || contains(labels, unpack.need.label())) {
      plan.findings.push_back(finding);
    }
  }
  plan.steps = {
      [=, this, finding = plan.findings.front(), summary = plan.summary](const Layers& below) {
        store.add_trees(choice->closure, sources_.distribution(), progress_);
        Layers with_packages = below;
        with_packages.push_back({.packages = choice->closure, .effects = {.extends_prefix = true}});
        store.lay_out(project_root_, packages_in_prefix(with_packages));
        return LayerBuilder(*finding, summary, base(below))
            .from_prefix(choice->closure, choice->needs, overlay == Overlay::yes);
      }};
  return plan;
}

/// For a failure that comes from packages which are in the prefix already.
std::optional<Plan> Planner::plan_overlay(const Finding& finding, const Layers& layers) const {
  if (packages_in_prefix(layers).empty() ||
      !misses_prefix_at_usr(finding, Store(user_environment_).prefix_of_project(project_root_)) ||
      !may_overlay(layers)) {
    return std::nullopt;
  }
  const auto step = [&](const Layers& below) {
    return LayerBuilder(finding, overlay_summary, base(below))
        .from_prefix({}, {}, /*overlays_usr=*/true);
  };
  return Plan{.summary = std::string(overlay_summary), .steps = {step}, .findings = {&finding}};
}

std::optional<Plan> Planner::plan_own_prefix(Origin origin, const Need& need,
                                             const Finding& finding) {
  const Store store(user_environment_);
  const FileLock held = store.lock(progress_);
  const std::optional<Offer> offer = sources_.of(origin).find(need);
  if (!offer) {
    return std::nullopt;
  }
  const std::string summary =
      describe_packages({offer->package.name}, offer->closure, {need.label()});
  const auto step = [=, this, &finding](const Layers& below) {
    store.add(offer->closure, sources_.of(origin), progress_);
    return LayerBuilder(finding, summary, base(below)).from_offer(*offer, need);
  };
  return Plan{summary,
              store.has(offer->closure) ? Packages() : offer->closure,
              {permanent_fix_for(*offer, need)},
              {step},
              {&finding},
              need.replaces};
}

std::optional<Plan> Planner::plan_build(const Need& need, const Finding& finding) const {
  const std::optional<Recipe> recipe = recipe_that_supplies(need, user_environment_);
  if (!recipe) {
    return std::nullopt;
  }
  const std::string summary =
      format("build {} from source into your cache, and use its {}", recipe->title(), need.label());
  const auto step = [=, this, &finding](const Layers& below) {
    build_release(*recipe, user_environment_, progress_);
    const Package package = package_of(*recipe);
    const fs::path prefix = Store(user_environment_).prefix_of({package});
    const char* folder = is_file(prefix / "lib64" / need.name) ? "lib64" : "lib";
    return LayerBuilder(finding, summary, base(below))
        .from_offer({package, {package}, folder}, need);
  };
  return Plan{
      summary,
      {},
      {{format("to fix this permanently, make {} a dependency of the project", recipe->title())}},
      {step},
      {&finding}};
}

bool Planner::may_overlay(const Layers& layers) const {
  return std::ranges::none_of(layers,
                              [](const Layer& layer) { return layer.effects.overlays_usr; }) &&
         can_enter_overlay(Store(user_environment_).prefix_of_project(project_root_));
}

}  // namespace underpin
