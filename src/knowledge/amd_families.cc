#include "knowledge/amd_families.h"

#include "knowledge/embedded.h"

namespace underpin {

const std::vector<AmdFamily>& amd_families() {
  static const std::vector<AmdFamily> families = [] {
    std::vector<AmdFamily> read;
    for (const TomlTable& row : embedded_table("amd-gpus.toml").tables("family")) {
      row.allow_only({"generic", "members", "base", "version", "near"});
      read.push_back({row.text("generic"), row.texts("members"), row.text_or("base", ""),
                      row.text_or("version", ""), row.texts("near")});
    }
    return read;
  }();
  return families;
}

bool is_integrated_amd_gpu(const std::string& gfx) {
  static const Strings patterns = embedded_table("amd-gpus.toml").texts("integrated");
  return matches_any(patterns, gfx);
}

}  // namespace underpin
