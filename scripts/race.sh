#!/usr/bin/env bash
# Runs the race detector where there is concurrency. It triples the time of a test, so make test runs without it.
# The files named *_bulk_test.go have a build constraint that keeps them out.
set -euo pipefail
cd "$(dirname "$0")/.."

# In these stories, resources meet in one provider, or one resource sends requests in parallel.
stories=(
  contents/TestManagedContentsAreOwnedInFull
  contents/TestParallelWritesToOneServiceLoseNothing
  contents/TestCreatingManyStoresDoesNotListThemAllEachTime
  pinned/TestAShiftingListCannotLoseContents
  resources/TestCreatingManyUsersListsTheAccountOnceInEachRun
  resources/TestOwnCertificates
  resources/TestWritesToTheAccountDoNotOverlap
  rules/TestRule5WhatNeedsAnOrderIsRefused
  service/TestADomainMovesInOneApplyIfTheGapIsAccepted
  service/TestAnInterruptedCreateLeavesOneService
  service/TestParallelCreatesWaitForTheWriteLimit
  service/TestServiceLifecycle
  service/TestServicesInOnePlanShareTheLimit
)

# The race detector needs cgo; the provider that tests build does not.
race() { CGO_ENABLED=1 go test -race -exec 'env CGO_ENABLED=0' -count=1 -timeout 30m "$@"; }

# A package counts as concurrent if its own source starts a goroutine or guards something against one.
packages=$(grep -rlE --include='*.go' --exclude='*_test.go' --exclude-dir=acctest '^\s*go [a-z]|"sync(/atomic)?"|/errgroup"' fastly |
  sed 's|^|./|; s|/[^/]*$||' | sort -u)
race $packages
# The simulation's server and the comparing of requests are tested through their commands.
race -run '^TestSimulateServes|^TestWhatChangesForVisitors' ./fastly/cli

names=() areas=()
for story in "${stories[@]}"; do
  area=./fastly/internal/e2e/${story%/*} name=${story#*/}
  # go test succeeds when no test matches.
  if ! grep -qs --exclude='*_bulk_test.go' "^func $name(" "$area"/*_test.go; then
    echo "$0 lists $name, which $area does not have." >&2
    exit 1
  fi
  names+=("$name") areas+=("$area")
done
race -parallel 2 -run "^($(IFS='|' && echo "${names[*]}"))\$" "${areas[@]}"
