#!/usr/bin/env bash
# Builds pinctl, and renews Tests/Fixtures/interface and docs/reference.md. Read the diff: the interface may grow, and nothing in it may go.
set -euo pipefail
cd "$(dirname "$0")/.."

PINCTL_TEST_RENEW=1 Scripts/test.sh --filter 'Interface/.*Pinned'
git diff --stat Tests/Fixtures/interface docs/reference.md
