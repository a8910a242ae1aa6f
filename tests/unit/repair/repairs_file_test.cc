#include "repair/repairs_file.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "system/hash.h"

namespace underpin {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// As released. Every later underpin must read it to the same effect.
constexpr std::string_view format_1 = R"(format = 1

[[layer]]
id = "70199020"
code = "missing-library"
subject = "libmpi.so.12"
summary = "unpack mpich"

[[layer.expose]]
variable = "LD_LIBRARY_PATH"
mode = "append"
base = "packages"
path = "lib"
only = ["libmpi.so.12"]

[[layer.package]]
origin = "conda-forge"
name = "mpich"
version = "4.3.0"
file = "mpich-4.3.0-0.conda"
sha256 = "eacc"
size = 6522
)";

TEST(RepairsFile, ReadsFormat1AndKeepsItsLayersAndApprovals) {
  const Layers layers = parse_repairs(format_1, "repairs.toml");
  ASSERT_EQ(layers.size(), 1);
  EXPECT_THAT(serialise_repairs(layers),
              testing::EndsWith(replace_all(format_1, "format = 1", "format = 2")));
  EXPECT_EQ(effect_hash(layers[0]),
            "7bd21b8516596a45fe2e9f13de3d845eb603e226f7d1d287034ee4fc2b7a4144");
}

TEST(RepairsFile, NamesTheLineOfAMistake) {
  const auto refuses = [](std::string_view from, std::string_view to, const char* message) {
    EXPECT_THAT([&] { parse_repairs(replace_all(format_1, from, to), "r.toml"); },
                ThrowsMessage<Error>(HasSubstr(message)));
  };
  refuses("LD_LIBRARY_PATH", "X; reboot", "r.toml:10: variable");
  refuses("append", "add", "r.toml:11: mode: `add`");
  refuses("\"lib\"", "\"/lib\"", "r.toml:13: path");
  refuses("[\"libmpi", "[\"../libmpi", "r.toml:14: only");
  refuses("only", "onyl", "r.toml:14: onyl");
  refuses("6522", "", "r.toml:22:");
  refuses("[[layer.package]]", "[[!", "r.toml:16:");
}

RC_GTEST_PROP(RepairsFile, KeepsAnyText, ()) {
  const auto piece = rc::gen::element<std::string>("\"", "\\", "'''", "\n", "\r", "\x1b", "\x7f",
                                                   "#", "]]", " ", "库", "a");
  const std::string text = join(*rc::gen::container<Strings>(piece), "");
  const Exposure exposure{"PATH",     Exposure::Mode::set, Exposure::Base::project,
                          "p" + text, {"x" + text},        {"y" + text},
                          text};
  const Effects effects{.exposures = {exposure},
                        .flags = {text},
                        .forgotten = {text},
                        .stale = {text},
                        .extends_prefix = *rc::gen::arbitrary<bool>(),
                        .overlays_usr = *rc::gen::arbitrary<bool>()};
  const Layers read =
      parse_repairs(serialise_repairs({{"id", "code", text, text, {}, effects}}), "");
  RC_ASSERT(read.at(0).summary == text);
  RC_ASSERT(read.at(0).effects == effects);
}

}  // namespace
}  // namespace underpin
