package version

import (
	"context"
	"fmt"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// Keyring maps fingerprints to private keys. Plans and state hold only the fingerprint of a key, so an apply finds the key
// here.
type Keyring map[string]string

// AddKeys adds the keys in the blocks. It returns a context in which the client's errors hide all of the blocks' secrets.
func (keys Keyring) AddKeys(ctx context.Context, kinds catalog.Kinds, blocks model.Blocks) context.Context {
	var secrets []string
	for kind, object := range blocks.Each(kinds) {
		for field := range model.EachField(kind.Fields) {
			if !field.HoldsSecret(object[field.Name]) {
				continue
			}
			secret := object[field.Name].Text
			secrets = append(secrets, secret)
			if field.Secrecy == catalog.Fingerprinted && secret != "" && !catalog.IsFingerprint(secret) {
				keys[catalog.Fingerprint(secret)] = secret
			}
		}
	}
	return api.WithSecrets(ctx, secrets...)
}

// Prepare collects what an apply needs and a plan does not hold: the keys.
func (keys Keyring) Prepare(ctx context.Context, planned, config, prior model.State) context.Context {
	for _, blocks := range []model.Blocks{config.Blocks, planned.Blocks, prior.Blocks} {
		ctx = keys.AddKeys(ctx, planned.Kinds(), blocks)
	}
	return ctx
}

// RequireKeys fails if a change has to send a key of which only the fingerprint is known.
func (keys Keyring) RequireKeys(changes []model.Change) error {
	for _, change := range changes {
		for field := range model.EachField(change.Kind.Fields) {
			fingerprint := change.After[field.Name].Text
			needed := change.Action != model.Update || change.Touches(field.Name)
			if field.Secrecy == catalog.Fingerprinted && fingerprint != "" && needed && keys[fingerprint] == "" {
				return fmt.Errorf("%s: %s has to be sent, and only its fingerprint is known: give the key itself in the configuration",
					change.Kind.Label(change.After), field.Name)
			}
		}
	}
	return nil
}
