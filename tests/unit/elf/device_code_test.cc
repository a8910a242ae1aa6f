#include "elf/device_code.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "elf/gfx_code.h"

namespace underpin {
namespace {

TEST(Capability, IsReadInThreeSpellings) {
  EXPECT_EQ(Capability::parse("sm_86"), Capability{86});
  EXPECT_EQ(Capability::parse("120"), Capability{120});
  EXPECT_EQ(Capability::parse("10.3"), Capability{103});
  for (const char* text : {"", "sm_", "8", "8.", "-86", "sm_86x", "99999999999999", "[N/A]"}) {
    EXPECT_EQ(Capability::parse(text), std::nullopt) << text;
  }
}

TEST(DeviceCode, RunsOnTheGpusThatItsFormAllows) {
  const auto served = [](const DeviceCode& code) {
    Strings names;
    for (const unsigned gpu : {75U, 80U, 86U, 89U, 90U, 100U, 103U, 120U}) {
      if (code.runs_on({gpu})) {
        names.push_back(std::to_string(gpu));
      }
    }
    return join(names, " ");
  };
  using enum DeviceCode::Form;
  EXPECT_EQ(served({sass, {86}}), "86 89");
  EXPECT_EQ(served({ptx, {89}}), "89 90 100 103 120");
  EXPECT_EQ(served({ptx, {100}, DeviceCode::Reach::family}), "100 103");
  EXPECT_EQ(served({ptx, {100}, DeviceCode::Reach::exact}), "100");
}

std::string little_endian(std::uint64_t number) {
  std::string bytes(sizeof number, '\0');
  std::memcpy(bytes.data(), &number, sizeof number);
  return bytes;
}

/// Its entries share one payload, and padding follows.
std::string offload_bundle(const Strings& targets, const std::string& payload) {
  constexpr std::size_t payload_offset = 1024;
  Strings ids = {"host-x86_64-unknown-linux--"};
  for (const std::string& target : targets) {
    ids.push_back("hipv4-amdgcn-amd-amdhsa--" + target);
  }
  std::string bundle = "__CLANG_OFFLOAD_BUNDLE__" + little_endian(ids.size());
  for (const std::string& id : ids) {
    bundle += little_endian(payload_offset) + little_endian(payload.size());
    bundle += little_endian(id.size()) + id;
  }
  bundle.resize(payload_offset);
  bundle += payload;
  bundle.resize((bundle.size() / 64 + 1) * 64);
  return bundle;
}

TEST(OffloadBundles, GiveAllTheirTargetsOrNoneWhenOneIsCutOff) {
  const Strings known = {"gfx90a:xnack-", "gfx90a:sramecc+:xnack+", "gfx942",     "gfx1030",
                         "gfx11-generic", "gfx9-4-generic:xnack+",  "amdgcnspirv"};
  const std::string decoy = offload_bundle({"gfx803"}, "");
  EXPECT_TRUE(rc::check([&] {
    std::string section;
    std::size_t last_start = 0;
    std::set<std::string> expected;
    for (int left = *rc::gen::inRange(1, 5); left > 0; --left) {
      const auto targets = *rc::gen::container<Strings>(*rc::gen::inRange<std::size_t>(1, 6),
                                                        rc::gen::elementOf(known));
      for (const std::string& target : targets) {
        expected.insert(target.substr(0, target.find(':')));
      }
      last_start = section.size();
      section += offload_bundle(targets, decoy + *rc::gen::arbitrary<std::string>());
    }
    const Strings found = read_offload_bundles(Bytes(section), [] {});
    RC_ASSERT(found.size() == expected.size());
    RC_ASSERT(std::set(found.begin(), found.end()) == expected);
    section.resize(last_start + *rc::gen::inRange<std::size_t>(24, 2048));
    RC_ASSERT(read_offload_bundles(Bytes(section), [] {}).empty());
  }));
}

}  // namespace
}  // namespace underpin
