#!/usr/bin/env bash
# Builds pinctl, and renews Tests/Fixtures/interface from it. Read the diff: those files may grow, and nothing in them may go.
set -euo pipefail
cd "$(dirname "$0")/.."

PINCTL_TEST_RENEW=1 Scripts/test.sh --filter 'helpIsPinned|exitStatusesAndJSONFieldsArePinned'
git diff --stat Tests/Fixtures/interface
