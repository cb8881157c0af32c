package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/parallel"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// Validate has Fastly check a version, and passes Fastly's warnings on to the user.
func (e Engine) Validate(ctx context.Context, version api.VersionRef) error {
	warnings, err := e.Client.Validate(ctx, version)
	if err != nil {
		return fmt.Errorf("version %d did not validate: %w", version.Number, err)
	}
	if warnings != nil {
		e.Warn(fmt.Sprintf("Fastly has warnings about version %d of service %s", version.Number, version.Service), strings.Join(warnings, "\n"))
	}
	return nil
}

func (u *update) validate(ctx context.Context, d *version.Draft) error {
	// A Compute draft with no package would not validate, and may be waiting for another tool to upload one.
	if kind := d.Kinds.Get(catalog.Package); kind != nil && !u.release.Activates && !u.release.Stages && len(d.Objects[kind.Name]) == 0 {
		if deployed, err := d.List(ctx, kind); err != nil || deployed == nil {
			return err
		}
	}
	return u.Validate(ctx, d.VersionRef)
}

// validateAndReadBack validates the draft and reads every owned kind of it. It fails if the draft is not what was
// planned, or if someone activated another version.
func (u *update) validateAndReadBack(ctx context.Context, d *version.Draft) error {
	kinds := model.Where(u.owned.AllKinds, func(kind *catalog.Kind) bool { return model.IsStoredInVersion(kind) && u.owned.HasToRead(kind) })
	embedded := model.Where(kinds, isAlwaysInDetails)
	listed := slices.DeleteFunc(kinds, isAlwaysInDetails)
	var read model.Blocks
	err := parallel.Run(ctx, func(ctx context.Context) error { return u.validate(ctx, d) }, func(ctx context.Context) (err error) {
		read, err = version.ReadKinds(ctx, u.Client, d.VersionRef, nil, listed)
		return err
	})
	if err != nil {
		return err
	}
	// The details come last, because they also show whether the active version has changed.
	details, err := u.detailsIfActiveUnchanged(ctx, d.Number)
	if err != nil {
		return err
	}
	rest, err := version.ReadKinds(ctx, u.Client, d.VersionRef, details.VersionDetails(d.Number), embedded)
	if err != nil {
		return err
	}
	maps.Copy(read, rest)
	return u.compareReadBack(d, read)
}

// isAlwaysInDetails leaves out logging endpoints, whose key the details lack when there are none.
func isAlwaysInDetails(kind *catalog.Kind) bool {
	return kind.DetailsKey != "" && !model.IsLogging(kind)
}

var errNotAsPlanned = errors.New("is not what was planned")

// compareReadBack compares what was read with the plan, and then stores it in the draft, which takes its IDs from there.
func (u *update) compareReadBack(d *version.Draft, read model.Blocks) error {
	kinds, wanted := u.owned.AllKinds, u.owned.Filter(u.planned.Expanded())
	if read[catalog.ImageOptimizer] == nil {
		// Image Optimizer's settings cannot be read while the product is off.
		read[catalog.ImageOptimizer] = d.Objects.Blocks()[catalog.ImageOptimizer]
	}
	wrong := slices.DeleteFunc(model.Diff(kinds, u.owned.Filter(model.KeepStateOnlyValues(kinds, read, wanted)), wanted), func(difference model.Change) bool {
		if difference.Action == model.Delete {
			// An object that the draft was known to have is a leftover, and an inline condition that nothing refers to has no effect.
			return d.Objects.ObjectOf(difference) != nil || difference.Kind.Name == catalog.Condition && model.IsInline(difference.Before)
		}
		return difference.Action != model.Create && difference.Fields == nil
	})
	if len(wrong) > 0 {
		// The base may not be what state has cached either.
		u.result.ClearCached()
		return fmt.Errorf("version %d %w, so it was not released. Fastly lost a write, or someone else edited the version: apply again. "+
			"If that fails in the same way, Fastly stores the value in another form, so write it as that version has it. "+
			"It would still need these changes:\n\n%s", d.Number, errNotAsPlanned, u.ListChanges(wrong))
	}
	for _, kind := range kinds {
		if objects, wasRead := read[kind.Name]; wasRead {
			d.Objects[kind.Name] = model.ByKey(kind, objects)
		}
	}
	return nil
}

// readBackService fails unless the service's own attributes, as AsBlock takes them from Fastly's reply, are as planned.
func (u *update) readBackService(ctx context.Context, asBlock func(api.Service) catalog.Object) error {
	var read api.Service
	return u.Client.Do(ctx, api.Request{Path: api.Path("service", u.result.ID), Verify: func() error {
		return api.Expect(model.Differing(u.owned.AllKinds.Get(catalog.Service), asBlock(read), u.planned.Blocks.One(catalog.Service)) == nil, "what was sent")
	}}, &read)
}
