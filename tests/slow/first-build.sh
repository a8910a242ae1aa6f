#!/usr/bin/env bash
# An ordinary user builds the last commit in a new Debian that has Python and git, and no compiler.
# Each way is a full build. It needs root, mmdebstrap and this machine's Debian mirror.
# Usage: tests/slow/first-build.sh [no-root|sudo|pip]...
ways=("$@")
((${#ways[@]})) || ways=(no-root pip sudo)
# shellcheck source=../e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh" /bin/false # there is no executable yet

need_program mmdebstrap
((EUID == 0)) || skip 'chroot needs root'
PATH=$PATH:/usr/sbin
# shellcheck disable=SC2016 # apt fills it in
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)
certificates=/etc/ssl/certs/ca-certificates.crt

new_machine() {
  rm -rf root
  mmdebstrap --quiet --variant=apt --include=ca-certificates,git,python3-venv,sudo \
    --dpkgopt=force-unsafe-io bookworm root "$mirror"
  cp "$certificates" root/opt/certificates
  chroot root useradd --create-home user
  git clone --quiet "$repository" root/home/user/underpin
  chroot root chown -R user: /home/user
}

# as_user SHELL_COMMAND
as_user() {
  # shellcheck disable=SC2016 # the inner shell fills it in
  time unshare --mount --pid --fork sh -ec 'mount --rbind /dev root/dev
    mount -t proc none root/proc
    exec chroot root su --login user --command "export PIP_CERT=/opt/certificates; $0"' "$1"
}

for way in "${ways[@]}"; do
  new_machine
  case $way in
    no-root)
      expect 0 as_user underpin/scripts/demo
      says 'an administrator can run: apt-get install g++'
      [[ ! -e root/usr/bin/g++ ]]
      ;;
    sudo)
      echo 'user ALL=(ALL) NOPASSWD: ALL' >root/etc/sudoers.d/user
      expect 0 as_user underpin/scripts/demo
      [[ -e root/usr/bin/g++ ]]
      never_says 'an administrator'
      ;;
    pip)
      # The example is compiled out here, because the machine still has no compiler afterwards.
      cp -r "$repository/examples/misspelt-variable" root/home/user/example
      make --silent -C root/home/user/example
      chroot root chown -R user: /home/user
      expect 0 as_user 'python3 -m venv venv && venv/bin/pip install git+file:///home/user/underpin &&
        cd example && . ./env.sh && ../venv/bin/underpin fix --yes -- ./query'
      grep -qi re2 root/home/user/venv/share/doc/underpin/licences/libre2
      ;;
    *) fail "there is no way called $way" ;;
  esac
  says 'proved: '
  echo "$way: passed;$(tail -n 3 "$stderr" | tr '\t\n' '  ' | sed 's/^/ /')"
done
