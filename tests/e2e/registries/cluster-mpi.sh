#!/usr/bin/env bash
# `cluster -- verify mpi` runs one job of real MPICH across the nodes, under Slurm and over ssh.
before_isolation() { conda_prefix mpich 'mpich=4.2=h*'; }
# shellcheck source=../cluster.sh
source "$(dirname "$0")/../cluster.sh"

PATH=$CLUSTER_HOSTS_SCRATCH/mpich/bin:$PATH
export MPICH_CC=cc LD_LIBRARY_PATH=$CLUSTER_HOSTS_SCRATCH/mpich/lib
start_slurm gpu1 gpu2 gpu3
start_sshd gpu1 gpu2 gpu3
echo "export PATH=$PATH MPICH_CC=cc LD_LIBRARY_PATH=$LD_LIBRARY_PATH" >~/.bashrc
on_three=(--json --nodes 'gpu[1-3]' --copy-to /var/tmp -- verify mpi)

# Under a plain srun, each rank of this MPICH believes that it is alone.
expect 0 underpin cluster "${on_three[@]}"
json .mpi_job.summary '3 ranks on gpu[1-3] passed the ring and all-reduce test, under srun --mpi=pmi2'
json '.findings[0] | "\(.severity) \(.code)"' 'warning mpi-launcher-mismatch'
follow_remedy
expect 0 underpin cluster "${on_three[@]}"
json '"\(.mpi_job.result) \(.findings)"' 'passed []'

expect 0 underpin cluster --engine clush "${on_three[@]}"
json .mpi_job.result passed
same "$(find "$nodes"/*/tmp -type f)" ''

# Each node passes by itself, and the launcher cannot reach the others.
HYDRA_LAUNCHER=ssh HYDRA_LAUNCHER_EXEC=/bin/false expect 1 underpin cluster --engine clush --timeout 20 "${on_three[@]}"
json '"\(.groups[0].nodes) \(.mpi_job.result)"' 'gpu[1-3] failed'
