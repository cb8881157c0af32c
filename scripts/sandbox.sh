# shellcheck shell=bash
# Sourced by scripts that run Terraform against the emulator. It gives them $root, the checkout, and
# $work, a folder that goes when they end, and keeps the user's account and settings out of reach.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cli=$("$root/scripts/tool.sh" cli)
work=$(mktemp -d)
emulator=

stop_emulator() {
  [[ -n $emulator ]] || return 0
  kill "$emulator" 2>/dev/null || true
  wait "$emulator" || true
  emulator=
}
trap 'stop_emulator; rm -rf "$work"' EXIT

unset "${!FASTLY_@}" "${!TF_@}" TERRAFORM_CONFIG
export CHECKPOINT_DISABLE=1 TF_INPUT=0 TF_IN_AUTOMATION=1
[[ -t 1 ]] || export TF_CLI_ARGS=-no-color

# start_emulator BINARY points the provider at an empty account.
start_emulator() {
  stop_emulator
  rm -f "$work/url"
  mkfifo "$work/url"
  "$1" emulator >"$work/url" &
  emulator=$!
  read -r FASTLY_API_URL <"$work/url"
  export FASTLY_API_URL FASTLY_API_KEY=emulator
}

step() { printf '\n==> %s\n' "$*"; }

# run shows a Terraform command and runs it.
run() {
  printf '\n$ %s %s\n' "${cli##*/}" "$*"
  "$cli" "$@"
}

expect_active_version() {
  local found
  found=$("$cli" output -raw active_version)
  [[ $found == "$1" ]] && return
  echo "Version $1 should be active, and version $found is." >&2
  return 1
}
