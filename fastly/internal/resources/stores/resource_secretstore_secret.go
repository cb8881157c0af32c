package stores

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"regexp"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/contents"
)

const (
	secretIDFormat = "{store_id}/{name}"
	maxSecretBytes = 64 << 10
)

var secretName = regexp.MustCompile(`^[\w.-]{1,255}$`)

type secret struct {
	Name   string `json:"name"`
	Value  string `json:"secret"` // It is in base64, and no reply has it.
	Digest string `json:"digest,omitempty"`
}

func (s secret) ObjectID() string { return s.Name }

var secrets = api.Collection[secret]{
	Path:   secretStores.path + "/{store_id}/secrets",
	Paging: api.CursorPaging,
	Verify: func(found secret) error { return api.Expect(found.Digest != "", "a digest") },
}

func secretSchema() crud.Attributes {
	return crud.Attributes{
		"store_id": crud.RequiredString("ID of the secret store. Changing it writes the secret to the new store, and then deletes it from the old one."),
		"name":     crud.Validated(crud.RequiredString("Name of the secret: up to 255 letters, digits, dashes, underscores and periods. Changing it writes the new secret, and then deletes the old one."), checkSecretName),
		"value_wo": crud.Validated(&schema.Schema{
			Type: schema.TypeString, Required: true, WriteOnly: true, Sensitive: true,
			Description: "The secret's value, of up to 64 KB. Fastly stores it exactly as given. A new value is sent only when `value_wo_version` changes.",
		}, checkSecretValue),
		"value_wo_version": {
			Type: schema.TypeInt, Optional: true, Default: 1, ValidateFunc: validation.IntAtLeast(1),
			Description: "Change this number to send `value_wo` again. If the secret is overwritten outside Terraform, a refresh sets it to 0, " +
				"so that the next apply sends `value_wo` again. Defaults to `1`.",
		},
		"digest": crud.ComputedString("An opaque identifier that Fastly gives to the stored value."),
	}
}

func checkSecretName(name string) error {
	if !secretName.MatchString(name) {
		return errors.New("must be 1 to 255 letters, digits, dashes, underscores and periods")
	}
	return nil
}

func checkSecretValue(value string) error {
	if value == "" || len(value) > maxSecretBytes {
		return fmt.Errorf("must have 1 to %d bytes", maxSecretBytes)
	}
	return nil
}

// configuredValue reads the configuration, because a write-only argument is in neither the plan nor state.
func configuredValue(d *schema.ResourceData) string {
	return crud.KnownString(crud.RawAttribute(d.GetRawConfig(), "value_wo"))
}

func expandSecret(d *schema.ResourceData) secret {
	return secret{Name: crud.GetString(d, "name"), Value: base64.StdEncoding.EncodeToString([]byte(configuredValue(d)))}
}

func flattenSecret(d *schema.ResourceData, s secret) crud.Values {
	values := crud.Values{"digest": s.Digest}
	// Another digest means that someone else wrote the secret. No configuration can say 0, so that plans an update.
	if written := crud.GetString(d, "digest"); written != "" && written != s.Digest {
		values["value_wo_version"] = 0
	}
	return values
}

// resourceSecret has its own operations, because its ID includes the store's and one PUT both creates and updates a secret.
func resourceSecret() *schema.Resource {
	return crud.Operations{
		Noun: "the secret",
		Description: "A secret in a secret store. The value is a write-only argument, so it is saved in neither the plan nor state. " +
			"That needs Terraform or OpenTofu 1.11 or later.",
		Schema:        secretSchema(),
		CustomizeDiff: planSecret,
		Create:        createSecret, Read: readSecret, Update: updateSecret,
		Import: func(_ context.Context, _ *api.Client, d *schema.ResourceData) error {
			return crud.SplitID(d, secretIDFormat)
		},
	}.Resource()
}

var secretStore = contents.ContainerType{Noun: "the secret store", IDArgument: "store_id"}

var secretTracker = contents.Tracker{
	ContainerType: secretStore,
	Describe:      func(context.Context, contents.Keys) string { return "the old secret's contents" },
	Wanted:        func(_, plan cty.Value) contents.Keys { return secretIn(plan) },
	Owned:         func(state, _ cty.Value) contents.Keys { return secretIn(state) },
	Moves:         secretMoves,

	RefusesExisting: true,
	Find: func(ctx context.Context, client *api.Client, store contents.Container, names contents.Keys) (contents.Keys, error) {
		digests := contents.Keys{}
		for name := range names {
			found, err := secretsOf(store).GetNew(ctx, client, name)
			if err != nil {
				return nil, err
			}
			digests[name] = found.Digest
		}
		return digests, nil
	},
	Clear: func(ctx context.Context, client *api.Client, store contents.Container, names contents.Keys) (err error) {
		for name := range names {
			err = errors.Join(err, secretsOf(store).Delete(ctx, client, name))
		}
		return err
	},
}

func secretsOf(store contents.Container) api.Collection[secret] {
	return secrets.Bind(func(string) string { return store.ID })
}

// secretIn returns the one key of a raw plan or state. The digest serves as its fingerprint.
func secretIn(object cty.Value) contents.Keys {
	return contents.Keys{crud.KnownString(crud.RawAttribute(object, "name")): crud.KnownString(crud.RawAttribute(object, "digest"))}
}

func secretMoves(state, plan cty.Value) bool {
	return secretStore.MayMove(state, plan) || !state.GetAttr("name").RawEquals(plan.GetAttr("name"))
}

func planSecret(ctx context.Context, d *schema.ResourceDiff, meta any) error {
	client, plan := crud.Client(meta), d.GetRawPlan()
	store, name := secretStore.ContainerIn(plan), crud.KnownString(plan.GetAttr("name"))
	// An update cannot take a name that another resource still has, as when names shift under count. A replacement frees each name first.
	if crud.PlansChange(d, "store_id", "name") && store.ID != "" && name != "" {
		if _, err := secretsOf(store).Get(ctx, client, name); err == nil && !contents.LeftIn(ctx, store).Has(name) && contents.RunOf(client, store).IsHeld(ctx, name) {
			return contents.Replace(ctx, d, map[bool]string{true: "name", false: "store_id"}[d.HasChange("name")])
		}
	}
	return crud.UnknownAfterChange([]string{"store_id", "name", "value_wo_version"}, "digest")(ctx, d, meta)
}

func updateSecret(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	switch {
	case secretMoves(d.GetRawState(), d.GetRawPlan()):
		return createSecret(ctx, client, d)
	case d.HasChange("value_wo_version"):
		return putSecret(ctx, client, d)
	}
	return nil
}

func createSecret(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	name := crud.GetString(d, "name")
	found, err := crud.Bind(secrets, d).Get(ctx, client, name)
	if err == nil && contents.LeftIn(ctx, secretStore.ContainerIn(d.GetRawPlan()))[name] != found.Digest {
		return fmt.Errorf("the store already has a secret named %s, and creating this resource would overwrite its value. To manage that secret, import it as %s",
			name, crud.JoinID(d, secretIDFormat))
	}
	if err != nil && !api.IsNotFound(err) {
		return err
	}
	return putSecret(ctx, client, d)
}

func putSecret(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	body := expandSecret(d)
	request := api.Request{Method: http.MethodPut, Path: crud.Bind(secrets, d).Path, JSON: body, Idempotent: true}
	if err := client.Do(api.WithSecrets(ctx, configuredValue(d), body.Value), request, nil); err != nil {
		return err
	}
	d.SetId(crud.JoinID(d, secretIDFormat))
	// The old digest is cleared, so that the read that follows does not take this write for someone else's.
	return d.Set("digest", "")
}

func readSecret(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	// A 404 is retried, because a secret that left state after one stale read would never be deleted.
	found, err := crud.Bind(secrets, d).GetNew(ctx, client, crud.GetString(d, "name"))
	if err != nil {
		return err
	}
	return crud.SetAll(d, flattenSecret(d, found))
}
