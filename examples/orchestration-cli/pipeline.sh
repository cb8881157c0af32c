#!/usr/bin/env bash
# prepare  clones the services that need it, pins the drafts, and saves a plan for review.
# release  applies that plan, and activates the services that it changed.
set -euo pipefail
cd "$(dirname "$0")"

terraform=${TERRAFORM:-terraform}
provider=${PROVIDER:-terraform-provider-fastly}
pins=pins.auto.tfvars.json

# Prints the keys of module.site whose pins the saved plan changes, of those that pass a jq test.
affected() {
  "$terraform" show -json tfplan | "$provider" affected --json /dev/stdin |
    jq -r "[.pins[] | select($1) | .resources[0] | split(\"\\\"\")[1]] | unique[]"
}

site() { "$terraform" output -json sites | jq -r --arg site "$1" ".[\$site].$2"; }

# Prints the new draft's number, which is the latest as long as nobody else clones meanwhile.
clone() {
  fastly service version clone --service-id "$(site "$1" service_id)" --version active >&2 &&
    "$terraform" apply -refresh-only -auto-approve >/dev/null &&
    site "$1" versions.latest_version
}

activate() {
  fastly service version activate --service-id "$(site "$1" service_id)" --version "$(jq --arg site "$1" '.pins[$site]' "$pins")"
}

case ${1-} in
  prepare)
    "$terraform" plan -out=tfplan >/dev/null
    sites=$(affected .needs_clone)
    for site in $sites; do
      draft=$(clone "$site")
      pinned=$(jq --arg site "$site" --argjson draft "$draft" '.pins[$site] = $draft' "$pins")
      echo "$pinned" >"$pins"
    done
    "$terraform" plan -out=tfplan
    ;;
  release)
    sites=$(affected true)
    "$terraform" apply tfplan
    for site in $sites; do
      activate "$site"
    done
    ;;
  *)
    echo "usage: $0 prepare|release" >&2
    exit 2
    ;;
esac
