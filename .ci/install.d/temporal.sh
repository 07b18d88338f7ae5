#!/usr/bin/env bash
# The Temporal server, for the tests of reprise-fleet.
set -euo pipefail
if ! command -v temporal >/dev/null; then
	micromamba create -q -y -p /opt/temporal -c conda-forge temporalio-cli >/dev/null
	ln -sf /opt/temporal/bin/temporal /usr/local/bin/temporal
fi
