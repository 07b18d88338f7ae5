#!/usr/bin/env bash
# Chromium for the tests of the viewer, and xwd for the screenshot that a frame is compared with.
set -euo pipefail
if ! command -v chromium >/dev/null || ! command -v xwd >/dev/null; then
	apt-get -qq -o DPkg::Lock::Timeout=600 update >/dev/null
	DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 install -y --no-install-recommends chromium x11-apps >/dev/null
fi
