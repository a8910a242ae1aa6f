#include "packages/ranking.h"

#include <cctype>
#include <set>

#include "base/escape.h"
#include "base/pattern.h"
#include "base/platform.h"
#include "base/version_range.h"
#include "knowledge/providers.h"

namespace underpin {
namespace {

/// A header's name that this many unrelated packages use is an everyday word. Of the 4,000 names in
/// Debian 12's /usr/include, that picks parser.h, timer.h and io.h, and leaves bzlib.h and lber.h.
constexpr std::size_t users_of_an_everyday_name = 4;

constexpr std::size_t most_namesakes_shown = 3;
constexpr std::size_t most_namesakes_worth_naming = 20;

using Matches = std::vector<PackageMatch>;

Paths default_folders(Need::Kind kind) {
  if (kind == Need::Kind::header) {
    return {"usr/include", fs::path("usr/include") / host_triplet};
  }
  if (kind == Need::Kind::program) {
    return {"usr/bin", "bin", "usr/sbin", "sbin"};
  }
  if (kind == Need::Kind::m4_file) {
    return {"usr/share/aclocal"};
  }
  if (kind == Need::Kind::pkg_config) {
    return {fs::path("usr/lib") / host_triplet / "pkgconfig", "usr/lib/pkgconfig",
            "usr/lib64/pkgconfig", "usr/share/pkgconfig"};
  }
  return {fs::path("usr/lib") / host_triplet,
          fs::path("lib") / host_triplet,
          "usr/lib",
          "lib",
          "usr/lib64",
          "lib64"};
}

std::string without_lib(std::string_view name) {
  return lower_case(name.substr(name.starts_with("lib") ? 3 : 0));
}

/// "lua" for liblua5.4-dev, and "eigen" for Eigen/Core.
std::string family_of(std::string_view name) {
  const std::string rest = without_lib(name);
  return rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1));
}

bool is_bare_header(const Need& need) {
  return need.kind == Need::Kind::header && !contains(need.name, '/');
}

/// Whether the header is more likely the project's own, or another library's, than this package's.
bool is_chance_match(const Need& need, const PackageMatch& match, const Matches& all) {
  if (!is_bare_header(need) ||
      is_named_after(without_lib(match.package.name), without_lib(need.name))) {
    return false;
  }
  std::set<std::string> families;
  for (const PackageMatch& other : all) {
    families.insert(family_of(other.package.name));
  }
  return families.size() >= users_of_an_everyday_name;
}

/// Debian keeps eigen3/Eigen/Core, glib-2.0/glib.h and blas/libblas.so.3 one folder down. In a
/// folder that is not named after it, a header is private; and lua.h is in one for each version.
bool is_public_side_file(const Need& need, const PackageMatch& match, const Matches& all) {
  const auto is_one_down = [&](const PackageMatch& each) {
    return is_default_folder(need.kind, each.folder.parent_path());
  };
  const auto is_at_home = [&](const PackageMatch& each) {
    return is_one_down(each) && is_named_after(each.folder.filename().native(), need.name);
  };
  const std::string& package = match.package.name;
  if (!is_one_down(match) || (!package.starts_with("lib") && !package.ends_with("-devel"))) {
    return false;
  }
  if (is_bare_header(need)) {
    return is_at_home(match) && std::ranges::none_of(all, [&](const PackageMatch& other) {
             return is_at_home(other) && other.folder != match.folder;
           });
  }
  if (need.kind == Need::Kind::header) {
    return family_of(match.folder.filename().native()).starts_with(family_of(need.name));
  }
  const bool is_plug_in = need.kind == Need::Kind::library && need.name.ends_with(".so");
  return !is_plug_in && match.folder.parent_path().filename() == host_triplet;
}

/// find_package looks in folders whose name starts with the package's, in any case.
bool is_searched_by_cmake(const Need& need, const fs::path& folder) {
  const std::string name = lower_case(need.name);
  const std::string path = lower_case(folder.native());
  for (const std::string& top :
       Strings{format("usr/lib/{}", host_triplet), "usr/lib", "usr/lib64", "usr/share"}) {
    for (const char* middle : {"/", "/cmake/"}) {
      if (path.starts_with(top + middle + name)) {
        return true;
      }
    }
  }
  return false;
}

/// LLVM keeps LLVMConfig.cmake in a prefix of its own. ITK's Eigen3Config.cmake is ITK's affair.
bool is_in_own_prefix(const Need& need, const fs::path& folder) {
  return contains(folder, "cmake") &&
         lower_case(folder.filename().native()).starts_with(lower_case(need.name));
}

/// Each MPI has a tree of its own, of which a module or an alternative selects one.
bool is_in_mpi_tree(const Need& need, const fs::path& folder) {
  static const Strings trees = {"usr/lib64/*mpi*/lib", "usr/lib/*/openmpi/lib",
                                "usr/lib/*/openmpi/include", "usr/include/*mpi*-*64",
                                "usr/include/*/mpich"};
  return (need.name.starts_with("mpi") || need.name.starts_with("libmpi")) &&
         matches_any(trees, folder);
}

/// suitesparse/umfpack.h is public, because the same package has libumfpack.so.
bool has_own_library(const Need& need, const PackageMatch& match, const FileIndex& index) {
  const auto is_own = [&](const PackagedFile& library) {
    return library.package == match.package &&
           is_default_folder(Need::Kind::link_library, library.folder);
  };
  return is_bare_header(need) && is_default_folder(need.kind, match.folder.parent_path()) &&
         std::ranges::any_of(index.find(format("lib{}.so", fs::path(need.name).stem())), is_own);
}

/// NVIDIA puts the release into a package's name or version, as in libcudnn9-cuda-12 and
/// 2.21.5-1+cuda12.4. A distribution builds all its packages for the one toolkit that it has.
bool is_for_another_cuda(const Need& need, const PackageBuild& package, const FileIndex& index) {
  static const Pattern release(R"(cuda[-_.]?(\d\d?))");
  if (need.cuda_major.empty()) {
    return false;
  }
  if (!need.toolkit_headers.empty()) {
    return need.toolkit_headers != "/usr/include";
  }
  Strings majors = release.find_all(package.name + ' ' + package.version);
  if (majors.empty()) {
    constexpr std::string_view runtime = "libcudart.so.";
    for (const std::string& name : index.names_starting(runtime)) {
      if (std::ranges::any_of(index.find(name), [](const PackagedFile& file) {
            return is_default_folder(Need::Kind::library, file.folder);
          })) {
        majors.push_back(major_of(name.substr(runtime.size())));
      }
    }
  }
  return !majors.empty() && !contains(majors, need.cuda_major);
}

Ground ground_for(const Need& need, const PackageMatch& match, const Matches& all,
                  const FileIndex& index, const std::string& known_package) {
  if (is_for_another_cuda(need, match.package, index)) {
    return Ground::name_only;
  }
  if (match.package.name == known_package) {
    return Ground::known_package;
  }
  if (need.kind == Need::Kind::python_module) {
    return Ground::default_folder;
  }
  if (need.name.ends_with(".mod") && contains_text(match.folder.native(), "/fortran/")) {
    return Ground::side_folder;
  }
  if (need.kind == Need::Kind::cmake_package) {
    if (is_searched_by_cmake(need, match.folder)) {
      return Ground::default_folder;
    }
    return is_in_own_prefix(need, match.folder) ? Ground::side_folder : Ground::name_only;
  }
  if (is_default_folder(need.kind, match.folder)) {
    return is_chance_match(need, match, all) ? Ground::name_only : Ground::default_folder;
  }
  if (contains(need.include_folders, "/" / match.folder)) {
    return Ground::named_folder;
  }
  return is_public_side_file(need, match, all) || has_own_library(need, match, index) ||
                 is_in_mpi_tree(need, match.folder)
             ? Ground::side_folder
             : Ground::name_only;
}

/// What the package would be called if it were named after the file.
std::string natural_package_name(const Need& need) {
  const std::string base = need.name.substr(0, need.name.find_first_of("./"));
  if (need.kind == Need::Kind::python_module) {
    return "python3-" + lower_case(base);
  }
  if (need.kind != Need::Kind::library && need.kind != Need::Kind::program) {
    return format("lib{}-dev", without_lib(base));
  }
  return need.kind == Need::Kind::program ? need.name : base;
}

Strings packaged_names(const FileIndex& index, const Need& need) {
  Strings names = need.file_names();
  const auto other = std::ranges::find(alternatives(), names.front(), &Alternative::name);
  if ((need.kind == Need::Kind::program || need.kind == Need::Kind::pkg_config) &&
      other != alternatives().end()) {
    std::ranges::copy_if(
        index.names_starting(other->file.substr(0, other->file.find_first_of("*["))),
        std::back_inserter(names),
        [&](const std::string& name) { return matches_glob(other->file, name); });
  }
  return names;
}

}  // namespace

std::optional<PackageMatch> best_package(const FileIndex& index, const Need& need) {
  const Matches all = rank_packages(index, need);
  if (all.empty() || all.front().ground == Ground::name_only) {
    return std::nullopt;
  }
  return all.front();
}

std::vector<PackageMatch> rank_packages(const FileIndex& index, const Need& need) {
  const bool is_module = need.kind == Need::Kind::python_module;
  Matches all;
  for (const std::string& name : packaged_names(index, need)) {
    for (const auto& [folder, package] :
         is_module ? index.find_module(need.name) : index.find(name)) {
      all.push_back({package, folder, name});
    }
  }
  const std::string known_package = provider_of(need).apt;
  for (PackageMatch& match : all) {
    match.ground = ground_for(need, match, all, index, known_package);
  }
  const std::string natural = natural_package_name(need);
  std::ranges::stable_sort(all, {}, [&](const PackageMatch& match) {
    return std::tuple(
        match.ground, !match.package.is_default,
        match.ground == Ground::name_only ? 0 : rank_among_common_packages(match.package.name),
        edit_distance(match.package.name, natural));
  });
  return all;
}

Listing listing_of(const PackageMatch& match, Origin origin, std::string install_command) {
  return {std::string(origin_names.of(origin)), match.package.name, match.package.version,
          "/" / match.folder / match.file_name, match.ground,       std::move(install_command)};
}

std::string remark_on_namesakes(const FileIndex& index, const Need& need) {
  Strings packages;
  for (const PackageMatch& match : rank_packages(index, need)) {
    append_once(packages, format("{} (in /{})", match.package.name, match.folder));
  }
  if (packages.empty()) {
    return "";
  }
  if (!need.cuda_major.empty()) {
    return format("a file of that name is in {}, but not for {}",
                  join_first(packages, most_namesakes_shown),
                  need.toolkit_headers.empty()
                      ? "CUDA " + need.cuda_major
                      : format("the CUDA toolkit in {}", need.toolkit_headers.parent_path()));
  }
  if (packages.size() > most_namesakes_worth_naming) {
    return format("{} packages have their own file of that name, so this may be the project's own",
                  packages.size());
  }
  return format(
      "a file of that name is in {}, but may be unrelated; list the candidates with `underpin "
      "provides --all {}`",
      join_first(packages, most_namesakes_shown),
      shell_join(need.label().starts_with('-') ? Strings{"--", need.label()}
                                               : Strings{need.label()}));
}

bool is_default_folder(Need::Kind kind, const fs::path& folder) {
  static const Pattern of_perl(
      R"(^usr/(?:share|lib64|lib/[\w-]+)/(?:perl5(?:/5\.\d+|/vendor_perl)?|perl/5[\d.]+)$)");
  if (kind == Need::Kind::perl_module) {
    return of_perl.found_in(folder.native());
  }
  return contains(default_folders(kind), folder);
}

bool is_named_after(std::string_view name, std::string_view header) {
  const std::string_view base = header.substr(0, header.find('.'));
  return name.starts_with(base) &&
         (name == base || std::isalpha(static_cast<unsigned char>(name[base.size()])) == 0);
}

}  // namespace underpin
