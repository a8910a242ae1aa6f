#pragma once

#include "model/finding.h"
#include "repair/layer.h"

namespace underpin {

/// Works out the smallest change to the environment that meets a need. Each function returns the
/// layer only after checking, in the model of the loader, that what it exposes fits; otherwise it
/// throws an Error that says why not.
class LayerBuilder {
 public:
  /// `environment` has the earlier layers in it.
  LayerBuilder(const Finding& finding, std::string_view summary, fs::path project_root,
               Environment environment);

  Layer from_copy(const UseCopy& copy) &&;

  /// The store must have the offer's packages.
  Layer from_offer(const Offer& offer, const Need& need) &&;

  /// The store must have `packages`.
  Layer from_adjustment(const Adjust& adjust, const Packages& packages) &&;

 private:
  /// Where a library comes in the loader's search.
  enum class Precedence { last, first, preloaded };

  void run_probe(const Probe& probe) const;
  Exposure movable(Exposure exposure) const;
  void replace_library(const Need& need, const fs::path& folder, const Paths& pool);
  void expose(const std::string& variable, const fs::path& path, const Strings& only = {},
              Exposure::Mode mode = Exposure::Mode::append);
  void expose_headers(const fs::path& folder, const Strings& only = {});
  void expose_twin_of(const fs::path& header_folder, Paths& library_folders);
  void expose_with_dependencies(const Need& need, const fs::path& folder, const Paths& pool,
                                Precedence precedence = Precedence::last);
  void expose_mpi_launcher(const Need& need, const fs::path& library_folder);
  void expose_for_building(const Paths& library_folders);
  void expose_for_running(const Paths& library_folders);
  void expose_relocations();
  Environment environment_with_layer() const;
  Layer finish(const Need& need, const fs::path& folder);
  Layer with_id();

  Layer layer_;
  fs::path project_root_;
  Environment environment_;
  fs::path prefix_;  ///< of the layer's packages, if it has any
};

}  // namespace underpin
