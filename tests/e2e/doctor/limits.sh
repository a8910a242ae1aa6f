#!/usr/bin/env bash
# Limits that are misspelt or tight, of the shell, the cgroup and the disks.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

skip_compile_probes
need_machine
doctor() { expect "$1" on_machine underpin doctor --json; }

plant /etc/security/limits.conf '# raised for the link' '* soft noopen 20480' '* hard nofile 20480'
doctor 0
finds warning open-files-limit 'limits.conf:2 has no effect: noopen is not the name of a limit; the correct name is nofile'
plant /etc/security/limits.conf '* - memlock unlimited # for RDMA' '@hpc - ' $'* hard nofile 9000\r'
plant /etc/security/limits.d/stack.conf '* sfot stack 8192'
doctor 0
never_finds open-files-limit
finds warning ineffective-setting 'stack.conf:1 has no effect: sfot'

new_machine
as_root='ulimit -Sn 256' doctor 0
finds warning open-files-limit 'only 256 files'

plant /sys/fs/cgroup/memory.max 500000000
plant /sys/fs/cgroup/memory/memory.limit_in_bytes 500000000
plant /sys/fs/cgroup/cpu.max '100000 100000'
plant /sys/fs/cgroup/cpu/cpu.max '100000 100000'
MAX_JOBS=8 doctor 0
json '.machine.resources | "\(.memory_limit_bytes) \(.cpu_quota)"' '500000000 1'
finds warning out-of-memory 'for each job'
says 'MAX_JOBS=1'

new_machine
as_root='mount -t tmpfs -o size=64m shm /dev/shm' doctor 0
finds warning interconnect-failure '/dev/shm has only'
as_root="mount -t tmpfs -o size=1m small '$TMPDIR'" doctor 1
json '[.findings[] | select(.severity == "error") | .code] | join(" ")' disk-full
