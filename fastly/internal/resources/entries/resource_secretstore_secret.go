package entries

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
	"terraform-provider-fastly/fastly/internal/resources/entries/kv"
	"terraform-provider-fastly/fastly/internal/shim"
)

const maxSecretBytes = 64 << 10

var secretName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.-]{1,255}$`) })

var secret = &resourceType{
	Type: container.Type{
		Noun: "the secret store", IDArgument: "store_id", StoreType: "fastly_secretstore",
		Path: func(c container.Ref) string { return secretStorePath(c.ID) },
	},
	description: "A secret in a secret store. The value is a write-only argument, so it is saved in neither the plan nor state. " +
		"That needs Terraform or OpenTofu 1.11 or later.",
	idFormat: "{store_id}/{name}", form: contents.WriteOnlyForm{KeyArgument: "name", IDAttribute: "digest"}, attributes: secretAttributes,
	list: readSecrets, someKeys: SecretNames, send: sendSecret, locksOnlyWrites: true,
	batches: func(all []operation) [][]operation { return slices.Collect(slices.Chunk(all, 1)) },
	importer: func(_ context.Context, t *resourceType, _ *api.Client, d *schema.ResourceData) error {
		return crud.SplitID(d, t.idFormat)
	},
	refresher: refreshSecret, checkPlan: planDigest, sentOnDemand: contents.ValueArgument,
}

func secretAttributes() crud.Attributes {
	return crud.Attributes{
		"name": crud.Validated(crud.RequiredString("Name of the secret: up to 255 letters, digits, dashes, underscores and periods. Changing it writes the new secret, and then deletes the old one."), checkSecretName),
		contents.ValueArgument: crud.Validated(&schema.Schema{
			Type: schema.TypeString, Required: true, WriteOnly: true, Sensitive: true,
			Description: "The secret's value, of up to 64 KB. Fastly stores it exactly as given. A new value is sent only when `value_wo_version` changes.",
		}, checkSecretValue),
		contents.VersionArgument: {
			Type: schema.TypeInt, Optional: true, Default: 1, ValidateFunc: validation.IntAtLeast(1),
			Description: "Change this number to send `value_wo` again. If the secret is overwritten outside Terraform, a refresh sets it to 0, " +
				"so that the next apply sends `value_wo` again. Defaults to `1`.",
		},
		"digest": crud.ComputedString("An opaque identifier that Fastly gives to the stored value."),
	}
}

func checkSecretName(name string) error {
	if !secretName().MatchString(name) {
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

func secretStorePath(id string) string { return api.Path("resources", "stores", "secret", id) }

// SecretNames returns the names of all the secrets in a store.
func SecretNames(ctx context.Context, client *api.Client, storeID string) ([]string, error) {
	return client.SecretNames(ctx, secretStorePath(storeID)+"/secrets")
}

func readSecrets(ctx context.Context, r *remote, names []string) (found []contents.Entry, err error) {
	for _, name := range names {
		var reply struct{ Digest string }
		request := api.Request{Path: r.Path(r.in) + api.Path("secrets", name), Verify: func() error { return api.Expect(reply.Digest != "", "a digest") }}
		if err := r.client.Do(ctx, request, &reply); err == nil {
			found = append(found, contents.Entry{Key: name, IsOpaque: true, ID: reply.Digest})
		} else if !api.IsNotFound(err) {
			return nil, kv.HideKey(ctx, r.client, name, err)
		}
	}
	return found, nil
}

func sendSecret(ctx context.Context, r *remote, batch []operation) error {
	op, value := batch[0], base64.StdEncoding.EncodeToString([]byte(writeOnlyValue(ctx)))
	request := api.Request{Method: http.MethodPut, Path: r.Path(r.in) + "/secrets", JSON: api.Record{"name": op.Key, "secret": value}, Idempotent: true, LockKey: r.in.ID}
	switch op.verb {
	case opDelete:
		return crud.IgnoreNotFound(kv.HideKey(ctx, r.client, op.Key, r.client.Delete(ctx, api.Request{Path: request.Path + api.Path(op.Key), LockKey: r.in.ID})))
	case opCreate:
		request.Method, request.Idempotent = http.MethodPost, false
		request.TookEffect = func(ctx context.Context) (bool, error) {
			found, err := readSecrets(ctx, r, []string{op.Key})
			return found != nil, err
		}
	}
	return r.client.Do(api.WithSecrets(ctx, value), request, nil)
}

func refreshSecret(ctx context.Context, t *resourceType, client *api.Client, _ *schema.ResourceData) error {
	call := shim.CallFrom(ctx)
	prior := t.declaredIn(call.Prior)
	r := t.remote(client, prior.container, prior.entries)
	if err := r.open(ctx, prior.entries, prior.entries); err != nil {
		return err
	}
	for name, held := range prior.entries {
		current, exists := r.current[name]
		if !exists {
			return crud.ErrGone
		}
		// Another digest means that someone else wrote the secret. No configuration can say 0, so that plans an update.
		if held.ID != "" && held.ID != current.ID {
			held.Value = "0"
		}
		held.ID = current.ID
		t.recordOutside(ctx, prior.entries, contents.Entries{name: held})
		t.form.Write(call, call.Prior, contents.Entries{name: held})
	}
	return nil
}

func planDigest(ctx context.Context, t *resourceType, c change, _ any) error {
	if len(c.written) > 0 || c.next.hasUnknownKeys || !t.IsKnown(c.next.container) {
		shim.PlanUnknown(ctx, "digest")
	}
	return nil
}
