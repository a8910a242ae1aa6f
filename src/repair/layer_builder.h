#pragma once

#include "model/finding.h"
#include "repair/layer.h"
#include "supply/copies.h"
#include "supply/package_choice.h"

namespace underpin {

/// What a new layer goes on top of.
struct LayerBase {
  fs::path project_root;
  Environment user_environment;
  Layers layers;
};

/// Works out the smallest change to the environment that meets a need. Each function returns the
/// layer only after checking, in the model of the loader, that what it exposes fits; otherwise it
/// throws an Error that says why not.
class LayerBuilder {
 public:
  LayerBuilder(const Finding& finding, std::string_view summary, LayerBase base);

  Layer from_copy(const UseCopy& copy) &&;

  /// The project's prefix must have `packages` already. Only the first need has to be met.
  Layer from_prefix(const Packages& packages, const std::vector<MatchedNeed>& needs,
                    bool overlays_usr) &&;

  /// For packages with a prefix of their own, which the store must have.
  Layer from_offer(const Offer& offer, const Need& need) &&;

  /// For the packages of `draft`, which the store must have as a layer over its site.
  Layer from_python_packages(const Layer& draft) &&;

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
  void expose_header_with_library(const Copy& header, const Need& need, const Strings& only);
  void expose_linked_libraries(const Need& need, const fs::path& folder);
  void expose_side_folder(const Need& need, const fs::path& folder);
  void expose_with_dependencies(const Need& need, const fs::path& folder, const Paths& pool,
                                Precedence precedence = Precedence::last);
  void expose_mpi_launcher(const Need& need, const fs::path& library_folder);

  void expose_for_running(const Paths& library_folders);

  Environment environment_with_layer() const;
  Layer finish(const Need& need, const fs::path& folder);
  Layer with_id();

  Layer layer_;
  LayerBase base_;
  Environment environment_;  ///< without the new layer
  fs::path prefix_;          ///< of the layer's packages, if it has any
};

}  // namespace underpin
