#include "packages/downloads.h"

#include "base/error.h"
#include "packages/download_meter.h"
#include "system/hash.h"
#include "system/mapped_file.h"

namespace underpin {
namespace {

void verify_download(const fs::path& archive, const Package& package) {
  const MappedFile file(archive);
  if (file.bytes().size() < package.size) {
    throw Error(format("the download of {} was interrupted after {} of {} bytes", package.file_name,
                       file.bytes().size(), package.size));
  }
  if (sha256(file.bytes()) != package.sha256) {
    throw Error(
        format("{} does not have the SHA-256 hash that its index gives", package.file_name));
  }
}

struct DownloadBatch {
  Packages packages;
  std::uint64_t size = 0;
};

std::vector<DownloadBatch> batches_of(const Packages& packages, std::uint64_t size_limit) {
  std::vector<DownloadBatch> batches;
  for (const Package& package : packages) {
    if (batches.empty() || batches.back().size + package.size >= size_limit) {
      batches.emplace_back();
    }
    batches.back().packages.push_back(package);
    batches.back().size += package.size;
  }
  return batches;
}

}  // namespace

void download_each(Packages packages, PackageSource& source, const fs::path& folder,
                   const Progress& progress,
                   const std::function<void(const Package&, const fs::path& archive)>& use) {
  source.locate(packages);
  std::size_t count = 0;
  for (const DownloadBatch& batch : batches_of(packages, source.bytes_per_download())) {
    for (const Package& package : batch.packages) {
      progress(format("[{}/{}] fetching {} {} ({})", ++count, packages.size(), package.name,
                      package.version, human_size(package.size)));
    }
    if (batch.packages.size() > 1) {
      source.download_together(batch.packages, folder,
                               download_meter(folder, batch.size, progress));
    }
    for (const Package& package : batch.packages) {
      const fs::path archive = folder / package.file_name;
      if (!is_file(archive)) {
        source.download(package, folder, download_meter(archive, package.size, progress));
      }
      verify_download(archive, package);
      use(package, archive);
      fs::remove(archive);
    }
  }
}

}  // namespace underpin
