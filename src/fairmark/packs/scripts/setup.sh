#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
here="$(cd "$(dirname "$0")" && pwd -P)"
root="${here%/source}"
read -ra wanted <<<"@PACKAGES@"
# Students' code runs under a uid of its own, which must be able to read Python.
umask 022

export DEBIAN_FRONTEND=noninteractive
apt-get update
packages=(bubblewrap python3-venv)
for package in "${wanted[@]}"; do
  if [ "$package" = java ]; then
    # The default JDK of Ubuntu 22.04 is too old.
    package=default-jdk-headless
    if apt-get install --simulate openjdk-17-jdk-headless >/dev/null 2>&1; then package=openjdk-17-jdk-headless; fi
  fi
  packages+=("$package")
done
python=/usr/bin/python3
if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
  packages+=(python3.11-venv)
  python=/usr/bin/python3.11
fi
apt-get install --yes --no-upgrade --no-install-recommends "${packages[@]}"

"$python" -m venv "$root/venv"
"$root/venv/bin/python" -m pip install --disable-pip-version-check --requirement "$here/requirements.txt"

# A grader that does not work in this image fails the build, before any student meets it.
FAIRMARK_CACHE="$root/cache" PYTHONUTF8=1 PYTHONPATH="$here/engine" \
  "$root/venv/bin/python" -P -m fairmark verify @NAME@ --course "$here/course"
