#!/usr/bin/env bash
# Writes the reference pages of website/docs from the schemas and examples. The guides there are written by hand.
# With --check it writes nothing, and fails if a page is stale. Either way it validates the result.
set -euo pipefail
cd "$(dirname "$0")/.."

terraform=$(scripts/tool.sh terraform)
tfplugindocs=$(scripts/tool.sh tfplugindocs)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset "${!FASTLY_@}" "${!TF_@}"

# tfplugindocs looks for the schema under the default namespace.
go build -o "$work/plugin/terraform-provider-fastly" .
echo "provider_installation { dev_overrides { \"hashicorp/fastly\" = \"$work/plugin\" } }" >"$work/cli.tfrc"
echo 'provider "fastly" {}' >"$work/main.tf"
CHECKPOINT_DISABLE=1 TF_CLI_CONFIG_FILE=$work/cli.tfrc "$terraform" -chdir="$work" providers schema -json >"$work/schema.json"
docs() { "$tfplugindocs" "$@" --provider-name fastly --providers-schema "$work/schema.json" >"$work/log" 2>&1 || { grep -v DEBUG "$work/log"; false; }; }

mkdir -p "$work/templates" "$work/website"
cp -R examples "$work"
cp website/templates/index.md.tmpl "$work/templates"
for section in resources data-sources actions list-resources; do
  cp website/templates/page.md.tmpl "$work/templates/$section.md.tmpl"
done
docs generate --provider-dir "$work" --rendered-website-dir website/docs

# Under website/docs the registry reads these two folders by their short names.
fresh=$work/website/docs
mv "$fresh/resources" "$fresh/r"
mv "$fresh/data-sources" "$fresh/d"
cp -R website/docs/guides "$fresh"
docs validate --provider-dir "$work"

if [[ ${1-} != --check ]]; then
  rm -rf website/docs
  cp -R "$fresh" website/docs
elif ! diff -ru website/docs "$fresh"; then
  echo "website/docs is stale: run make docs" >&2
  exit 1
fi
