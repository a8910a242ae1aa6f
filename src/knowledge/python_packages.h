#pragma once

#include "base/text.h"
#include "elf/device_code.h"

namespace underpin {

// knowledge/python-packages.toml explains the fields.

struct BuildSigns {
  std::string module;
  std::string file;
  std::string cuda;
  std::string rocm;
  std::string plain;
  Strings kernels;
  std::string cuda_12;
  std::string index;
  std::string rocm_variant;
};

const std::vector<BuildSigns>& build_signs();

struct TorchVariant {
  std::string name;
  std::string cuda;
  Capability oldest;
  Capability newest;
};

std::vector<TorchVariant> torch_variants();

struct ImportHabits {
  std::string module;
  std::string releases;
  Strings opens;
  Strings demands;
  Strings demands_no_older;
  Strings needs;
  bool opens_first = false;
  bool same_cuda = false;
  bool numpy_in_library = false;
  bool survives_numpy = false;
};

const std::vector<ImportHabits>& import_habits();

/// All is empty for a module of which nothing is known.
ImportHabits import_habits_of(const std::string& module);

}  // namespace underpin
