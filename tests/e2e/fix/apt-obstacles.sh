#!/usr/bin/env bash
# A broken package, or a source that wants a password, does not stop a repair.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

make_widget_debs
stage usr/bin/bystander ''
make_deb bystander
make_widget_project
echo "Dir::State::status \"$scratch/status\";" >>"$APT_CONFIG"

# repairs_beside NAME VERSION STATUS [DEPENDS]: on a machine that has this package.
repairs_beside() {
  dpkg-query --status libc6 | grep -E '^(Package|Status|Version|Architecture|Multi-Arch):' >"$scratch/status"
  printf '\nPackage: %s\nVersion: %s\nArchitecture: all\nStatus: %s\nDepends: %s\n' "$1" "$2" "$3" \
    "${4:-libc6}" >>"$scratch/status"
  rm -rf app .underpin
  expect 0 underpin fix --yes --json -- make
  json '[.repairs[0].packages[] | "\(.name) \(.version)"] | sort | join(", ")' 'libwidget-dev 1:1.0, libwidget1 1:1.0'
}
repairs_beside local 1 'install ok unpacked' absent
repairs_beside local 1 'install ok installed' absent
repairs_beside local 1 'install reinstreq half-installed'
repairs_beside bystander 1:1.0 'install reinstreq half-installed'
repairs_beside libwidget1 1:0.9 'hold ok half-configured'

# As with Ubuntu Pro, a second source has public lists and later versions. One of those is installed.
mv "$site/apt" "$site/open"
mkdir "$site/apt"
stage usr/include/widget/widget.h ''
version=1:1.0+pro make_deb libwidget-dev
stage usr/share/widget ''
version=1:1.0+pro make_deb libwidget1
echo 401 >"$site/apt/libwidget-dev.deb.status"
echo "deb [trusted=yes] $address/open ./" >>"$scratch/sources.list"
repairs_beside libwidget1 1:1.0+pro 'install ok installed'
was_downloaded 'apt/.*libwidget-dev.deb.* 401' || fail "the later version was not tried first"

# A source that does not answer is named as a reason why nothing was found.
echo 401 >"$site/apt/.status"
expect 1 underpin provides --refresh gadget.h
says "one of apt's sources did not answer: 401"
