#!/usr/bin/env bash
# Makes the four packages of a finished build, and prints their paths. It compiles nothing.
# Usage: packaging/pack.sh BUILD_FOLDER OUTPUT_FOLDER
set -euo pipefail

repository=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
made=$work/made

cpack --config "$1/CPackConfig.cmake" -B "$made" >/dev/null
tarball=$(basename "$made"/underpin-*.tar.gz .tar.gz)
IFS=- read -r _ version _ processor <<<"$tarball"

# The other two hold the files of the tarball.
tar -xf "$made/$tarball.tar.gz" -C "$work"
prefix=$work/$tarball
python3 "$repository/packaging/conda_package.py" "$prefix" "$version" "$processor" "$made"

# The executable needs no C library, but the two programs that it carries need glibc 2.17.
tags="py3-none-manylinux_2_17_$processor;py3-none-manylinux2014_$processor"
cp "$repository"/{pyproject.toml,CMakeLists.txt,README.md,LICENSE} "$prefix"
# shellcheck disable=SC2016 # scikit-build-core fills in these variables
python3 -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir "$made" "$prefix" \
  --config-settings wheel.cmake=false --config-settings wheel.platlib=true \
  --config-settings wheel.tags="$tags" \
  --config-settings wheel.force-include.bin='${SKBUILD_SCRIPTS_DIR}' \
  --config-settings wheel.force-include.share='${SKBUILD_DATA_DIR}/share'

mkdir -p "$2"
for package in "$made"/underpin*; do
  mv "$package" "$2"
  echo "$2/${package##*/}"
done
