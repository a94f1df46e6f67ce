#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
here="$(cd "$(dirname "$0")" && pwd -P)"
root="${here%/source}"
read -ra wanted <<<"@PACKAGES@"
# Students' code runs under a uid of its own, which must be able to read Python.
umask 022

# shellcheck source=/dev/null
system="$(. /etc/os-release && echo "$ID ${VERSION_ID:-}")" || system="an unknown system"
has_python() { /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11, 0, "final"))' 2>/dev/null; }
refuse() {
  echo "fairmark cannot be installed on $system: $1." >&2
  echo "Under Configure Autograder, choose the base image Ubuntu 22.04 or later." >&2
  exit 1
}
command -v apt-get >/dev/null || refuse "it has no apt-get"

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install --yes --no-upgrade --no-install-recommends python3
packages=(bubblewrap python3-venv)
python=/usr/bin/python3
if ! has_python; then
  [ "$system" = "ubuntu 22.04" ] || refuse "its Python is older than 3.11"
  # Its own python3.11 is a release candidate.
  apt-get install --yes --no-upgrade software-properties-common
  add-apt-repository --yes ppa:deadsnakes/ppa
  apt-get update
  packages+=(python3.12-venv)
  python=/usr/bin/python3.12
fi
for package in "${wanted[@]}"; do
  # Of first|second, the first if this system has it.
  if [[ "$package" = *"|"* ]] && apt-get install --simulate "${package%|*}" >/dev/null 2>&1; then
    package="${package%|*}"
  fi
  packages+=("${package#*|}")
done
apt-get install --yes --no-upgrade --no-install-recommends "${packages[@]}"

"$python" -m venv "$root/venv"
"$root/venv/bin/python" -m pip install --disable-pip-version-check --requirement "$here/requirements.txt"

# A grader that does not work in this image fails the build, before any student meets it.
FAIRMARK_CACHE="$root/cache" PYTHONUTF8=1 PYTHONPATH="$here/engine" \
  "$root/venv/bin/python" -P -m fairmark verify @NAME@ --course "$here/course"
