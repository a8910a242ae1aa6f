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
  return by_path_.get(path, [&] {
    int error = 0;
    const MappedFile mapping = root_.map(path, error);
    const auto read = [&] { return std::make_shared<const ElfFile>(mapping, error); };
    return error == 0 ? by_id_.get(mapping.id(), read) : by_error_.get(error, read);
  });
}

std::shared_ptr<const ElfFile> LibraryFiles::open_once(const std::string& path) const {
  if (const auto* known = by_path_.find(path)) {
    return *known;
  }
  int error = 0;
  MappedFile mapping = root_.map(path, error, MappedFile::Use::brief);
  const auto* known = by_id_.find(mapping.id());
  return known != nullptr ? *known : std::make_shared<const ElfFile>(std::move(mapping), error);
}

bool LibraryFiles::is_program(const std::string& path) {
  return is_program_.get(path, [&] { return root_.is_program(path); });
}

const std::shared_ptr<const Glibc>& LibraryFiles::glibc(const std::string& interpreter,
                                                        const Environment& environment) {
  const ElfFile& file = *open(interpreter);
  return glibcs_.get(file.id(), [&] {
    auto read = Glibc::read(file, Cpu::of_this_machine(), kernel_for_loader(environment));
    if (read && read->minor_version < Glibc::first_that_tells_version) {
      read->take_version_from(*open(root_.real_path(interpreter).parent_path() / "libc.so.6"));
    }
    return read ? std::make_shared<const Glibc>(std::move(*read)) : nullptr;
  });
}

const Strings& LibraryFiles::prefixes(const std::string& folder, const Glibc& glibc) {
  return prefixes_.get({&glibc, folder}, [&] {
    Strings found;
    if (root_.is_folder(folder)) {
      const std::string base = folder.ends_with('/') ? folder : folder + '/';
      for (const std::string& subfolder : glibc.tuned_subfolders) {
        if (root_.is_folder(base + subfolder)) {
          found.push_back(base + subfolder + '/');
        }
      }
      found.push_back(base);
    }
    return found;
  });
}

}  // namespace underpin
