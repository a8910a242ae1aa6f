#!/usr/bin/env bash
# Real Open MPI and MPICH pass by themselves, and are caught when they are mixed.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

skip_compile_probes
conda_prefix open openmpi
conda_prefix mpich 'mpich=4.2=h*'
plain=$PATH

for pair in 'open Open MPI' 'mpich MPICH'; do
  PATH=$scratch/${pair%% *}/bin:$plain
  expect 0 underpin verify mpi --ranks 3
  says "3 ranks of ${pair#* }"
  expect 0 underpin doctor --json
  never_finds mpi-launcher-mismatch
done

for pair in 'open mpich' 'mpich open'; do
  mkdir "$pair"
  ln -s "$scratch/${pair% *}/bin/mpiexec" "$pair"
  PATH=$PWD/$pair:$scratch/${pair#* }/bin:$plain
  expect 1 underpin doctor --json
  finds error mpi-launcher-mismatch 'mpiexec belongs to'
  expect 1 underpin verify --json mpi
  first_finding mpi-launcher-mismatch mpiexec
  (follow_remedy && expect 0 underpin verify mpi)
  expect 0 underpin doctor --fix --yes
  expect 0 underpin exec -- underpin verify mpi
  underpin undo --all
done

# As Debian has both in one folder.
mkdir both
cp "$scratch/mpich/bin/mpicc" both
ln -s "$scratch/open/bin/mpiexec" "$scratch/mpich/bin/hydra_pmi_proxy" both
ln -s "$scratch/mpich/bin/mpiexec" both/mpiexec.mpich
PATH=$PWD/both:$plain
expect 0 underpin doctor --fix --yes
expect 0 underpin exec -- underpin verify mpi

# A launcher that tells nothing of itself is caught by the size of the world alone.
make_script site/mpiexec '[ "$1" = -n ] && shift 2 && "$@" && "$@"'
PATH=$PWD/site:$scratch/mpich/bin:$plain expect 1 underpin verify --json mpi
finds error mpi-launcher-mismatch 'started 2 copies of "rank 0 of 1"'
