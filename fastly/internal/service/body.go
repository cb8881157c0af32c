package service

import (
	"context"
	"fmt"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// keyring has the keys that the fingerprints of a plan stand for.
type keyring map[string]string

// gather adds the keys that some blocks hold, and returns a context whose errors repeat none of the blocks' secrets.
func (keys keyring) gather(ctx context.Context, kinds catalog.Kinds, blocks Blocks) context.Context {
	var secrets []string
	for _, kind := range kinds {
		for i := range kind.Fields {
			field := &kind.Fields[i]
			if !field.IsSecret() {
				continue
			}
			for _, object := range blocks[kind.Name] {
				secret := object[field.Name].Text
				secrets = append(secrets, secret)
				if field.Secrecy == catalog.Fingerprinted && secret != "" && !catalog.IsFingerprint(secret) {
					keys[catalog.Fingerprint(secret)] = secret
				}
			}
		}
	}
	return api.WithSecrets(ctx, secrets...)
}

// prepare gathers what an apply needs and a plan does not hold: the keys, and the hash of the planned package.
func (keys keyring) prepare(ctx context.Context, planned, config, prior State) (_ context.Context, err error) {
	for _, blocks := range []Blocks{config.Blocks, planned.Blocks, prior.Blocks} {
		ctx = keys.gather(ctx, planned.kinds(), blocks)
	}
	if packages := planned.Blocks[catalog.Package]; len(packages) > 0 {
		packages[0], err = resolvePackage(packages[0])
	}
	return ctx, err
}

// cover fails if a change has to send a key of which only the fingerprint is at hand.
func (keys keyring) cover(changes []Change) error {
	for _, change := range changes {
		for i := range change.Kind.Fields {
			field := &change.Kind.Fields[i]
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

// body has every field that Fastly takes, so that false, 0 and "" arrive. With no Before it is for a create.
func (keys keyring) body(change Change) api.Record {
	record := api.Record{}
	creating := change.Before == nil
	for i := range change.Kind.Fields {
		field := &change.Kind.Fields[i]
		value := change.After[field.Name]
		empty := field.Type != catalog.Bool && field.IsEmpty(value)
		if field.Secrecy == catalog.Fingerprinted && !empty {
			if value.Text = keys[value.Text]; value.Text == "" {
				continue
			}
		}
		switch {
		case field.Role == catalog.Immediate && creating && !empty:
			record[field.WireName()] = field.ToWire(value)
		case field.Role != catalog.Versioned || field.IsMembership:
		case creating && empty && field.OmitEmpty:
		case !creating && (field.Immutable || field.Name == catalog.NameField):
		case !creating && empty && field.IsEmpty(change.Before[field.Name]) && change.Kind.HasNames():
		case empty && field.Excludes != "" && !change.Kind.Fields.Get(field.Excludes).IsEmpty(change.After[field.Excludes]):
		case empty && field.Clearing == catalog.SendNull:
			record[field.WireName()] = nil
		default:
			record[field.WireName()] = field.ToWire(value)
		}
	}
	return record
}
