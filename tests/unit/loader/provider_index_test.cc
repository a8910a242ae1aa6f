#include "loader/provider_index.h"

#include <gmock/gmock.h>

#include "loader/loader.h"

namespace underpin {
namespace {

TEST(ProviderIndex, NarrowsTheFilesDownOnceItIsAskedOften) {
  Loader loader{Environment()};
  const std::string libc = loader.resolve("libc.so.6", Architecture::native())->path;
  const std::string libm = loader.resolve("libm.so.6", Architecture::native())->path;
  Strings paths(1000, "/absent");
  paths.push_back(libm);
  ProviderIndex index(loader.files(), ProviderIndex::Kind::libraries, paths);
  EXPECT_EQ(index.may_define({"cos"}), paths);

  std::size_t offered = 0;
  for (int search = 0; search < 5000; ++search) {
    offered += index.may_define({"cos"}).size();
  }
  EXPECT_LT(offered, 500 * paths.size());

  index.add(libc);
  EXPECT_EQ(index.may_define({"printf", "cos", "sin"}), (Strings{libm, libc}));
  EXPECT_EQ(index.may_solve({0, UndefinedSymbol{"printf"}}), Strings{libc});
  EXPECT_EQ(index.may_solve({0, MissingLibrary{"libm.so.6"}}), Strings{libm});
  EXPECT_EQ(index.may_solve({0, CpuTooOld{4}}), Strings());
}

}  // namespace
}  // namespace underpin
