#!/usr/bin/env bash
# Installs the last commit as a user would, from a clone and from the release zip, each into an empty
# home folder, and applies examples/basic with a plain `terraform init`.
set -euo pipefail
# shellcheck source=scripts/sandbox.sh
source "$(dirname "$0")/sandbox.sh"

"$root/scripts/tool.sh" goreleaser >/dev/null
# Go keeps its caches and settings when HOME moves.
for setting in GOCACHE GOENV GOMODCACHE GOPATH; do
  export "$setting=$(go env "$setting")"
done
unset "${!XDG_@}"
platform=$(go env GOOS)_$(go env GOARCH)
clone=$work/clone

new_home() {
  export HOME=$work/$1
  mkdir "$HOME"
}

apply_example() {
  cp -R "$clone/examples/basic" "$HOME/site"
  cd "$HOME/site"
  run init
  start_emulator "$(find -L .terraform/providers -type f -name 'terraform-provider-fastly_v*')"
  run apply -auto-approve
  expect_active_version 1
}

step "From a clone"
git clone --quiet --no-tags "file://$root" "$clone"
new_home from-clone
make -C "$clone" install
apply_example

step "From the zip"
new_home from-zip
cd "$clone"
ln -s "$root/.tools" .tools
# The other platforms' zips would each compile every dependency again.
sed -i.orig "s/targets: .*/targets: [$platform]/" .goreleaser.yml
make dist
(cd dist && shasum -a 256 --check ./*_SHA256SUMS)
mirror=$HOME/.terraform.d/plugins/terraform.local/unofficial/fastly
mkdir -p "$mirror"
cp dist/*_"$platform".zip "$mirror"
apply_example
