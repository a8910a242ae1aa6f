#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "loader/process.h"
#include "machine/gpus.h"
#include "model/finding.h"

namespace underpin {

class CheckedPackages;

/// Will these load? Nothing that is named here is ever run.
struct WhyQuestion {
  /// Programs, scripts, libraries, wheels and folders; by path, on PATH or by soname.
  Strings targets = {};
  Strings imports = {};        ///< Python modules, in the order in which they are imported
  std::string python = {};     ///< empty for the one that a file is installed for, or else python3
  std::string host = {};       ///< the program that opens the libraries among the targets
  fs::path root = {};          ///< empty for this machine
  std::vector<Gpu> gpus = {};  ///< none for those of this machine
  /// Those of `python`, if the caller has read them already.
  std::shared_ptr<const CheckedPackages> packages = {};
};

struct ListedLibrary {
  std::string name;
  std::optional<std::string> path;  ///< nothing if no file is found
  Rule via = Rule::path;
  std::optional<std::size_t> needed_by = {};  ///< an earlier entry; nothing for the target itself
  std::string trouble = {};                   ///< in a few words
  DeviceCodes device_code = {};               ///< read only if there is a GPU to judge it by
  Strings gfx_targets = {};                   ///< the same for AMD's GPUs
};

struct TargetVerdict {
  enum class Kind { program, script, library, module, wheel, folder };

  std::string path;
  Kind kind = Kind::program;
  /// With every symbol bound at once, as under LD_BIND_NOW=1.
  bool loads = true;
  std::string module = {};    ///< the name that is imported
  std::string host = {};      ///< the interpreter or program that it is judged in
  Strings opened_first = {};  ///< libraries that it loads only after
  DeviceCodes device_code = {};
  Strings gfx_targets = {};
  std::vector<ListedLibrary> libraries = {};  ///< breadth first, each once

  // For a wheel or a folder.
  std::vector<TargetVerdict> files = {};
  Strings skipped = {};  ///< ELF files that have no verdict, each with the reason
};

inline constexpr auto target_kinds = make_names<TargetVerdict::Kind>({
    {TargetVerdict::Kind::program, "program"},
    {TargetVerdict::Kind::script, "script"},
    {TargetVerdict::Kind::library, "library"},
    {TargetVerdict::Kind::module, "module"},
    {TargetVerdict::Kind::wheel, "wheel"},
    {TargetVerdict::Kind::folder, "directory"},
});

struct WhyAnswer {
  Findings findings;
  std::vector<TargetVerdict> targets;
  Strings refusals;  ///< for each target that is absent or cannot be judged, why
};

/// An Error if the root, the host or the Python that the question names is of no use.
WhyAnswer ask_why(const WhyQuestion& question, const Environment& environment);

}  // namespace underpin
