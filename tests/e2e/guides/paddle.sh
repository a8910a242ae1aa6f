#!/usr/bin/env bash
# docs/guides/paddle.md shows what underpin prints.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../guide.sh
source "$repository/tests/e2e/guide.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"
# shellcheck source=../sources.sh
source "$repository/tests/e2e/sources.sh"

[[ ! -e /usr/include/nccl.h ]] || skip 'NCCL is installed'
(($(ulimit -Hn) >= 2048)) || skip 'the hard limit on open files is low'
hide_usr_local
without_packages
skip_compile_probes
mkdir ~/work && cd ~/work
ulimit -Sn 1024
replays paddle.md 'Check before you build' 1

mkdir -p ~/nccl/include ~/conda/conda-meta
echo '#define NCCL_MAJOR 2' >~/nccl/include/nccl.h
python3 -m venv --without-pip ~/conda
echo 'int part;' | gcc -c -xc - -o part.o
ar rc libpart.a part.o
cat >Makefile <<'END'
all: config.py train.o archives
config.py:
	@python3 -c 'import yaml' && touch $@
train.o: train.cc
	@g++ -Wall -Werror -c train.cc
archives:
	@python3 -c 'kept = [open("libpart.a") for _ in range(1500)]'
END
cat >train.cc <<'END'
#include <nccl.h>
#include <string>
std::string name() { std::string text; return std::move(text); }
END
PATH=~/conda/bin:$PATH replays paddle.md 'Repair a build that fails' 0

echo '/usr/lib/gcc/x86_64-linux-gnu/9/include/avx512fintrin.h(9146): error: identifier "__builtin_ia32_rndscaless_round" is undefined' >build.log
replays paddle.md "nvcc against GCC's AVX-512 headers" 1
