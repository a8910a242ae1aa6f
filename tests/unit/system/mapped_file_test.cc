#include "system/mapped_file.h"

#include <gmock/gmock.h>

#include "system/files.h"

namespace underpin {
namespace {

TEST(MappedFile, HasTheSameBytesForABriefUse) {
  const TemporaryFolder folder(testing::TempDir());
  for (const std::size_t size : {0U, 200'000U, 1'000'000U}) {
    const std::string content(size, 'x');
    write_file(folder.path() / "file", content);
    int error = 0;
    const MappedFile file(folder.path() / "file", error, MappedFile::Use::brief);
    file.release_pages();
    EXPECT_EQ(error, 0);
    EXPECT_TRUE(file.bytes() == content) << size;
  }
}

}  // namespace
}  // namespace underpin
