#include "machine/memory.h"

#include "support/scratch.h"

namespace underpin {
namespace {

constexpr auto make_proc = R"(
  mkdir -p proc/self
  echo 'MemTotal: 8000 kB' >proc/meminfo
  echo 'oom_kill 9' >proc/vmstat
)";

TEST(Memory, TakesTheTightestLimitAndNearestCountOfCgroupsVersion2) {
  const Scratch top;
  top.shell(std::string(make_proc) + R"(
    echo 0::/job/step >proc/self/cgroup
    mkdir -p sys/fs/cgroup/job/step && cd sys/fs/cgroup/job
    echo 4096 >memory.max
    echo max >step/memory.max
    printf 'oom 5\noom_kill 2\n' >step/memory.events
  )");
  EXPECT_EQ(memory_size(top.path()).machine, 8000 * 1024);
  EXPECT_EQ(memory_size(top.path()).limit, 4096);
  EXPECT_EQ(memory_kills(top.path()), 2);
}

TEST(Memory, ReadsCgroupsVersion1AsAContainerSeesThem) {
  const Scratch top;
  top.shell(std::string(make_proc) + R"(
    printf '4:memory:/pod1.slice:cri-containerd:1f\n0::/\n' >proc/self/cgroup
    mkdir -p sys/fs/cgroup/memory && cd sys/fs/cgroup/memory
    echo 9223372036854771712 >memory.limit_in_bytes
    printf 'oom_kill_disable 0\noom_kill 3\n' >memory.oom_control
  )");
  EXPECT_EQ(memory_size(top.path()).limit, std::nullopt);
  EXPECT_EQ(memory_kills(top.path()), 3);
}

TEST(Memory, FallsBackOnTheMachinesCount) {
  const Scratch top;
  EXPECT_EQ(memory_kills(top.path()), std::nullopt);
  top.shell(make_proc);
  EXPECT_EQ(memory_kills(top.path()), 9);
}

}  // namespace
}  // namespace underpin
