#!/usr/bin/env bash
# prepare  clones each locked version that the plan would change, records the new drafts' numbers in
#          pins.auto.tfvars.json, and saves a plan for review.
# release  applies that plan, and activates the services that it changed.
set -euo pipefail
cd "$(dirname "$0")"

terraform=${TERRAFORM:-terraform}
provider=${PROVIDER:-terraform-provider-fastly}
pins=pins.auto.tfvars.json

# Prints the module.site key of each service that the saved plan changes. The argument is a jq
# condition that narrows the list, such as .needs_clone.
affected() {
  "$terraform" show -json tfplan | "$provider" affected --json /dev/stdin |
    jq -r "[.pins[] | select($1) | .resources[0] | split(\"\\\"\")[1]] | unique[]"
}

site() { "$terraform" output -json sites | jq -r --arg site "$1" ".[\$site].$2"; }

# Clones a service's active version, and prints the service's latest version number. That is the
# new draft, as long as nobody else clones a version at the same time.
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
