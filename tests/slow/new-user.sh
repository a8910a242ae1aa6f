#!/usr/bin/env bash
# An ordinary user, on a new Debian that has only Python, installs the wheel and repairs an sdist's
# install and a CMake project. After `keep`, both work without underpin and without its cache.
# Then root runs the exported Dockerfile's commands in another new Debian, and builds both there.
# It needs root, mmdebstrap, this machine's Debian mirror and PyPI.
# Usage: tests/slow/new-user.sh WHEEL
wheel=$(realpath "$1")
# shellcheck source=../e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh" /bin/false # the wheel has the executable
# shellcheck source=new-debian.sh
source "$repository/tests/slow/new-debian.sh"

make_debian bare ca-certificates,python3-venv
mkdir bare/home/user/{mpi,solver}
cp "$wheel" bare/home/user
cat >bare/home/user/solver/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(solver CXX)
find_package(GSL REQUIRED)
find_package(CURL REQUIRED)
add_executable(solver solver.cc)
target_link_libraries(solver GSL::gsl CURL::libcurl)
END
cat >bare/home/user/solver/solver.cc <<'END'
#include <curl/curl.h>
#include <gsl/gsl_sf_gamma.h>

#include <cstdlib>
#include <iostream>

int main() {
  std::cout << "5! is " << gsl_sf_fact(5) << '\n';
  return curl_version() == nullptr ? EXIT_FAILURE : EXIT_SUCCESS;
}
END
chroot bare chown -R user: /home/user
cp -a bare root
install_mpi4py='pip install --no-binary mpi4py mpi4py'
build_solver='cmake -B build && cmake --build build'
ranks='python -c "from mpi4py import MPI; print(\"ranks:\", MPI.COMM_WORLD.size)"'

expect 0 as_user root 'python3 -m venv tools && tools/bin/pip install ./*.whl && python3 -m venv venv'
# shellcheck disable=SC2016 # the user's shell fills it in
with_underpin='PATH=$PATH:~/tools/bin'

expect 0 as_user root "$with_underpin; . venv/bin/activate; cd mpi; CFLAGS=-O0 underpin fix --yes -- $install_mpi4py"
says 'runs alone   mpi4py/MPI'
expect 0 as_user root "cd /; ~/venv/bin/$ranks"
says 'ranks: 1'
expect 0 as_user root "$with_underpin; cd solver; underpin fix --yes -- sh -c '$build_solver'"
says 'runs alone   build/solver'
expect 0 as_user root 'cd /; ~/solver/build/solver'
for project in mpi solver; do
  expect 0 as_user root "$with_underpin; underpin keep --yes --project $project"
  says 'kept and proved'
  says 'sudo apt-get install'
  script=$(grep --only-matching --max-count=1 '/home/[^ ]*/activate.sh' "$stderr")
  expect 0 as_user root "$with_underpin; underpin env --format dockerfile --project $project >$project.dockerfile"
done
expect 0 as_user root "$with_underpin; . venv/bin/activate; cd mpi; underpin keep --yes -- python -c 'import mpi4py.MPI'"
says "kept and proved: \`python -c 'import mpi4py.MPI'\` exits 0 without underpin"

mv root/home/user/{tools,.cache} .
expect 0 as_user root 'cd /; ~/solver/build/solver'
says '5! is 120'
expect 0 as_user root "cd /; ~/venv/bin/$ranks"
says 'ranks: 1'
expect 0 as_user root ". venv/bin/activate; cd /; mpiexec --oversubscribe -n 2 $ranks"
says 'ranks: 2'
expect 0 as_user root ". $script; cd solver; rm -r build; $build_solver; build/solver"
says '5! is 120'

mv tools root/home/user
expect 0 as_user root "$with_underpin; underpin undo --all --project mpi; underpin undo --all --project solver"
same "$(find root/home/user/.local/share -type f)$(grep -l underpin root/home/user/venv/bin/activate || true)" ''

for project in mpi solver; do
  rm -rf image
  cp -a bare image
  ! grep /home/ "root/home/user/$project.dockerfile" || fail "the Dockerfile names a home folder"
  build=$build_solver' && build/solver'
  [[ $project == solver ]] || build="python3 -m venv /venv && . /venv/bin/activate && CFLAGS=-O0 $install_mpi4py && $ranks"
  expect 0 as_root image "set -e; cd /home/user/$project
    $(sed 's/^ENV /export /; s/^ARG //; s/^RUN //' "root/home/user/$project.dockerfile")
    $build"
done
echo passed
