#include "elf/search_path_edit.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "system/process.h"

namespace underpin {
namespace {

RC_GTEST_PROP(SearchPathEdit, AddsWhatIsAskedAndKeepsTheRest, ()) {
  const auto name = rc::gen::nonEmpty(rc::gen::container<std::string>(rc::gen::inRange('a', 'z')));
  const Strings first = *rc::gen::nonEmpty(rc::gen::container<Strings>(name));
  const std::string second = *name;
  const ElfFile original("/bin/true");
  const std::string once = with_additions(original, {first}).value();
  const ElfFile edited{Bytes(once)};
  RC_ASSERT(edited.runpath() == join(first, ":"));
  RC_ASSERT(edited.needed() == original.needed());
  RC_ASSERT(edited.imports().size() == original.imports().size());

  const std::string with_library = with_additions(original, {.library = second}).value();
  const ElfFile needy{Bytes(with_library)};
  RC_ASSERT(!needy.runpath());
  RC_ASSERT(needy.needed().back() == second);
}

TEST(SearchPathEdit, AnEditedProgramStartsAndLoadsTheAddedLibrary) {
  const TemporaryFolder folder(fs::temp_directory_path());
  const auto run_with = [&](const std::string& library) {
    const fs::path program = folder.path() / "true";
    write_file(program, with_additions(ElfFile("/bin/true"), {{"/absent"}, library}).value());
    fs::permissions(program, fs::perms::owner_all);
    return capture({{program}, {}});
  };
  EXPECT_TRUE(run_with("libm.so.6").succeeded());
  EXPECT_THAT(run_with("libabsent.so.1").errors, testing::HasSubstr("libabsent.so.1"));
}

TEST(SearchPathEdit, LeavesAloneAFileWithDataAtItsEnd) {
  const std::string bytes = read_file("/bin/true", 10'000'000) + "an archive";
  EXPECT_EQ(with_additions(ElfFile(Bytes(bytes)), {{"/lib"}}), std::nullopt);
  EXPECT_EQ(with_additions(ElfFile(Bytes("#!/bin/sh\n")), {{"/lib"}}), std::nullopt);
}

}  // namespace
}  // namespace underpin
