# Sourced after lib.sh by tests that need packages. They make a small apt repository or conda
# channel, serve it on the loopback interface, and point the real package managers at it.
# shellcheck shell=bash source=lib.sh disable=SC2154

site=$scratch/site
staging=$scratch/staging
triplet=$(gcc -dumpmachine)
export triplet
published_at=$((EPOCHSECONDS - 1000))
mkdir -p "$site/apt" "$site"/conda-forge/noarch "$staging"

python3 -u "$repository/tests/e2e/site_server.py" "$site" >"$scratch/server.log" 2>&1 &
server=$!
wait_for grep -qs ' port ' "$scratch/server.log"
address=http://127.0.0.1:$(sed -n 's/.* port \([0-9]*\).*/\1/p' "$scratch/server.log")
export no_proxy=127.0.0.1

export APT_CONFIG=$scratch/apt.conf
echo "deb [trusted=yes] $address/apt ./" >"$scratch/sources.list"
cat >"$APT_CONFIG" <<END
Dir::Etc::sourcelist "$scratch/sources.list";
Dir::Etc::sourceparts "$staging/none";
Acquire::http::Proxy::127.0.0.1 "DIRECT";
END
echo "channel_alias: $address" >~/.condarc

stop_server() {
  kill "$server"
  wait "$server" || true
}

was_downloaded() { grep -q "GET .*/$1" "$scratch/server.log"; }

# keeps_secret TEXT: it is neither in the last output, nor in a file that underpin has left.
keeps_secret() {
  never_says "$1"
  same "$(grep -rlsF -- "$1" ~/.cache/underpin ~/.local .underpin "$TMPDIR" "$scratch/arguments")" ""
}

# Makes a program note its arguments for keeps_secret.
watch_arguments() {
  local real
  real=$(realpath "$(command -v "$1")")
  rm -f "$scratch/bin/$1"
  printf '#!/bin/sh\necho "$*" >>%s\nexec %s "$@"\n' "$scratch/arguments" "$real" >"$scratch/bin/$1"
  chmod +x "$scratch/bin/$1"
}

# stage PATH TEXT: adds a file to the next package.
stage() {
  mkdir -p "$(dirname "$staging/$1")"
  echo "$2" >"$staging/$1"
}

# stage_script PATH TEXT: the same for a shell script.
stage_script() {
  stage "$1" "#!/bin/sh
$2"
  chmod +x "$staging/$1"
}

# [version=VERSION] make_deb NAME [DEPENDS]: publishes what is staged. Its maintainer script must never run.
make_deb() {
  stage DEBIAN/control "Package: $1
Version: ${version:-1:1.0}
Architecture: all
Maintainer: underpin
Depends: ${2:-libc6}
Description: test"
  stage DEBIAN/preinst "#!/bin/sh
touch $scratch/script-ran"
  chmod 755 "$staging/DEBIAN" "$staging"/DEBIAN/p*inst
  dpkg-deb --root-owner-group --build "$staging" "$site/apt/$1.deb" >/dev/null
  rm -r "${staging:?}"/*
  (
    cd "$site/apt" || exit
    apt-ftparchive packages . >Packages
    apt-ftparchive contents . >"Contents-$(dpkg --print-architecture)"
    gzip --keep --force Contents-*[^z]
    apt-ftparchive release . >../Release
    mv ../Release .
  )
  # HTTP dates files to the second, so two lists of one second would count as the same.
  touch --date "@$((++published_at))" "$site"/apt/{Release,Packages,Contents-*}
}

# Publishes libwidget1, and libwidget-dev with <widget/widget.h>, whose widget() returns 42.
make_widget_debs() {
  make_library "$staging/usr/lib/$triplet/libwidget.so.1" 'int widget(void) { return 42; }'
  make_deb libwidget1
  stage usr/include/widget/widget.h 'int widget(void);'
  stage "usr/lib/$triplet/pkgconfig/widget.pc" 'prefix=/usr
Name: widget
Description: test
Version: 1
Libs: -lwidget'
  ln -s "/usr/lib/$triplet/libwidget.so.1" "$staging/usr/lib/$triplet/libwidget.so"
  make_deb libwidget-dev libwidget1
}

# A project whose `make` builds and runs a program that needs libwidget-dev.
make_widget_project() {
  printf '#include <stdio.h>\n#include <widget/widget.h>\nint main() { printf("widget %%d\\n", widget()); }' >app.c
  printf 'run: app\n\t./app\napp: app.c\n\tcc app.c -lwidget -o app\n' >Makefile
}

# What a conda package has in place of its prefix.
placeholder=/$(printf 'placeholder%.0s' {1..20})

# make_conda_package NAME VERSION [DEPENDENCY]: publishes what is staged.
make_conda_package() {
  local file=$site/conda-forge/noarch/$1-$2-0.tar.bz2 index=$site/conda-forge/noarch/repodata.json
  local paths
  paths=$(cd "$staging" && find . ! -type d -printf '{"_path": "%P", "size_in_bytes": %s}\n' |
    jq --arg p "$placeholder" '. + {path_type: "hardlink", prefix_placeholder: $p,
      file_mode: (if ._path | test("^lib/") then "binary" else "text" end)}')
  stage info/paths.json "$(jq --slurp '{paths: ., paths_version: 1}' <<<"$paths")"
  stage info/index.json "{\"name\": \"$1\", \"version\": \"$2\", \"build\": \"0\", \"build_number\": 0}"
  tar -C "$staging" -cjf "$file" .
  rm -r "${staging:?}"/*
  [[ -e $index ]] || echo '{"info": {"subdir": "noarch"}, "packages": {}}' >"$index"
  jq --arg name "$1" --arg version "$2" --arg hash "$(sha256sum <"$file" | cut -c-64)" \
    --argjson size "$(stat -c %s "$file")" --arg needs "${3:-}" '.packages["\($name)-\($version)-0.tar.bz2"] =
      {$name, $version, $size, sha256: $hash, build: "0", build_number: 0, subdir: "noarch",
       depends: ([$needs] - [""])}' \
    "$index" >"$index.new"
  mv "$index.new" "$index"
}
