#!/usr/bin/env bash
# Prints the path of a pinned tool, which it installs into .tools/ on first use.
# "cli" is the user's own Terraform or OpenTofu if there is one, and otherwise the pinned Terraform.
set -euo pipefail

tool=${1-}
if [[ $tool == cli ]]; then
  if [[ -n ${FASTLY_TEST_TERRAFORM-} ]]; then
    command -v "$FASTLY_TEST_TERRAFORM" && exit
    echo "FASTLY_TEST_TERRAFORM names no program: $FASTLY_TEST_TERRAFORM" >&2
    exit 1
  fi
  { command -v terraform || command -v tofu; } && exit
  tool=terraform
fi

package=$tool program=$tool
case $tool in
  terraform) version=1.15.5 ;;
  oldest-terraform) version=1.5.7 package=terraform program=terraform ;;
  opentofu) version=1.11.5 program=tofu ;;
  golangci-lint) version=2.12.2 ;;
  goreleaser) version=2.11.2 ;;
  tfplugindocs) version=0.25.0 ;;
  *)
    echo "usage: $0 cli|terraform|oldest-terraform|opentofu|golangci-lint|goreleaser|tfplugindocs" >&2
    exit 2
    ;;
esac
prefix=$(cd "$(dirname "$0")/.." && pwd)/.tools/$package-$version

install() {
  echo "Installing $package $version into .tools/"
  if [[ $package != tfplugindocs ]] && command -v micromamba >/dev/null; then
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$package=$version"
    return
  fi
  mkdir -p "$prefix/bin"
  case $package in
    terraform) go run github.com/hashicorp/hc-install/cmd/hc-install@v0.10.0 install -version "$version" -path "$prefix/bin" terraform ;;
    golangci-lint) GOBIN=$prefix/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version" ;;
    goreleaser) GOBIN=$prefix/bin go install "github.com/goreleaser/goreleaser/v2@v$version" ;;
    tfplugindocs) GOBIN=$prefix/bin go install "github.com/hashicorp/terraform-plugin-docs/cmd/tfplugindocs@v$version" ;;
    *)
      echo "Installing $package needs micromamba on PATH."
      return 1
      ;;
  esac
}

[[ -x $prefix/bin/$program ]] || install >&2
echo "$prefix/bin/$program"
