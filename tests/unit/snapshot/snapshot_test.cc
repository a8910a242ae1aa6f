#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "snapshot/differences.h"
#include "snapshot/masker.h"
#include "snapshot/snapshot_file.h"

namespace underpin {
namespace {

Snapshot gpu_node() {
  Snapshot snapshot{.node = "gpu1"};
  Machine& machine = snapshot.machine;
  machine.host = {"ubuntu", "22.04", "Ubuntu", "5.15.0-91", "x86-64", "2.35", "apt-get"};
  machine.tools = {{"gcc", "/usr/bin/gcc", "11.4.0", true}};
  machine.gpu.driver = {.has_card = true, .module_version = "550.54", .may_open_nodes = false};
  machine.gpu.answer =
      CudaAnswer{.outcome = CudaAnswer::Outcome::hung, .gpus = {{"A100", {{"memory_bytes", 80}}}}};
  machine.gpu.amd = {.kfd = DeviceNode{"/dev/kfd", false, 0660, 109}, .gpus = {{"gfx90a"}}};
  machine.cuda.toolkits = {{"/cuda/bin/nvcc", "/cuda", "12.4"}};
  machine.compilations.nvcc = Compilation{"/cuda/bin/nvcc", {.ending = {.exit_code = 1}}};
  machine.capacity.memory.machine = 540'000'000'000;
  machine.capacity.address_space.soft = UINT64_MAX - 1;
  machine.settings.variables.set("LD_LIBRARY_PATH", "/a:/b");
  snapshot.targets = {{"app", true, "", {{"libmpi.so.40", "/a", "libmpi.so.40", "aa"}}}};
  return snapshot;
}

TEST(SnapshotFile, IsReadAsItWasWritten) {
  const std::string text = snapshot_json(gpu_node()).dump();
  const Snapshot again = parse_snapshot(text, "x");
  EXPECT_EQ(snapshot_json(again).dump(), text);
  EXPECT_FALSE(again.machine.gpu.driver.may_open_nodes);
  EXPECT_EQ(again.machine.gpu.answer.value().outcome, CudaAnswer::Outcome::hung);
  EXPECT_EQ(again.machine.capacity.address_space.soft, UINT64_MAX - 1);
}

TEST(SnapshotFile, OneFromBeforeAmdGpusOpensWhole) {
  const std::string text = R"({"underpin_snapshot": 1, "made_by": "0.1.0",
    "machine": {"host": {"architecture": "x86-64"}, "gpu": {
    "driver": {"has_card": true, "module_version": "580.65.06", "has_nouveau": false,
      "has_uvm_module": true, "has_uvm_node": true, "gpu_nodes": 1, "may_open_nodes": true,
      "library": "/driver/libcuda.so.580.65.06", "library_version": "580.65.06", "is_stub": false,
      "searched_folder": "/driver"},
    "installation": {"is_from_run_file": true, "has_kernel_headers": true, "has_secure_boot": true},
    "desktop": {"is_present": true, "has_other_gpu": true, "xorg_demands_nvidia": false,
      "has_foreign_authority": false},
    "answer": {"outcome": "done", "last_call": "cuDeviceGetAttribute", "error": 0,
      "newest_cuda": "13.0", "version": 0,
      "gpus": [{"model": "A10", "attributes": {"major": 8, "minor": 6}}], "right_results": 0}}}})";
  const Snapshot snapshot = parse_snapshot(text, "x");
  const Json again = snapshot_json(snapshot)["machine"]["gpu"];
  const Json stored = Json::parse(text).value()["machine"]["gpu"];
  for (const char* key : {"driver", "installation", "desktop", "answer"}) {
    EXPECT_EQ(again[key].dump(), stored[key].dump());
  }
  EXPECT_FALSE(snapshot.machine.gpu.amd.has_card);
}

TEST(SnapshotFile, EveryTruncationIsToldAsOne) {
  const std::string text = snapshot_json(gpu_node()).dump();
  for (std::size_t size = 1; size < text.size(); ++size) {
    EXPECT_THAT([&] { parse_snapshot(text.substr(0, size), "x"); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("truncated")));
  }
}

TEST(SnapshotFile, DamageIsRefusedOrCanBeJudged) {
  const std::string text = snapshot_json(gpu_node()).dump();
  EXPECT_TRUE(rc::check([&] {
    std::string damaged = text;
    for (int count = 0; count < 3; ++count) {
      damaged[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size()))] =
          *rc::gen::element('0', 'x');
    }
    try {
      const Snapshot snapshot = parse_snapshot(damaged, "x");
      check_up_snapshot(std::nullopt, snapshot);
      RC_ASSERT(compare_snapshots(snapshot, snapshot).empty());
    } catch (const Error& refusal) {
      RC_ASSERT(std::string_view(refusal.what()).starts_with("x is "));
    }
  }));
}

Strings ranked_changes(const Snapshot& changed) {
  Strings lines;
  for (const Difference& one : compare_snapshots(gpu_node(), changed)) {
    lines.push_back(format("{} {}", risk_names.of(one.risk()), one.second));
  }
  return lines;
}

TEST(Differences, ComeLikeliestFirst) {
  Snapshot other = gpu_node();
  other.machine.tools[0].version = "11.4.1";
  other.machine.gpu.driver.module_version = "535.10";
  other.machine.settings.variables.set("LD_LIBRARY_PATH", "/b:/a");
  EXPECT_EQ(ranked_changes(other), (Strings{"high has NVIDIA module 535.10",
                                            "medium has LD_LIBRARY_PATH in the order /b:/a",
                                            "low has gcc 11.4.1 (at /usr/bin/gcc)"}));
}

TEST(Differences, MemoryDiffersByAModuleAndNotByWhatTheKernelKeeps) {
  Snapshot other = gpu_node();
  other.machine.capacity.memory.machine -= 9'000'000;
  EXPECT_THAT(ranked_changes(other), testing::IsEmpty());
  other.machine.capacity.memory.machine -= 34'000'000'000;
  EXPECT_THAT(ranked_changes(other), testing::SizeIs(1));
}

TEST(Masker, HidesTheUserAndSparesLookAlikes) {
  const Masker mask(
      Environment({{"HOME", "/users/ada/"}, {"USER", "ada"}, {"TOKENIZERS_PARALLELISM", "false"}}));
  EXPECT_EQ(mask("-I/users/ada/x:/users/ada /tmp/pytest-of-ada"),
            "-I/home/USER/x:/home/USER /tmp/pytest-of-USER");
  EXPECT_EQ(mask("/users/adam false Ada canada"), "/users/adam false Ada canada");
  EXPECT_EQ(mask("https://a:p@ss@host/x https://a:p/ss@host"),
            "https://***@host/x https://***@host");
  EXPECT_EQ(mask("https://a:12/b c@host/x"), "https://***@host/x");
  EXPECT_EQ(Masker(Environment(Environment::Variables{{"USER", "ubuntu"}}))("ubuntu 22.04"),
            "ubuntu 22.04");
}

TEST(Facts, ForgetANodesNameUnlessSoftwareHasItToo) {
  Facts facts = {{Topic::check, "path", "/scratch/n01/lib:/usr/local/cuda/lib64"}};
  forget_node_name(facts, "cuda");
  forget_node_name(facts, "n01.cluster");
  EXPECT_EQ(facts.front().value, "/scratch/NODE/lib:/usr/local/cuda/lib64");
}

}  // namespace
}  // namespace underpin
