# Sourced after lib.sh by tests of pins. They pack small projects into the folder $site, which
# serve_site puts on the loopback interface.
# shellcheck shell=bash source=lib.sh disable=SC2154

site=$scratch/site
upstream=$scratch/upstream
mkdir -p "$site" "$upstream"
export store=$HOME/.cache/underpin/pins/v1 no_proxy=127.0.0.1

serve_site() {
  python3 -u -m http.server --bind 127.0.0.1 --directory "$site" 0 >"$scratch/server.log" 2>&1 &
  wait_for grep -qs ' port ' "$scratch/server.log"
  address=http://127.0.0.1:$(sed -n 's/.* port \([0-9]*\).*/\1/p' "$scratch/server.log")
  export address
}

# upstream_file PROJECT/PATH: takes the file's text from standard input.
upstream_file() {
  mkdir -p "$(dirname "$upstream/$1")"
  cat >"$upstream/$1"
}

# pack PROJECT: makes $site/PROJECT.tar.gz.
pack() { tar -C "$upstream" -czf "$site/$1.tar.gz" "$1"; }

hash_of() { sha256sum <"$site/$1" | cut -c-64; }

# make_project NAME [RECIPE_LINE]: packs a make project whose NAME() returns 42.
make_project() {
  upstream_file "$1/$1.c" <<<"int $1(void) { return 42; }"
  upstream_file "$1/$1.h" <<<"int $1(void);"
  upstream_file "$1/Makefile" <<END
lib$1.so: $1.c
	${2:-true}
	\$(CC) \$(CFLAGS) \$(LDFLAGS) -shared -fPIC -Wl,-soname,\$@ -o \$@ $1.c
install:
	install -D -t "\$(DESTDIR)\$(PREFIX)/lib" lib$1.so
	install -D -t "\$(DESTDIR)\$(PREFIX)/include" $1.h
END
  pack "$1"
}

new_manifest() { printf 'format = 1\nnamespace = "kit"\n' >underpin.toml; }

# depend NAME BUILD [LINE...]: adds the packed project to the manifest.
depend() {
  printf '%s\n' '[[dependency]]' "name = \"$1\"" 'version = "1.0"' "build = \"$2\"" \
    "mirrors = [{ url = \"file://$site/$1.tar.gz\", sha256 = \"$(hash_of "$1.tar.gz")\" }]" \
    "${@:3}" >>underpin.toml
}

entries() { find "$store/entries" -mindepth 1 -maxdepth 1 2>/dev/null | wc -l; }

# debian_sources PACKAGE...: puts the original archives into $site, from this machine's apt sources.
debian_sources() {
  local state=$scratch/apt options
  mkdir -p "$state"/{lists/partial,parts}
  # shellcheck disable=SC2016 # apt fills these in
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' |
    grep " $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release) " | sort -u >"$state/sources.list"
  options=(-qq -o "Dir::Etc::sourcelist=$state/sources.list" -o "Dir::Etc::sourceparts=$state/parts"
    -o "Dir::State::lists=$state/lists" -o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)")
  apt-get "${options[@]}" update
  (cd "$site" && apt-get "${options[@]}" source --tar-only --download-only "$@")
}

# From here on, apt has no sources. No conda solver is on a test's PATH unless it asks for one.
without_packages() {
  export APT_CONFIG=$scratch/apt.conf
  printf 'Dir::Etc::source%s "%s";\n' list /dev/null parts "$scratch/none" >"$APT_CONFIG"
}
