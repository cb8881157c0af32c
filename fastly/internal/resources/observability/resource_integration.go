package observability

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	ctyjson "github.com/hashicorp/go-cty/cty/json"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

const mailingList = "mailinglist"

// readableConfigKeys are the keys of config that Fastly is known to return. Every other key is treated as a secret.
var readableConfigKeys = []string{"address", "baseurl", "issuetype", "projectkey", "site", "username"}

type integration struct {
	ID          string            `json:"id,omitempty"`
	CreatedID   string            `json:"integration_id,omitempty"` // It is the only member of the reply to a create.
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Type        string            `json:"type"`
	Config      map[string]string `json:"config"`
	Status      string            `json:"status,omitempty"`
}

func (i integration) ObjectID() string { return cmp.Or(i.ID, i.CreatedID) }

var integrations = api.Collection[integration]{
	Path:    "/notifications/integrations",
	Paging:  api.CursorPaging,
	LockKey: api.AccountLock,
	Filter:  func(sent integration) url.Values { return url.Values{"type": {sent.Type}} },
	Matches: func(sent, listed integration) bool { return listed.Name == sent.Name && listed.Type == sent.Type },
	Verify:  func(found integration) error { return api.Expect(found.Type != "", "a type") },
}

func integrationSchema() crud.Attributes {
	eitherConfig := []string{"config", "config_wo"}
	return crud.Attributes{
		"name":        crud.RequiredString("Name of the integration."),
		"description": crud.OptionalString("A free-form description of the integration."),
		"type": crud.OneOf(crud.RequiredString("Where notifications go."),
			"datadog", "jiraissue", "jsm", mailingList, "microsoftteams", "newrelic", "opsgenie", "pagerduty", "slack", "splunkoncall", "webhook"),
		"config": {
			Type: schema.TypeMap, Optional: true, Sensitive: true, AtLeastOneOf: eitherConfig, Elem: &schema.Schema{Type: schema.TypeString},
			Description: "The settings that `type` needs: `apikey` and optionally `site` for `datadog`; `baseurl`, `username`, `token`, `projectkey` and `issuetype` for `jiraissue`; " +
				"`apikey` for `jsm` and `opsgenie`; `address` for `mailinglist`; `webhook` for `microsoftteams`, `slack` and `webhook`; `key` and `account` for `newrelic`; " +
				"`key` for `pagerduty`; and `url` for `splunkoncall`. White space at either end of a value is dropped. The values are saved in state. " +
				"Fastly does not return secrets, so a refresh cannot see that one was changed elsewhere, and the first apply after an import sends them again. " +
				"Set this, `config_wo` or both.",
		},
		"config_wo": crud.Validated(&schema.Schema{
			Type: schema.TypeString, Optional: true, Sensitive: true, WriteOnly: true, AtLeastOneOf: eitherConfig, RequiredWith: []string{"config_wo_version"},
			Description: "Settings that are added to `config` and kept out of plans and state, as a JSON object such as `jsonencode({ apikey = var.api_key })`. " +
				"Every update sends them, but changing them plans no update, so change `config_wo_version` too.",
		}, checkSettings),
		"config_wo_version": {
			Type: schema.TypeInt, Optional: true, ValidateFunc: validation.IntAtLeast(1), RequiredWith: []string{"config_wo"},
			Description: "A number from 1, which `config_wo` requires. Change it to send `config_wo` again.",
		},
		"status": crud.ComputedString("For a mailing list, `confirmed` once its address has been confirmed. It is empty for other types."),
	}
}

func expandIntegration(d *schema.ResourceData) integration {
	config := map[string]string{}
	before, after := d.GetChange("config")
	// A removed key is sent empty, because Fastly may merge config into what it has. A new type has keys of its own.
	if !d.HasChange("type") {
		for key := range before.(map[string]any) {
			config[key] = ""
		}
	}
	for key, value := range after.(map[string]any) {
		text, _ := value.(string)
		config[key] = strings.TrimSpace(text)
	}
	// These go with every update, because Fastly may instead replace the whole of config.
	for key, text := range writeOnlySettings(d.GetRawConfig()) {
		config[key] = strings.TrimSpace(text)
	}
	return integration{Name: crud.GetString(d, "name"), Description: crud.GetString(d, "description"), Type: crud.GetString(d, "type"), Config: config}
}

// flattenIntegration refreshes only the keys of config that state has, so that a key that Fastly adds is no change.
// An import, which has no type yet, takes every readable key.
func flattenIntegration(d *schema.ResourceData, i integration) crud.Values {
	// The SDK gives every caller the same map.
	config, importing := maps.Clone(d.Get("config").(map[string]any)), crud.GetString(d, "type") == ""
	before, _ := d.GetChange("config")
	for _, key := range readableConfigKeys {
		inState, tracked := config[key].(string)
		// The read after an update has to show a removed key that Fastly kept.
		removed := before.(map[string]any)[key] != nil && !d.HasChange("type") && writeOnlySettings(d.GetRawConfig())[key] == ""
		if (tracked || removed || importing) && strings.TrimSpace(inState) != i.Config[key] {
			config[key] = i.Config[key]
		}
	}
	return crud.Values{"name": i.Name, "description": i.Description, "type": i.Type, "config": config, "status": i.Status}
}

func integrationSecrets(sent integration) (secrets []string) {
	for key, value := range sent.Config {
		if !slices.Contains(readableConfigKeys, key) {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// updateIntegration also clears a setting that config_wo no longer has. State cannot say which those are, so Fastly is asked.
func updateIntegration(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	sent := expandIntegration(d)
	if d.HasChange("config_wo_version") && !d.HasChange("type") {
		stored, err := integrations.Get(ctx, client, d.Id())
		if err != nil {
			return err
		}
		for _, key := range readableConfigKeys {
			if sent.Config[key] == "" && stored.Config[key] != "" {
				sent.Config[key] = ""
			}
		}
	}
	return integrations.Update(ctx, client, d.Id(), sent)
}

func resourceIntegration() crud.Resource {
	return crud.Lifecycle[integration]{
		Noun:          "the integration",
		Description:   "A destination for the notifications of a `fastly_alert`, such as a Slack channel, a mailing list or a webhook.",
		Schema:        integrationSchema(),
		CustomizeDiff: customdiff.Sequence(checkSettingsAreSetOnce, checkUpdateHasSecrets, crud.UnknownAfterChange([]string{"type", "config", "config_wo_version"}, "status")),
		Collection:    integrations,
		Expand:        expandIntegration,
		Flatten:       flattenIntegration,
		Secrets:       integrationSecrets,
		AfterGet:      warnIfUnconfirmed,
		Update:        updateIntegration,
		Area:          "integrations",
	}.Resource()
}

func warnIfUnconfirmed(ctx context.Context, _ *api.Client, found integration) (integration, error) {
	if found.Type == mailingList && found.Status != "confirmed" {
		shim.Warn(ctx, "A mailing list is not confirmed", "The address of the integration "+found.ObjectID()+
			" has not been confirmed. Request a confirmation email in Fastly's control panel, and follow its link.")
	}
	return found, nil
}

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

// checkUpdateHasSecrets refuses an update of an imported integration whose config is in ignore_changes, as an export has it.
// The update would lack the secrets, and Fastly may replace the whole of config.
func checkUpdateHasSecrets(_ context.Context, d *schema.ResourceDiff, _ any) error {
	raw := d.GetRawConfig()
	if !crud.PlansChange(d, "name", "description", "type") || d.Get("type") == mailingList ||
		!crud.RawAttribute(raw, "config").IsWhollyKnown() || !crud.RawAttribute(raw, "config_wo").IsNull() {
		return nil
	}
	for key := range d.Get("config").(map[string]any) {
		if !slices.Contains(readableConfigKeys, key) {
			return nil
		}
	}
	return errors.New("an update sends all of config, which has no secret here, and Fastly does not return the one that it has: " +
		"give config the real settings, and take it out of any ignore_changes")
}
