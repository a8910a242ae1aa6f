#include "system/download.h"

#include <gmock/gmock.h>

#include "support/scratch.h"

namespace underpin {
namespace {

const Environment with_curl(Environment::Variables{{"PATH", "/usr/bin:/bin"}});

TEST(Download, AUrlCannotAddToCurlsConfiguration) {
  const Scratch scratch;
  write_file(scratch / "a\"b\\c", "content");
  EXPECT_EQ(download_range(format("file://{}", scratch / "a\"b\\c"), 0, 3, with_curl), "con");
  const std::string url =
      format("file://{}\"\ndump-header = \"{}", scratch / "absent", scratch / "written");
  EXPECT_THROW(download_range(url, 0, 3, with_curl), DownloadError);
  EXPECT_FALSE(has_entry(scratch / "written"));
}

TEST(Download, AComplaintAboutAProxyLacksItsPassword) {
  const Connection connection{.proxy = "http://me:s3cret@127.0.0.1:no-port"};
  EXPECT_THAT([&] { download_range("http://127.0.0.1/file", 0, 1, with_curl, connection); },
              testing::ThrowsMessage<DownloadError>(testing::AllOf(
                  testing::HasSubstr("proxy"), testing::Not(testing::HasSubstr("s3cret")))));
}

}  // namespace
}  // namespace underpin
