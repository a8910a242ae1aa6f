#include "loader/library_files.h"

#include "system/identity.h"

namespace underpin {
namespace {

/// LD_ASSUME_KERNEL can make the kernel seem older, and never newer.
std::optional<Kernel> kernel_for_loader(const Environment& environment) {
  const auto real = Kernel::parse(kernel_release());
  const auto assumed = Kernel::parse(environment.get("LD_ASSUME_KERNEL").value_or(""));
  return assumed ? std::min(real, assumed) : real;
}

}  // namespace

LibraryFiles::LibraryFiles(Root root)
    : root_(std::move(root)),
      cache_file_(root_.map("/etc/ld.so.cache", cache_error_)),
      cache_(Bytes(cache_file_.bytes())) {}

const std::shared_ptr<const ElfFile>& LibraryFiles::open(const std::string& path) {
  std::shared_ptr<const ElfFile>& known = by_path_[path];
  if (!known) {
    int error = 0;
    MappedFile mapping = root_.map(path, error);
    std::shared_ptr<const ElfFile>& same = error == 0 ? by_id_[mapping.id()] : by_error_[error];
    if (!same) {
      same = std::make_shared<const ElfFile>(std::move(mapping), error);
    }
    known = same;
  }
  return known;
}

std::shared_ptr<const ElfFile> LibraryFiles::open_once(const std::string& path) const {
  int error = 0;
  MappedFile mapping = root_.map(path, error);
  const auto known = by_id_.find(mapping.id());
  return known != by_id_.end() ? known->second
                               : std::make_shared<const ElfFile>(std::move(mapping), error);
}

const std::shared_ptr<const Glibc>& LibraryFiles::glibc(const std::string& interpreter,
                                                        const Environment& environment) {
  const ElfFile& file = *open(interpreter);
  const auto [entry, is_new] = glibcs_.try_emplace(file.id());
  if (!is_new) {
    return entry->second;
  }
  if (auto read = Glibc::read(file, Cpu::of_this_machine(), kernel_for_loader(environment))) {
    if (read->minor_version < Glibc::first_that_tells_version) {
      read->take_version_from(*open(root_.real_path(interpreter).parent_path() / "libc.so.6"));
    }
    entry->second = std::make_shared<const Glibc>(std::move(*read));
  }
  return entry->second;
}

const Strings& LibraryFiles::prefixes(const std::string& folder, const Glibc& glibc) {
  const auto [entry, is_new] = prefixes_[&glibc].try_emplace(folder);
  if (is_new && root_.is_folder(folder)) {
    const std::string base = folder.ends_with('/') ? folder : folder + '/';
    for (const std::string& subfolder : glibc.tuned_subfolders) {
      if (root_.is_folder(base + subfolder)) {
        entry->second.push_back(base + subfolder + '/');
      }
    }
    entry->second.push_back(base);
  }
  return entry->second;
}

}  // namespace underpin
