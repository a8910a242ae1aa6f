#include "doctor/demand.h"

namespace underpin {
namespace {

using DemandKind = Prerequisite::Kind;
using Provisions = std::vector<Provision>;

Provisions tool_offers(const std::string& family, const Machine& machine) {
  Provisions offers;
  const auto& cxx = machine.compilations.cxx;
  const bool is_named =
      family == "g++" && machine.settings.variables.get("CXX") && cxx && !cxx->gcc_version.empty();
  if (is_named) {
    offers.push_back({cxx->compiler, cxx->gcc_version});
  }
  for (const Tool& tool : tools_of(machine.tools, family)) {
    if (!tool.version.empty()) {
      offers.push_back({tool.path, tool.version, tool.is_default && !is_named});
    }
  }
  return offers;
}

Provisions component_offers(const std::string& name, const Machine& machine) {
  Provisions offers;
  if (name == "cuda") {
    for (const Toolkit& toolkit : machine.cuda.toolkits) {
      offers.push_back({toolkit.nvcc, toolkit.version, toolkit.is_on_path});
    }
  } else if (name == "cudnn" || name == "nccl") {
    const CudaLibrary& found = name == "nccl" ? machine.cuda.nccl : machine.cuda.cudnn;
    if (!found.header.empty() && !found.library.empty()) {
      offers.push_back({found.header, found.header_version});
    }
  } else if (name == "gpu") {
    for (const GpuDevice& gpu : machine.gpu.devices()) {
      offers.push_back(
          {gpu.model, format("{}.{}", gpu.attribute("major"), gpu.attribute("minor"))});
    }
  } else if (const auto launcher = machine.mpi.default_launcher();
             name == "mpi" && launcher && machine.mpi.mpicc) {
    offers.push_back({machine.mpi.mpicc->path, launcher->version, true, launcher->abi()});
  }
  return offers;
}

Provisions offers_for(const Prerequisite& need, const Machine& machine,
                      const InstalledItems& installed) {
  Provisions offers;
  for (const std::string& name : need.names) {
    if (need.kind == DemandKind::program) {
      std::ranges::copy(tool_offers(name, machine), std::back_inserter(offers));
    } else if (need.kind == DemandKind::component) {
      std::ranges::copy(component_offers(name, machine), std::back_inserter(offers));
    }
    for (const InstalledItem& seen : installed) {
      if (seen.kind == need.kind && seen.name == name) {
        offers.push_back({seen.place, seen.version, true, seen.abi});
      }
    }
  }
  return offers;
}

/// `preferred` decides between offers that fit, before it matters which is tested or the default.
void choose_offers(Demand& demand, const Provisions& offers, const VersionRange& preferred) {
  const auto rank = [&](const Provision& offer) {
    return std::tuple(demand.fits(offer), preferred.has(offer.version), demand.is_tested(offer),
                      offer.is_default);
  };
  for (const Provision& offer : offers) {
    if (offer.is_default && (!demand.used || rank(offer) > rank(*demand.used))) {
      demand.used = offer;
    }
    const bool is_better = !demand.best || rank(offer) > rank(*demand.best) ||
                           (rank(offer) == rank(*demand.best) && !offer.is_default &&
                            version_less(demand.best->version, offer.version));
    if (demand.fits(offer) && is_better) {
      demand.best = offer;
    }
  }
}

std::vector<Demand> group_needs(const Profile& profile, const std::string& cuda_version) {
  std::vector<Demand> demands;
  for (const Prerequisite& need : profile.needs) {
    if (!need.when_cuda.is_open() && (cuda_version.empty() || !need.when_cuda.has(cuda_version))) {
      continue;
    }
    const auto same = std::ranges::find_if(
        demands, [&](const Demand& demand) { return demand.first().is(need.kind, need.name()); });
    (same == demands.end() ? demands.emplace_back() : *same).needs.push_back(need);
  }
  return demands;
}

std::optional<Toolkit> toolkit_for(const Profile& profile, const Machine& machine) {
  for (Demand& demand : group_needs(profile, "")) {
    if (demand.first().is(DemandKind::component, "cuda")) {
      choose_offers(demand, component_offers("cuda", machine), {});
      for (const Toolkit& toolkit : machine.cuda.toolkits) {
        if (demand.best && toolkit.nvcc == demand.best->place) {
          return toolkit;
        }
      }
    }
  }
  return std::nullopt;
}

}  // namespace

bool Demand::fits(const Provision& offer) const {
  return std::ranges::all_of(needs, [&](const Prerequisite& need) {
    return (offer.version.empty() || need.version.has(offer.version)) &&
           (need.abi.empty() || offer.abi.empty() || need.abi == offer.abi);
  });
}

bool Demand::is_tested(const Provision& offer) const {
  return offer.version.empty() || std::ranges::all_of(needs, [&](const Prerequisite& need) {
           return need.tested.has(offer.version);
         });
}

bool Demand::is_above(const Provision& offer) const {
  return std::ranges::any_of(needs, [&](const Prerequisite& need) {
    return (fits(offer) ? need.tested : need.version).is_above(offer.version);
  });
}

std::string Demand::versions(VersionRange Prerequisite::* which) const {
  Strings texts;
  for (const Prerequisite& need : needs) {
    if (!(need.*which).is_open()) {
      texts.push_back((need.*which).text());
    }
  }
  return join(texts, " and ");
}

std::vector<Demand> weigh_demands(const Profile& profile, const Machine& machine,
                                  const InstalledItems& installed) {
  const Toolkit toolkit = toolkit_for(profile, machine).value_or(Toolkit());
  std::vector<Demand> demands = group_needs(profile, toolkit.version);
  for (Demand& demand : demands) {
    const bool is_host =
        demand.first().is(DemandKind::program, "g++") && !toolkit.newest_gcc.empty();
    choose_offers(demand, offers_for(demand.first(), machine, installed),
                  is_host ? VersionRange::up_to(toolkit.newest_gcc) : VersionRange());
  }
  return demands;
}

fs::path python_for(const Profile& profile, const Machine& machine) {
  for (const Demand& demand : weigh_demands(profile, machine, {})) {
    if (demand.first().is(DemandKind::program, "python")) {
      // The default stays if it fits at all, since that is where the user installs modules.
      return demand.used && demand.fits(*demand.used) ? demand.used->place
                                                      : demand.best.value_or(Provision()).place;
    }
  }
  return default_tool(machine.tools, "python").value_or(Tool()).path;
}

}  // namespace underpin
