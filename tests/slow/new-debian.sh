# Sourced after lib.sh by tests that need a machine of their own.
# shellcheck shell=bash disable=SC2016 # apt and the inner shell fill these in

need_program mmdebstrap
((EUID == 0)) || skip 'chroot needs root'
PATH=$PATH:/usr/sbin

# make_debian FOLDER PACKAGE,...: it has one ordinary user, and this machine's mirror and certificates.
make_debian() {
  mmdebstrap --quiet --variant=apt --include="$2" --dpkgopt=force-unsafe-io bookworm "$1" \
    "$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)"
  cp /etc/ssl/certs/ca-certificates.crt "$1/opt/certificates"
  chroot "$1" useradd --create-home --shell /bin/bash user
}

# log_in USER FOLDER SHELL_COMMAND: in a new login shell.
log_in() {
  unshare --mount --pid --fork sh -ec 'for place in dev sys; do mount --rbind "/$place" "$1/$place"; done
    mount -t proc none "$1/proc"
    exec chroot "$1" su --login "$0" --command "export PIP_CERT=/opt/certificates; $2"' "$@"
}

as_user() { log_in user "$@"; }
as_root() { log_in root "$@"; }
