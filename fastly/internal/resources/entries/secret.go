package entries

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"regexp"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

const (
	secretIDShape  = "{store_id}/{name}"
	maxSecretBytes = 64 << 10
)

var secretName = regexp.MustCompile(`^[\w.-]{1,255}$`)

func secretResource() *schema.Resource {
	return crud.Lifecycle{
		Noun:        "the secret",
		Description: "A secret in a secret store. Its value is in neither plan nor state, which needs Terraform or OpenTofu 1.11.",
		Attributes: crud.Attributes{
			"store_id": crud.RequiredForceNew("ID of the secret store."),
			"name": crud.Validated(crud.RequiredForceNew("Name of the secret: up to 255 letters, digits, dashes, underscores and periods."), func(name string) error {
				if !secretName.MatchString(name) {
					return errors.New("must be 1 to 255 letters, digits, dashes, underscores and periods")
				}
				return nil
			}),
			"value_wo": crud.Validated(&schema.Schema{
				Type: schema.TypeString, Required: true, WriteOnly: true, Sensitive: true,
				Description: "The secret, up to 64 KB, stored exactly as given. A new value is sent only when `value_wo_version` changes.",
			}, func(value string) error {
				if value == "" || len(value) > maxSecretBytes {
					return fmt.Errorf("must have 1 to %d bytes", maxSecretBytes)
				}
				return nil
			}),
			"value_wo_version": {
				Type: schema.TypeInt, Optional: true, Default: 1, ValidateFunc: validation.IntAtLeast(1),
				Description: "Change it to send `value_wo` again. It reads as 0 once someone else has written the secret, which plans the same. Defaults to `1`.",
			},
			"digest": crud.ComputedString("Fastly's opaque mark of the stored value."),
		},
		Plan: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if crud.PlansChange(d, "value_wo_version") {
				return crud.PlanUnknown(d, "digest")
			}
			return nil
		},
		Create: createSecret, Update: putSecret, Read: readSecret,
		Delete: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			return client.Delete(ctx, api.Request{Path: secretPath(d)})
		},
		Import: func(_ context.Context, _ *api.Client, d *schema.ResourceData) error {
			return crud.SplitID(d, secretIDShape)
		},
	}.Resource()
}

func secretsPath(d *schema.ResourceData) string {
	return secretStores.path + api.Path(crud.GetString(d, "store_id"), "secrets")
}

func secretPath(d *schema.ResourceData) string {
	return secretsPath(d) + api.Path(crud.GetString(d, "name"))
}

func createSecret(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	err := client.Get(ctx, secretPath(d), nil)
	if err == nil {
		return fmt.Errorf("the store already has a secret named %s, whose value would be lost: import it as %s", crud.GetString(d, "name"), crud.JoinID(d, secretIDShape))
	}
	if !api.IsNotFound(err) {
		return err
	}
	return putSecret(ctx, client, d)
}

func putSecret(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	value := crud.KnownString(crud.RawAttribute(d.GetRawConfig(), "value_wo"))
	encoded := base64.StdEncoding.EncodeToString([]byte(value))
	request := api.Request{Method: http.MethodPut, Path: secretsPath(d), JSON: api.Record{"name": crud.GetString(d, "name"), "secret": encoded}, Idempotent: true}
	if err := client.Do(api.WithSecrets(ctx, value, encoded), request, nil); err != nil {
		return err
	}
	d.SetId(crud.JoinID(d, secretIDShape))
	return d.Set("digest", "")
}

func readSecret(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	var secret struct{ Digest string }
	if err := client.Do(ctx, api.Request{Path: secretPath(d), Verify: func() error { return api.Expect(secret.Digest != "", "a digest") }}, &secret); err != nil {
		return err
	}
	values := crud.Values{"digest": secret.Digest}
	if written := crud.GetString(d, "digest"); written != "" && written != secret.Digest {
		values["value_wo_version"] = 0
	}
	return crud.SetAll(d, values)
}
