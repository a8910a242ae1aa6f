#!/usr/bin/env bash
# The user's conda configuration says how to reach conda-forge, and not what a prefix holds.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

tool=${SOLVER_UNDER_TEST:-micromamba}
need_program "$tool"
watch_arguments "$tool"
watch_arguments curl
export MAMBA_REMOTE_MAX_RETRIES=0 CONDA_REMOTE_MAX_RETRIES=0 MAMBA_ROOT_PREFIX=$scratch/mamba

make_widget_debs
make_library "$staging/lib/libhelper.so.1" ''
make_conda_package helper 1.0
stage share/unwanted ''
make_conda_package unwanted 1.0
for release in 7 8; do
  make_library "$staging/lib/libgsl.so.$release" ''
  make_conda_package gsl "1.$release" helper
done
make_library "$scratch/sdk/libgsl.so.7" ''
make_program app 'int main() {}' "$scratch/sdk/libgsl.so.7"

# It cannot be told to ignore a pin, and keeps quiet about an index that it cannot fetch.
is_mamba_1() { [[ $("$tool" --version) == 'mamba 1'* ]]; }
! is_mamba_1 || need_program conda

# repairs_with CONFIGURATION
repairs_with() {
  rm -rf ~/.cache/underpin .underpin
  echo "$1" >~/.condarc
  expect 0 underpin fix --yes --json -- ./app
  json '[.repairs[0].packages[] | "\(.name) \(.version)"] | join(", ")' 'gsl 1.7, helper 1.0'
  keeps_secret s3cr
}

echo "pkgs_dirs: [$scratch/cached]" >>~/.condarc
expect 0 "$tool" create --yes --prefix "$scratch/env" --override-channels -c conda-forge helper
is_mamba_1 || echo 'pinned_packages: [gsl=1.8]' >>~/.condarc
repairs_with "$(cat ~/.condarc)
create_default_packages: [unwanted]"

# A failure of the network is not remembered as the absence of a package.
platform=$site/conda-forge/linux-$(uname -m | sed s/x86_//)
mkdir "$platform"
echo 503 >"$platform/.status"
rm -r ~/.cache/underpin "$scratch/cached"
underpin provides libgsl.so.9 >"$stdout" 2>"$stderr" || true
is_mamba_1 || says "$tool cannot get gsl"
rm -r "$platform" ~/.cache/underpin/conda/pkgs
expect 1 underpin provides libgsl.so.9
make_library "$staging/lib/libgsl.so.9" ''
make_conda_package gsl 1.9
rm -r ~/.cache/underpin/conda/pkgs
expect 0 underpin provides libgsl.so.9
says 'gsl 1.9 from conda-forge'

# From here on there is only a mirror, which wants a password.
host=${address#http://}
mkdir "$site/mirror"
mv "$site/conda-forge" "$site/mirror/conda-forge-remote"
echo 'me:s3cr@t' >"$site/mirror/.password"
repairs_with "channel_alias: $address
channels:
  # - http://me:old@$host/mirror/conda-forge-remote
  - http://me:s3cr%40t@$host/mirror/conda-forge-remote/"
expect 0 underpin provides libgsl.so.7
says "$tool install gsl=1.7"

echo token:s3cret >"$site/mirror/.password"
export TOKEN=s3cret
repairs_with "channel_alias: $address
channels: [\"$address/t/\${TOKEN}/mirror/conda-forge-remote\"]"

# Only the proxy knows this host.
rm "$site/mirror/.password"
repairs_with "channel_alias: $address
channels: [http://mirror.invalid/mirror/conda-forge-remote]
proxy_servers: {http: 'http://me:s3cret@$host'}"
grep -q "proxied for 'me:s3cret'.*gsl-1.7" "$scratch/server.log" || fail "the proxy got no password"
