#!/usr/bin/env bash
# pip, pipx, uv, micromamba and dpkg each install their package, which then repairs the example.
build=$(realpath "$(dirname "$1")")
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

need_program cpack
need_program dpkg
need_program micromamba
version=$(underpin --version | cut -d ' ' -f 2)
rm "$scratch/bin/underpin"
expect 0 "$repository/packaging/pack.sh" "$build" made
same "$(wc -l <"$stdout")" 4
wheel=$(echo "$PWD/made/underpin_cli-$version"-py3-none-manylinux*_"$(uname -m)".whl)

repairs_example() {
  expect 0 "$repository/examples/misspelt-variable/demo.sh" "$1"
  says 'proved: '
}

# is_installed PREFIX
is_installed() {
  cmp "$build/underpin" "$1/bin/underpin"
  [[ ! -e /usr/share/doc/libre2-dev/copyright ]] || grep -qi re2 "$1/share/doc/underpin/licences/libre2"
  repairs_example "$1/bin/underpin"
}

python3 -m venv venv
expect 0 venv/bin/pip install --no-index "$wheel"
is_installed venv
expect 0 venv/bin/pip uninstall --yes underpin-cli
same "$(find venv -type f -path '*underpin*')" ''

expect 0 venv/bin/pip install pipx uv
expect 0 venv/bin/pipx install "$wheel"
repairs_example ~/.local/bin/underpin
expect 0 venv/bin/pipx uninstall underpin-cli

cat >through-uvx <<END
#!/bin/sh
exec "$PWD/venv/bin/uvx" --offline --from "$wheel" underpin "\$@"
END
chmod +x through-uvx
repairs_example through-uvx

expect 0 micromamba create --yes --offline --root-prefix "$PWD/mamba" --prefix "$PWD/conda" \
  "$PWD/made/underpin-$version"-*.tar.bz2
is_installed conda

mkdir -p root/var/lib/dpkg
expect 0 dpkg --root root --log dpkg.log --force-not-root,bad-path --install made/underpin_"$version"_*.deb
is_installed root/usr
