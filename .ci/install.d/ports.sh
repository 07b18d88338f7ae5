#!/usr/bin/env bash
# Wine, for test/ports. With the build tag ports it also needs qemu-user, libc6-arm64-cross, nodejs and chromium.
set -euo pipefail
command -v wine >/dev/null || DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends wine wine64 >/dev/null
