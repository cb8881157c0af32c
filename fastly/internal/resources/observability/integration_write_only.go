package observability

import (
	"context"
	"errors"

	"github.com/hashicorp/go-cty/cty"
	ctyjson "github.com/hashicorp/go-cty/cty/json"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

// parseSettings reads an integration's config_wo, which is JSON because the SDK has no write-only maps.
// As in a map of strings, a number becomes text and a null is left out.
func parseSettings(text string) (map[string]string, error) {
	parsed, err := ctyjson.Unmarshal([]byte(text), cty.Map(cty.String))
	if err != nil || parsed.IsNull() {
		// The parser's error is dropped, because it may quote a secret.
		return nil, errors.New(`must be a JSON object of strings. Write it like jsonencode({ apikey = var.api_key })`)
	}
	settings := map[string]string{}
	for key, value := range parsed.AsValueMap() {
		if !value.IsNull() {
			settings[key] = value.AsString()
		}
	}
	return settings, nil
}

func checkSettings(text string) error {
	_, err := parseSettings(text)
	return err
}

// writeOnlySettings is empty if config_wo is unset or not known yet. Validation has refused any other text that does not parse.
func writeOnlySettings(rawConfig cty.Value) map[string]string {
	settings, _ := parseSettings(crud.KnownString(crud.RawAttribute(rawConfig, "config_wo")))
	return settings
}

func checkSettingsAreSetOnce(_ context.Context, d *schema.ResourceDiff, _ any) error {
	config := crud.RawAttribute(d.GetRawConfig(), "config")
	if config.IsNull() || !config.IsKnown() {
		return nil
	}
	for key := range writeOnlySettings(d.GetRawConfig()) {
		if value, set := config.AsValueMap()[key]; set && value.IsKnown() && !value.IsNull() {
			return errors.New("config and config_wo have a key in common: remove it from one of them")
		}
	}
	return nil
}
