#include "system/tree_search.h"

#include <gmock/gmock.h>

#include "support/scratch.h"

namespace underpin {
namespace {

using testing::ElementsAre;

TreeContents libraries_in(const Scratch& scratch, SearchLimit limit) {
  return search_tree(
      "/",
      {[](const fs::path& folder) { return folder.filename() != "skipped"; },
       [](const fs::path&, std::string_view name) { return name.ends_with(".so"); }, limit},
      Root(scratch.path()));
}

TEST(TreeSearch, GivesTheShallowestFirst) {
  const Scratch scratch;
  scratch.shell(
      "mkdir -p a/x a/y b/z skipped; ln -s a link;"
      "touch z.so a/y/1.so b/z/2.so b/z/1.so b/3.so b/data skipped/4.so");
  const TreeContents tree = libraries_in(scratch, {.folders = 6, .entries = 13});
  EXPECT_TRUE(tree.is_complete);
  EXPECT_THAT(tree.folders, ElementsAre("/", "/a", "/b", "/a/x", "/a/y", "/b/z"));
  EXPECT_THAT(tree.files, ElementsAre("/z.so", "/b/3.so", "/a/y/1.so", "/b/z/1.so", "/b/z/2.so"));
  EXPECT_FALSE(libraries_in(scratch, {.folders = 5}).is_complete);
  EXPECT_FALSE(libraries_in(scratch, {.entries = 12}).is_complete);
}

TEST(TreeSearch, ReadsACrowdOfFoldersLast) {
  const Scratch scratch;
  scratch.shell("mkdir -p a z/deep/down; touch z/deep/down/1.so; cd a; mkdir $(seq 50)");
  const TreeContents tree = libraries_in(scratch, {.folders = 10});
  EXPECT_FALSE(tree.is_complete);
  EXPECT_THAT(tree.files, ElementsAre("/z/deep/down/1.so"));
}

TEST(TreeSearch, ReadsALongFolderLast) {
  const Scratch scratch;
  scratch.shell("mkdir -p a z/deep; touch z/deep/1.so; cd a; seq 10500 | xargs touch");
  const TreeContents tree = libraries_in(scratch, {.entries = 10'400});
  EXPECT_FALSE(tree.is_complete);
  EXPECT_THAT(tree.files, ElementsAre("/z/deep/1.so"));
}

}  // namespace
}  // namespace underpin
