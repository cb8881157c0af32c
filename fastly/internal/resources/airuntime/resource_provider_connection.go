package airuntime

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

type connection struct {
	ID        string   `json:"id,omitempty"`
	Name      string   `json:"name,omitempty"`
	BaseURL   string   `json:"base_url"`
	Models    []string `json:"models"`
	APIKey    string   `json:"api_key,omitempty"` // Fastly never returns it.
	SecretID  string   `json:"secret_id,omitempty"`
	CreatedAt string   `json:"created_at,omitempty"`
	UpdatedAt string   `json:"updated_at,omitempty"`
}

func (c connection) ObjectID() string { return c.ID }

var connections = api.Collection[connection]{
	Path:    "/ai-runtime-control/v1/provider-connections",
	Paging:  api.CursorPaging,
	LockKey: api.AccountLock,
	Matches: func(sent, listed connection) bool { return listed.Name == sent.Name },
	Verify:  func(found connection) error { return api.Expect(found.Name != "", "a name") },
}

func connectionSchema() crud.Attributes {
	eitherKey := []string{"api_key", "api_key_wo"}
	return crud.Attributes{
		"name": crud.RequiredForceNew("Name of the connection."),
		"base_url": crud.SuppressEquivalent(crud.Validated(crud.RequiredString(
			"The address of the AI provider's API, without a final `/v1`. Fastly sends the API key there."), checkBaseURL), normalizeBaseURL),
		"models": crud.RequiredStrings("The models that may be used through the connection."),
		"api_key": crud.Validated(&schema.Schema{
			Type: schema.TypeString, Optional: true, Sensitive: true, ExactlyOneOf: eitherKey,
			Description: "The AI provider's API key. It is stored in state. Set either this or `api_key_wo`.",
		}, checkAPIKey),
		"api_key_wo": crud.Validated(&schema.Schema{
			Type: schema.TypeString, Optional: true, Sensitive: true, WriteOnly: true, ExactlyOneOf: eitherKey, RequiredWith: []string{"api_key_wo_version"},
			Description: "The AI provider's API key, kept out of plans and state. A new value is sent only when `api_key_wo_version` changes.",
		}, checkAPIKey),
		"api_key_wo_version": {
			Type: schema.TypeInt, Optional: true, ValidateFunc: validation.IntAtLeast(1), RequiredWith: []string{"api_key_wo"},
			Description: "A number from 1, which `api_key_wo` requires. Change it to send `api_key_wo` again.",
		},
		"secret_id":  crud.ComputedString("ID of the secret in which Fastly keeps the API key."),
		"created_at": crud.ComputedString("When the connection was created."),
		"updated_at": crud.ComputedString("When the connection was last changed."),
	}
}

// trimmed drops what a file adds around its one line of text.
func trimmed(text string) string { return strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")) }

func normalizeBaseURL(text string) string { return strings.TrimRight(trimmed(text), "/") }

func checkBaseURL(text string) error {
	parsed, err := url.Parse(normalizeBaseURL(text))
	if err != nil || !parsed.IsAbs() || parsed.Host == "" {
		return errors.New("must be an absolute URL, such as https://api.example.com")
	}
	if parsed.User != nil {
		return errors.New("has a user name or a password, which every plan would print. Remove that part, and give the key in api_key or api_key_wo")
	}
	if strings.HasSuffix(parsed.Path, "/v1") {
		return errors.New("ends in /v1, which Fastly refuses. Remove that part")
	}
	return nil
}

func warnOfPlainHTTP(ctx context.Context, d *schema.ResourceDiff, _ any) error {
	parsed, err := url.Parse(normalizeBaseURL(crud.GetString(d, "base_url")))
	if err == nil && parsed.Scheme == "http" && (d.Id() == "" || crud.PlansChange(d, "base_url", "api_key", "api_key_wo_version")) {
		shim.Warn(ctx, "The API key would travel in the clear", "base_url starts with http://, so Fastly's requests to the AI provider are not encrypted. Use https://.")
	}
	return nil
}

func checkAPIKey(key string) error {
	if trimmed(key) == "" {
		return errors.New("is empty. Set it to the key that the AI provider issued")
	}
	return nil
}

func expandConnection(d *schema.ResourceData) connection {
	sent := connection{BaseURL: normalizeBaseURL(crud.GetString(d, "base_url")), Models: crud.AsStrings(d.Get("models"))}
	if d.Id() == "" {
		sent.Name = crud.GetString(d, "name")
	}
	if d.HasChanges("api_key", "api_key_wo_version") {
		// A write-only argument is in the configuration alone.
		sent.APIKey = trimmed(cmp.Or(crud.KnownString(crud.RawAttribute(d.GetRawConfig(), "api_key_wo")), crud.GetString(d, "api_key")))
	}
	return sent
}

func flattenConnection(d *schema.ResourceData, c connection) crud.Values {
	return crud.Values{
		"name": c.Name, "base_url": crud.UnlessEquivalent(d, "base_url", c.BaseURL, normalizeBaseURL), "models": c.Models,
		"secret_id": c.SecretID, "created_at": c.CreatedAt, "updated_at": c.UpdatedAt,
	}
}

func resourceConnection() crud.Resource {
	return crud.Lifecycle[connection]{
		Noun: "the provider connection",
		Description: "A connection from AI Runtime Control to an AI provider, with that provider's API key. An account can have 25. " +
			"Fastly never returns the key, so the first apply after an import sends it again.",
		Schema: connectionSchema(),
		CustomizeDiff: customdiff.Sequence(warnOfPlainHTTP,
			crud.UnknownAfterChange([]string{"base_url", "models", "api_key", "api_key_wo_version"}, "secret_id", "updated_at")),
		Collection: connections,
		Expand:     expandConnection,
		Flatten:    flattenConnection,
		Secrets:    func(sent connection) []string { return []string{sent.APIKey} },
	}.Resource()
}
