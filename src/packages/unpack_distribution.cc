#include "base/error.h"
#include "packages/unpack.h"

namespace underpin {

void unpack_deb(const fs::path& archive, const PackageTree& tree) {
  constexpr std::uint64_t longest_script = 16'000'000;
  ArchiveReader for_script(ByteSource::of_file(archive), ArchiveReader::Format::ar);
  if (for_script.find("control.tar*")) {
    if (ArchiveReader control(for_script); control.find("*postinst")) {
      create_file(tree.script(), control.read_all(longest_script));
    }
  }
  ArchiveReader for_files(ByteSource::of_file(archive), ArchiveReader::Format::ar);
  if (!for_files.find("data.tar*")) {
    throw Error(format("cannot unpack {}: it has no data.tar", archive.filename()));
  }
  make_folders(tree.files());
  ArchiveReader(for_files).unpack_into(tree.files());
}

void unpack_rpm(const fs::path& archive, const PackageTree& tree, const Environment& environment) {
  make_folders(tree.files());
  ArchiveReader(ByteSource::of_file(archive), ArchiveReader::Format::rpm).unpack_into(tree.files());
  create_file(tree.script(),
              capture({{"rpm", "--query", "--nosignature",
                        "--queryformat=%{POSTIN}\n%{POSTTRANS}\n", "--package", archive},
                       helper_environment(environment)})
                  .output);
}

}  // namespace underpin
