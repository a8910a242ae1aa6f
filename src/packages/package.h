#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/names.h"
#include "base/progress.h"
#include "model/need.h"
#include "packages/freshness.h"
#include "packages/listing.h"
#include "system/process.h"

namespace underpin {

/// `pypi` is any index of wheels, and `source` is a release that underpin builds itself.
enum class Origin { apt, conda_forge, dnf, pypi, source };

inline constexpr auto origin_names = make_names<Origin>({{Origin::apt, "apt"},
                                                         {Origin::conda_forge, "conda-forge"},
                                                         {Origin::dnf, "dnf"},
                                                         {Origin::pypi, "pypi"},
                                                         {Origin::source, "source"}});

/// One archive, described well enough to get the same bytes again.
struct Package {
  /// Why a layer has it.
  enum class Role {
    dependency,
    wanted,
    wanted_version,   ///< the package manager may take another version unless it is told this one
    earlier_release,  ///< it is wanted, and the machine's own release does not have it
  };

  Origin origin = Origin::apt;
  std::string name;
  std::string version;
  std::string file_name;
  std::string sha256;
  std::uint64_t size = 0;  ///< 0 if the index does not tell
  /// Never stored: it depends on the machine's mirror and may hold a token.
  std::string url = {};
  Role role = Role::dependency;
};

using Packages = std::vector<Package>;

inline constexpr auto package_roles =
    make_names<Package::Role>({{Package::Role::dependency, "dependency"},
                               {Package::Role::wanted, "wanted"},
                               {Package::Role::wanted_version, "wanted-version"},
                               {Package::Role::earlier_release, "earlier-release"}});

/// A package whose file list shows a needed file.
struct Offer {
  Package package;
  /// It, and the dependencies that the machine lacks.
  Packages closure;
  /// The folder, relative to the unpacked prefix, in which the file has the needed name.
  fs::path folder;
  /// How to install it for good; empty if it is from an earlier release.
  std::string install_command;
  /// "Debian 11", if the machine's own release has retired the soname.
  std::string earlier_release = {};
};

/// A package manager, used as an index and a solver only. No maintainer script is ever run.
class PackageSource {
 public:
  virtual ~PackageSource() = default;

  /// Nothing if no package is known to have the file. An Error if the source cannot be asked, or
  /// if the package that should have the file does not.
  virtual std::optional<Offer> find(const Need& need) = 0;

  /// The packages that have a file of the needed name, best first. An Error if the source cannot be
  /// asked.
  virtual Listings list(const Need& need, Freshness freshness) = 0;

  /// What the user should know after find() has returned nothing; empty if there is no more to say.
  virtual std::string remark_on_no_offer(const Need& /*need*/) const { return ""; }

  /// Why a package with the file may have been missed; empty if all of the source has answered.
  virtual std::string blind_spot(const Need& /*need*/) const { return ""; }

  /// Readies download() for packages that were found earlier, or on another machine. Throws Error.
  virtual void locate(Packages& packages) = 0;

  /// Puts the archive of a package that has been located into `folder`, under its file name.
  virtual void download(const Package& package, const fs::path& folder,
                        const Heartbeat& heartbeat) = 0;

  /// How much download_together() should be given at once; 0 if that is no faster.
  virtual std::uint64_t bytes_per_download() const { return 0; }

  /// The same as download() for several. It reports no failure: download() is then asked for each
  /// archive that is absent.
  virtual void download_together(const Packages& /*packages*/, const fs::path& /*folder*/,
                                 const Heartbeat& /*heartbeat*/) {}
};

/// Whether a name from an index is safe as a file name and as a tool's argument.
bool is_plain_name(std::string_view name);

/// Those of `remarks` that are not empty, as one.
std::string join_remarks(Strings remarks);

/// A line of a package manager's without its URLs, because a mirror's may hold a token.
std::string without_urls(std::string_view line);

}  // namespace underpin
