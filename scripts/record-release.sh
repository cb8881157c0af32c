#!/usr/bin/env bash
# Records the schema, the subcommands and the state of the checked-out provider, as fixtures that every later build must honour.
# Run it when a commit is released, and commit what it writes under the testdata/released folders.
set -euo pipefail
cd "$(dirname "$0")/.."

RELEASE=${1:?usage: $0 NAME, such as the released commit}
FASTLY_TEST_TERRAFORM=$(scripts/tool.sh terraform)
export RELEASE FASTLY_TEST_TERRAFORM
go test -tags record -count=1 -run '^TestRecordRelease$' ./fastly ./fastly/cli ./fastly/internal/e2e/lifecycle
