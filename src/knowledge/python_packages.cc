#include "knowledge/python_packages.h"

#include "knowledge/embedded.h"

namespace underpin {
namespace {

std::vector<TomlTable> python_rows(std::string_view key) {
  static const TomlTable file = embedded_table("python-packages.toml");
  return file.tables(key);
}

}  // namespace

const std::vector<BuildSigns>& build_signs() {
  static const std::vector<BuildSigns> all = [] {
    std::vector<BuildSigns> read;
    for (const TomlTable& row : python_rows("build")) {
      row.allow_only({"module", "file", "cuda", "rocm", "plain", "kernels", "cuda_12", "index",
                      "rocm_variant", "source"});
      read.push_back({row.text("module"), row.text_or("file", ""), row.text_or("cuda", ""),
                      row.text_or("rocm", ""), row.text_or("plain", ""), row.texts("kernels"),
                      row.text_or("cuda_12", ""), row.text_or("index", ""),
                      row.text_or("rocm_variant", "")});
    }
    return read;
  }();
  return all;
}

std::vector<TorchVariant> torch_variants() {
  std::vector<TorchVariant> variants;
  for (const TomlTable& row : python_rows("variant")) {
    variants.push_back({row.text("name"),
                        row.text("cuda"),
                        {static_cast<unsigned>(row.integer("oldest"))},
                        {static_cast<unsigned>(row.integer("newest"))}});
  }
  return variants;
}

const std::vector<ImportHabits>& import_habits() {
  static const std::vector<ImportHabits> all = [] {
    std::vector<ImportHabits> read;
    for (const TomlTable& row : python_rows("import")) {
      row.allow_only({"module", "releases", "opens", "demands", "demands_no_older", "needs",
                      "opens_first", "same_cuda", "numpy_in_library", "survives_numpy", "source"});
      read.push_back({row.text("module"), row.text_or("releases", ""), row.texts("opens"),
                      row.texts("demands"), row.texts("demands_no_older"), row.texts("needs"),
                      row.flag("opens_first"), row.flag("same_cuda"), row.flag("numpy_in_library"),
                      row.flag("survives_numpy")});
    }
    return read;
  }();
  return all;
}

ImportHabits import_habits_of(const std::string& module) {
  const auto found = std::ranges::find(import_habits(), module, &ImportHabits::module);
  return found == import_habits().end() ? ImportHabits() : *found;
}

}  // namespace underpin
