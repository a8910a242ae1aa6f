#!/usr/bin/env bash
# The header of cuDNN or NCCL is compared with the library that would be loaded.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

hide_usr_local
skip_compile_probes
mkdir -p kit/include
export CPATH=$PWD/kit/include LD_LIBRARY_PATH=$PWD/kit/lib
cudnn_header() { printf '#define CUDNN_MAJOR %s\n#define CUDNN_MINOR %s\n#define CUDNN_PATCHLEVEL %s\n' "$@"; }

make_library kit/lib/libcudnn.so.8 'long cudnnGetVersion(void) { return 8204; }'
cudnn_header 8 2 4 >kit/include/cudnn_version.h
expect 0 underpin doctor --json
never_finds dependency-version-mismatch
json '.machine.cuda.cudnn | "\(.header_version) \(.library_version)"' '8.2.4 8.2.4'

cudnn_header 8 9 7 >kit/include/cudnn_version.h
expect 1 underpin doctor --json
finds error dependency-version-mismatch 'the header of cuDNN is 8.9.7 but its library is 8.2.4'

make_library kit/lib/libcudnn.so.8 'long cudnnGetVersion(void) { return 8907; }'
make_library kit/lib/libnccl.so.2 'int ncclGetVersion(int* version) { *version = 22105; return 0; }'
printf '#define NCCL_MAJOR 2\n#define NCCL_MINOR 7\n#define NCCL_PATCH 8\n' >kit/include/nccl.h
expect 0 underpin doctor --json
finds warning dependency-version-mismatch 'the header of NCCL is 2.7.8 but its library is 2.21.5'
