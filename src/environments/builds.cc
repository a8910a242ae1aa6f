#include "environments/builds.h"

#include "base/pattern.h"
#include "machine/prober.h"

namespace underpin {
namespace {

std::string installed_requirements(const PackageRecord& package, const Inventory& inventory) {
  std::string names;
  for (const Requirement& requirement : package.requirements) {
    if (inventory.find(requirement.name) != nullptr) {
      names += normal_project_name(requirement.name) + '\n';
    }
  }
  return names;
}

std::string release_in(const std::string& text, const std::string& expression) {
  const Strings found = expression.empty() ? Strings() : Pattern(expression).find_all(text);
  return found.empty() ? "" : found.back();
}

FrameworkBuild build_told_by(const std::string& text, const BuildSigns& signs) {
  return {&signs, nullptr, release_in(text, signs.cuda), release_in(text, signs.rocm)};
}

}  // namespace

std::string FrameworkBuild::variant() const {
  if (!rocm.empty()) {
    return "ROCm " + rocm;
  }
  return cuda.empty() ? signs->plain : "CUDA " + cuda;
}

std::string FrameworkBuild::index() const {
  const std::string for_cuda = cuda.empty() ? "cpu" : "cu" + replace_all(cuda, ".", "");
  return replace_all(signs->index, "{}", rocm.empty() ? for_cuda : "rocm" + rocm);
}

std::string FrameworkBuild::title() const {
  return package->title() + (variant().empty() ? "" : format(" ({})", variant()));
}

std::optional<FrameworkBuild> build_in_folder(const fs::path& folder) {
  const auto signs =
      std::ranges::find(build_signs(), folder.filename().native(), &BuildSigns::module);
  if (signs == build_signs().end() || !is_file(folder.parent_path() / signs->file)) {
    return std::nullopt;
  }
  return build_told_by(read_settings_file(folder.parent_path() / signs->file), *signs);
}

std::vector<FrameworkBuild> framework_builds(const Inventory& inventory) {
  std::vector<FrameworkBuild> builds;
  for (const BuildSigns& signs : build_signs()) {
    const PackageRecord* const package = inventory.owner_of(signs.module);
    if (package == nullptr || !is_folder(package->base / signs.module)) {
      continue;
    }
    const std::string text = installed_requirements(*package, inventory) +
                             read_settings_file(package->base / signs.file);
    FrameworkBuild build = build_told_by(text, signs);
    build.package = package;
    for (const fs::path library : signs.kernels) {
      for (const fs::path& path :
           {inventory.prefix() / "lib" / library.filename(), package->base / library}) {
        build.kernels = is_file(path) ? path : build.kernels;
      }
    }
    builds.push_back(std::move(build));
  }
  return builds;
}

bool is_foundation(const PackageRecord& package) {
  return package.is_called("numpy") || package.is_called("jaxlib") ||
         std::ranges::any_of(build_signs(), [&](const BuildSigns& signs) {
           return normal_project_name(package.name).starts_with(signs.module) &&
                  contains(package.modules, signs.module);
         });
}

}  // namespace underpin
