#!/usr/bin/env bash
# Run by ../aarch64.sh: advice names the packages of AArch64.
# shellcheck source=../../e2e/lib.sh
source "$(dirname "$0")/../../e2e/lib.sh"

echo 'host_config.h:132:2: error: #error -- unsupported GNU version! gcc versions later than 11 are not supported!' >log
expect 1 underpin explain --log-only log
says gxx_linux-aarch64=11

echo "error: command 'aarch64-linux-gnu-gcc' failed: No such file or directory" >log
expect 1 underpin explain --log-only log
says 'apt-get install gcc'
