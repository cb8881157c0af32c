package dns

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

type tsigKey struct {
	ID          string         `json:"id,omitempty"`
	Name        string         `json:"name"`
	Algorithm   string         `json:"algorithm"`
	Description *api.Clearable `json:"description,omitempty"`
	Secret      string         `json:"secret,omitempty"` // Fastly never returns it.
}

func (k tsigKey) ObjectID() string { return k.ID }

var tsigKeys = api.Collection[tsigKey]{
	Path:    "/dns/v1/tsig-keys",
	Paging:  api.CursorPaging,
	LockKey: api.AccountLock,
	Filter:  func(sent tsigKey) url.Values { return url.Values{"name": {crud.NormalizeDomain(sent.Name)}} },
	Matches: func(sent, listed tsigKey) bool {
		return crud.NormalizeDomain(listed.Name) == crud.NormalizeDomain(sent.Name) && listed.Algorithm == sent.Algorithm
	},
	Verify: func(found tsigKey) error { return api.Expect(found.Name != "", "a name") },
}

func tsigKeySchema() crud.Attributes {
	eitherSecret := []string{"secret", "secret_wo"}
	return crud.Attributes{
		"name":        crud.Validated(crud.RequiredString("Name of the key, as the primary name servers know it: up to 255 characters, with no white space."), checkKeyName),
		"algorithm":   crud.OneOf(crud.RequiredString("The algorithm that signs zone transfers."), "hmac-sha224", "hmac-sha256", "hmac-sha384", "hmac-sha512"),
		"description": crud.OptionalString("A free-form description of the key."),
		"secret": crud.Validated(&schema.Schema{
			Type: schema.TypeString, Optional: true, Sensitive: true, ExactlyOneOf: eitherSecret,
			Description: "The shared secret, in base64. It is stored in state. Set either this or `secret_wo`.",
		}, checkSecret),
		"secret_wo": crud.Validated(&schema.Schema{
			Type: schema.TypeString, Optional: true, Sensitive: true, WriteOnly: true, ExactlyOneOf: eitherSecret, RequiredWith: []string{"secret_wo_version"},
			Description: "The shared secret, in base64, kept out of plans and state. A new value is sent only when `secret_wo_version` changes.",
		}, checkSecret),
		"secret_wo_version": {
			Type: schema.TypeInt, Optional: true, ValidateFunc: validation.IntAtLeast(1), RequiredWith: []string{"secret_wo"},
			Description: "A number from 1, which `secret_wo` requires. Change it to send `secret_wo` again.",
		},
	}
}

func checkKeyName(name string) error {
	if name == "" || len(name) > 255 || strings.ContainsFunc(name, unicode.IsSpace) {
		return errors.New("must be 1 to 255 characters, with no white space")
	}
	return nil
}

// withoutWhiteSpace drops the line breaks that base64 has when it is read from a file.
func withoutWhiteSpace(secret string) string { return strings.Join(strings.Fields(secret), "") }

func checkSecret(secret string) error {
	if decoded, err := base64.StdEncoding.DecodeString(withoutWhiteSpace(secret)); err != nil || len(decoded) == 0 {
		return errors.New("must be a secret in base64, as it appears in the key file of the primary name server")
	}
	return nil
}

func expandTSIGKey(d *schema.ResourceData) tsigKey {
	key := tsigKey{Name: crud.GetString(d, "name"), Algorithm: crud.GetString(d, "algorithm"), Description: ifChanged(d, "description")}
	if d.HasChanges("secret", "secret_wo_version") {
		// A write-only argument is in the configuration alone.
		writeOnly := crud.KnownString(crud.RawAttribute(d.GetRawConfig(), "secret_wo"))
		key.Secret = withoutWhiteSpace(cmp.Or(writeOnly, crud.GetString(d, "secret")))
	}
	return key
}

// flattenTSIGKey keeps the configured spelling of the name, because it is a DNS name that Fastly may normalize.
func flattenTSIGKey(d *schema.ResourceData, k tsigKey) crud.Values {
	return crud.KeepDomainSpelling(d, crud.Values{"name": k.Name, "algorithm": k.Algorithm, "description": k.Description.Text()}, "name")
}

func resourceTSIGKey() crud.Resource {
	return crud.Lifecycle[tsigKey]{
		Noun: "the TSIG key",
		Description: "A TSIG key, which signs the transfers of a `fastly_dns_zone` from its primary name servers. " +
			"Fastly never returns the secret, so the first apply after an import sends it again. " +
			"Fastly does not delete a key that a zone uses. With `create_before_destroy` on the key, Terraform updates the zone before it deletes the key.",
		Schema:     tsigKeySchema(),
		Collection: tsigKeys,
		Expand:     expandTSIGKey,
		Flatten:    flattenTSIGKey,
		Secrets:    func(sent tsigKey) []string { return []string{sent.Secret} },
		Delete:     deleteTSIGKey,
	}.Resource()
}

// refusalStatuses are those that Fastly may give for a key in use. Which one it gives is not known.
var refusalStatuses = []int{http.StatusBadRequest, http.StatusConflict, http.StatusUnprocessableEntity}

func deleteTSIGKey(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	err := tsigKeys.Delete(ctx, client, d.Id())
	if refusal, ok := errors.AsType[*api.Error](err); ok && slices.Contains(refusalStatuses, refusal.Status) {
		return fmt.Errorf("%w\n\nIf a zone still uses the key, first apply a change to that zone's inbound_tsig_key_id, and then remove the key", err)
	}
	return err
}
