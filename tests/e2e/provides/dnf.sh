#!/usr/bin/env bash
# Where dnf manages the machine, it answers provides and fix, and signatures are checked. A dead
# repository is passed over, and CRB is asked though it is disabled.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../packages.sh
source "$repository/tests/e2e/packages.sh"

for program in dnf rpmbuild rpmsign createrepo_c gpg; do need_program "$program"; done
real_dnf=$(command -v dnf)

export GNUPGHOME=$scratch/gnupg
mkdir -m 700 "$GNUPGHOME" "$site/rpm"
gpg --quiet --batch --passphrase '' --quick-generate-key packager rsa2048 2>/dev/null
gpg --armor --export >"$site/key"

# [post=SCRIPT] make_rpm NAME [REQUIRES]: publishes what is staged.
make_rpm() {
  cat >"$scratch/spec" <<END
Name: $1
Version: 1.0
Release: 1
Summary: test
License: none
AutoReqProv: no
Provides: /bin/sh
${2:+Requires: $2}
%description
%install
cp -a $staging/. %{buildroot}
%post
${post:-}
%files
$(find "$staging" ! -type d -printf '/%P\n')
END
  expect 0 rpmbuild -bb --define "_rpmdir $site/rpm" --define '_build_id_links none' "$scratch/spec"
  rm -r "${staging:?}"/*
}
make_library "$staging/usr/lib64/libwidget.so.1" 'int widget(void) { return 42; }'
make_rpm widget-libs
stage usr/include/widget/widget.h 'int widget(void);'
mkdir "$staging/usr/lib64"
ln -s libwidget.so.1 "$staging/usr/lib64/libwidget-plain.so"
post='alternatives --install /usr/lib64/libwidget.so widget /usr/lib64/libwidget-plain.so 1' \
  make_rpm widget-devel widget-libs
mkdir "$site/crb"
mv "$site"/rpm/*/widget-devel* "$site/crb"
publish() { for folder in "$site"/{rpm,crb}; do createrepo_c --quiet "$folder"; done; }
publish
echo me:s3cret >"$site/rpm/.password"
make_widget_project

# A machine with dnf and no apt.
mkdir "$scratch/tools"
ln -s /usr/bin/* "$scratch/tools"
rm -f "$scratch"/tools/{apt*,dnf}
cat >"$scratch/dnf.conf" <<END
[main]
reposdir=$staging
[site]
name=site
baseurl=http://me:s3cret@${address#http://}/rpm
gpgcheck=1
gpgkey=$address/key
[crb]
baseurl=$address/crb
enabled=0
gpgcheck=1
gpgkey=http://keys.invalid/key
proxy=$address
[dead]
baseurl=$address/dead
skip_if_unavailable=False
END
printf '#!/bin/sh\nexec %s --config=%s --releasever=1 "$@"\n' "$real_dnf" "$scratch/dnf.conf" \
  >"$scratch/tools/dnf"
chmod +x "$scratch/tools/dnf"
PATH=$scratch/bin:$scratch/tools

expect 0 underpin provides --json widget/widget.h
json '.packages[] | "\(.name) \(.version) \(.source)"' 'widget-devel 1.0-1 dnf'
json '.packages[].command' 'sudo dnf install --enablerepo=crb widget-devel'
expect 0 underpin provides glog/logging.h
says 'dnf got no answer from dead; EPEL may have glog-devel'

expect 1 underpin fix --yes -- make
says 'is not signed by a key of the repository'
left_nothing

expect 0 rpmsign --addsign --define '_gpg_name packager' --define "__gpg $(command -v gpg)" "$site"/{rpm/*,crb}/*.rpm
gpgconf --kill gpg-agent
publish
expect 0 underpin fix --yes -- make
says 'unpack widget-devel 1.0-1 and 1 more package from dnf'
says 'widget 42'
says 'sudo dnf install --enablerepo=crb widget-devel'
keeps_secret s3cret
