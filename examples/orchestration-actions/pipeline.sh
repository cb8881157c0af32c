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

invoke() { "$terraform" apply -auto-approve -no-color -invoke="action.fastly_service_version_$1.site[\"$2\"]"; }

# Clones a service's active version, and prints the new draft's number.
clone() { invoke clone "$1" | sed -n 's/.*Cloned version .* to version \([0-9]*\)\..*/\1/p'; }

activate() { invoke activate "$1"; }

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
