#!/usr/bin/env bash
# conda in front of the system's Python or libstdc++, and a library that ldconfig has not seen.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../machine.sh
source "$repository/tests/e2e/machine.sh"

skip_compile_probes
mkdir -p conda/conda-meta
make_script conda/bin/python3 'echo Python 3.7.4'
echo 'GLIBCXX_3.4.21 { global: old; };' >versions
make_library conda/lib/libstdc++.so.6 'int old;' -Wl,--version-script=versions

PATH=$PWD/conda/bin:$PATH expect 0 underpin doctor --json
json '.findings[] | select(.summary | test("3.7.4 hides")) | .severity' note
finds warning environment-shadowing "conda's Python loads an older libstdc++"
says 'supports up to GLIBCXX_3.4.21'
CONDA_DEFAULT_ENV=chosen PATH=$PWD/conda/bin:$PATH expect 0 underpin doctor --json
never_says "conda's Python 3.7.4 hides"

# The real one is preloaded for a build of underpin that is not static.
LD_PRELOAD=$(g++ -print-file-name=libstdc++.so.6) LD_LIBRARY_PATH=$PWD/conda/lib \
  expect 0 underpin doctor --json
finds warning environment-shadowing "LD_LIBRARY_PATH makes every program load an older libstdc++"
says 'unset LD_LIBRARY_PATH'

need_machine
plant /etc/ld.so.conf.d/test.conf /usr/local/lib
make_library "$planted/usr/local/lib/libfresh.so.3" 'int fresh;'
expect 0 on_machine underpin doctor --json
finds warning missing-library 'libfresh.so.3 in /usr/local/lib'
says 'sudo ldconfig'
as_root="/sbin/ldconfig -X -i -C '$scratch/cache' && mount --bind '$scratch/cache' /etc/ld.so.cache" \
  expect 0 on_machine underpin doctor --json
never_says libfresh
