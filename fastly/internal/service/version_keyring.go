package service

import (
	"context"
	"fmt"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// keyring maps fingerprints to private keys. Plans and state hold only the fingerprint of a key, so an apply finds the key
// here.
type keyring map[string]string

// addKeys adds the keys in the blocks. It returns a context in which the client's errors hide all of the blocks' secrets.
func (keys keyring) addKeys(ctx context.Context, kinds catalog.Kinds, blocks Blocks) context.Context {
	var secrets []string
	for kind, object := range blocks.each(kinds) {
		for field := range eachField(kind.Fields) {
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

// prepare collects what an apply needs and a plan does not hold: the keys.
func (keys keyring) prepare(ctx context.Context, planned, config, prior State) context.Context {
	for _, blocks := range []Blocks{config.Blocks, planned.Blocks, prior.Blocks} {
		ctx = keys.addKeys(ctx, planned.kinds(), blocks)
	}
	return ctx
}

// requireKeys fails if a change has to send a key of which only the fingerprint is known.
func (keys keyring) requireKeys(changes []Change) error {
	for _, change := range changes {
		for field := range eachField(change.Kind.Fields) {
			fingerprint := change.After[field.Name].Text
			needed := change.Action != Update || change.touches(field.Name)
			if field.Secrecy == catalog.Fingerprinted && fingerprint != "" && needed && keys[fingerprint] == "" {
				return fmt.Errorf("%s: %s has to be sent, and only its fingerprint is known: give the key itself in the configuration",
					change.Kind.Label(change.After), field.Name)
			}
		}
	}
	return nil
}
