#include "trace/misses.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "base/escape.h"
#include "elf/elf_file.h"
#include "system/probe_files.h"

namespace underpin {
namespace {

using testing::ElementsAre;
using SearchKind = watch::Slot::Kind;

Strings labels_of(const std::vector<FailedSearch>& searches) {
  Strings labels;
  for (const Miss& miss : misses_of(searches, 0)) {
    labels.push_back(format("{} {}", need_kinds.of(miss.need.kind), miss.need.name));
  }
  return labels;
}

FailedSearch search_of(Strings paths, std::string program = "tool") {
  return {SearchKind::file, paths.size(), 0, std::move(program), std::move(paths)};
}

TEST(Misses, AreNamedAsTheBuildAskedForThem) {
  EXPECT_THAT(
      labels_of({search_of({"/usr/local/include/Eigen/Core", "/usr/include/Eigen/Core"}),
                 search_of({"/usr/lib/gcc/libz.so"}),
                 search_of({"/usr/lib/pkgconfig/gtk+-3.0.pc"}),
                 search_of({"/usr/bin/fmtConfig.cmake"}),
                 search_of({"/usr/local/bin/m4", "/usr/bin/m4"}),
                 search_of({"/usr/local/lib/x/perl/5.36.0/XML/Parser.pm"}),
                 search_of({"/usr/bin/gnm"}, "collect2"),
                 search_of({"/usr/bin/pyvenv.cfg"}),
                 {SearchKind::python_code, 0, 0, "", {"python3", "import a.b; from c import d"}}}),
      ElementsAre("header Eigen/Core", "link-library z", "pkg-config gtk+-3.0", "cmake-package fmt",
                  "program m4", "perl-module XML/Parser.pm", "python-module c", "python-module a"));
}

TEST(Misses, KeepTheFoldersThatTheBuildNamed) {
  const Misses misses =
      misses_of({search_of({"/usr/include/lua5.3/lua.h", "/usr/include/lua.h"})}, 0);
  EXPECT_THAT(misses.at(0).need.include_folders, ElementsAre("/usr/include/lua5.3"));
}

TEST(Misses, HaveNamesThatAreSafeInAnyCommand) {
  const Strings pieces = {"/usr/include/",
                          "/usr/bin/",
                          "lib",
                          "a",
                          ".so",
                          ".pc",
                          ".h",
                          "/",
                          "..",
                          "-",
                          " ",
                          ";",
                          "\x1b",
                          "$(",
                          "Config.cmake"};
  EXPECT_TRUE(rc::check([&] {
    const auto few = rc::gen::container<Strings>(*rc::gen::inRange<std::size_t>(1, 6),
                                                 rc::gen::elementOf(pieces));
    for (const Miss& miss : misses_of({search_of({join(*few, "")})}, 0)) {
      RC_ASSERT(shell_quote(miss.need.name) == miss.need.name);
      RC_ASSERT(!miss.need.name.starts_with('-') && !contains_text(miss.need.name, ".."));
    }
  }));
}

TEST(Watcher, NeedsNothingAfterGlibc217) {
  const ElfFile library{Bytes(probes::watcher_library())};
  ASSERT_FALSE(library.imports().empty());
  for (const Import& import : library.imports()) {
    EXPECT_FALSE(import.version != nullptr &&
                 version_less("GLIBC_2.17", std::string(import.version->name)))
        << import.name;
  }
}

}  // namespace
}  // namespace underpin
