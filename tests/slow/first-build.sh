#!/usr/bin/env bash
# An ordinary user builds the last commit in a new Debian that has Python and git, and no compiler.
# Each way is a full build. It needs root, mmdebstrap and this machine's Debian mirror.
# Usage: tests/slow/first-build.sh [no-root|sudo|pip]...
ways=("$@")
((${#ways[@]})) || ways=(no-root pip sudo)
# shellcheck source=../e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh" /bin/false # there is no executable yet

# shellcheck source=new-debian.sh
source "$repository/tests/slow/new-debian.sh"

new_machine() {
  rm -rf root
  make_debian root ca-certificates,git,python3-venv,sudo
  git clone --quiet "$repository" root/home/user/underpin
  chroot root chown -R user: /home/user
}

timed() { time as_user root "$1"; }

for way in "${ways[@]}"; do
  new_machine
  case $way in
    no-root)
      expect 0 timed underpin/scripts/demo
      says 'an administrator can run: apt-get install g++'
      [[ ! -e root/usr/bin/g++ ]]
      ;;
    sudo)
      echo 'user ALL=(ALL) NOPASSWD: ALL' >root/etc/sudoers.d/user
      expect 0 timed underpin/scripts/demo
      [[ -e root/usr/bin/g++ ]]
      never_says 'an administrator'
      ;;
    pip)
      # The example is compiled out here, because the machine still has no compiler afterwards.
      cp -r "$repository/examples/misspelt-variable" root/home/user/example
      make --silent -C root/home/user/example
      chroot root chown -R user: /home/user
      expect 0 timed 'python3 -m venv venv && venv/bin/pip install git+file:///home/user/underpin &&
        cd example && . ./env.sh && ../venv/bin/underpin fix --yes -- ./query'
      grep -qi re2 root/home/user/venv/share/doc/underpin/licences/libre2
      ;;
    *) fail "there is no way called $way" ;;
  esac
  says 'proved: '
  echo "$way: passed;$(tail -n 3 "$stderr" | tr '\t\n' '  ' | sed 's/^/ /')"
done
