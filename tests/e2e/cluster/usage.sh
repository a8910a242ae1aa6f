#!/usr/bin/env bash
# Mistakes are told before any node is asked, and saved snapshots are grouped without an engine.
# shellcheck disable=SC2016 # the backticks are those of messages
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# With no PATH there is no engine, so nothing here can reach a real cluster.
refuses() {
  PATH=$scratch/bin expect 2 underpin cluster "${@:2}"
  says "$1"
}
refuses 'either `-- SUBCOMMAND` or --from'
refuses 'not `fix`' -- fix -- make
refuses '`doctor --fix` cannot be used with cluster' -- doctor --fix
refuses '`snapshot -o` cannot be used with cluster' -- snapshot -o file
refuses 'see `underpin why --help`' -- why --no-such-option
refuses '--save can only be used with' --save out -- verify
refuses 'slurm or clush' --engine pbs -- doctor
refuses "neither Slurm's srun nor clush" -- doctor
refuses 'is not a folder' --from absent

mkdir saved
underpin snapshot -o one.json /bin/true
for node in gpu{008..012}; do
  jq --arg node "$node" '.node = $node | .machine.settings.variables.CPATH = "/local/\($node)/include"' \
    one.json >"saved/$node.json"
done
expect 0 underpin cluster --from saved
says 'gpu[008-012] agree'
jq '.machine.host.glibc = "2.17"' saved/gpu008.json >old.json
mv old.json saved/gpu008.json
truncate --size 900 saved/gpu010.json
expect 1 underpin cluster --from saved
says 'gpu[009,011-012] agree'
says 'high    gpu008 has glibc 2.17'
says 'gpu010 gave no readable answer: its file is truncated'
