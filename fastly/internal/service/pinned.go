package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// Pinned manages single objects in versions that someone else clones and activates. In its states ID is
// the service's, Cloned is the pinned version, and Blocks has the one object. Both are zero while unknown.
type Pinned struct {
	Account
	Shelf *Shelf
}

// ErrAbsent is the error for an object that its version does not have.
var ErrAbsent = errors.New("the version has no such object")

// PinnedID is also what import takes: service_id/version/name, without the name for a kind that has none.
func PinnedID(serviceID string, version int, name string) string {
	if name == "" {
		return fmt.Sprintf("%s/%d", serviceID, version)
	}
	return fmt.Sprintf("%s/%d/%s", serviceID, version, name)
}

// ParsePinnedID takes all that follows the version as the name, slashes included.
func ParsePinnedID(text string, named bool) (serviceID string, version int, name string, err error) {
	serviceID, rest, _ := strings.Cut(strings.TrimRight(text, "\r\n"), "/")
	number, name, _ := strings.Cut(rest, "/")
	if serviceID, version, err = ParseImportID(serviceID + "@" + number); err != nil || named == (name == "") {
		return "", 0, "", fmt.Errorf("%s is not of the form service_id/version%s", strconv.Quote(text), map[bool]string{true: "/name"}[named])
	}
	return serviceID, version, name, nil
}

// Locked says why a version takes no change, and what to do.
func Locked(version api.VersionRef) error {
	return fmt.Errorf("version %d of service %s is active or locked, and cannot change: clone it, then pin the new number in version", version.Number, version.Service)
}

// Plan returns the object as state will hold it. A change to a locked version is only a warning: people plan to learn what to clone.
func (p Pinned) Plan(ctx context.Context, prior, config State) (planned Blocks, locked bool, err error) {
	if config.ID == "" {
		planned, err = p.settleForEither(prior, config)
		return planned, false, err
	}
	service, putBack := p.Shelf.take(config.ID)
	defer putBack()
	if err := service.read(ctx, p.Account, config.version(0)); err != nil {
		return nil, false, err
	}
	config.Type = TypeOf(service.details.Service)
	if config.Blocks, err = p.settle(prior, config); err != nil {
		return nil, false, err
	}
	prior.Type = config.Type
	changes := diff(config.kinds(), prior.content(), config.content())
	moves := prior.ID != config.ID || prior.Cloned != config.Cloned

	// A version that is unknown, or yet to be cloned, is taken to be like the one before.
	v, err := service.open(ctx, p.Account, config.version(config.Cloned))
	if errors.Is(err, errNoVersion) && config.Cloned > 0 {
		p.Warn("The pinned version does not exist yet", err.Error())
	} else if err != nil && !errors.Is(err, errNoVersion) {
		return nil, false, err
	}
	if v != nil && (moves || changes != nil) {
		if changes, err = v.changesFor(ctx, prior, config); err != nil {
			return nil, false, err
		}
		if v.locked && slices.ContainsFunc(changes, Change.versioned) {
			p.Warn("The pinned version is locked, so the apply will fail", Locked(v.VersionRef).Error())
		}
		if err := p.Guard(ctx, v.VersionRef, changes); err != nil {
			return nil, false, err
		}
		v.copyIDs(config.Blocks, catalog.Unknown)
	}
	Proposal{Planned: config, Changes: changes, Release: Release{NewVersion: moves}}.forgetIDs()
	return config.Blocks, v != nil && v.locked, nil
}

func (p Pinned) settle(prior, config State) (Blocks, error) {
	var found problems
	planned := Blocks{}
	for _, kind := range catalog.For(catalog.Either) {
		if object := config.Blocks.One(kind.Name); object != nil {
			found.inPlace(config, kind)
			found.inRivals(kind, object)
			if variant := config.kinds().Get(kind.Name); variant != nil {
				planned[kind.Name] = planner{prior: prior, config: Config{State: config}}.plan(variant)
			}
		}
	}
	if err := found.err(); err != nil {
		return nil, err
	}
	return planned, p.planPackage(prior, config, planned)
}

// settleForEither is for a service that does not exist yet: what depends on its type is unknown.
func (p Pinned) settleForEither(prior, config State) (Blocks, error) {
	config.Type = catalog.Delivery
	delivery, deliveryErr := p.settle(prior, config)
	config.Type = catalog.Compute
	compute, computeErr := p.settle(prior, config)
	switch {
	case deliveryErr != nil && computeErr != nil && config.Blocks[catalog.Package] != nil:
		return nil, computeErr
	case computeErr != nil || len(compute) == 0:
		return delivery, deliveryErr
	case deliveryErr != nil:
		return compute, nil
	}
	for name, objects := range delivery {
		fields := catalog.For(catalog.Either).Get(name).Fields
		for i := range fields {
			field, other := &fields[i], compute.One(name)
			if objects[0].Has(field.Name) != other.Has(field.Name) || !field.Equal(objects[0][field.Name], other[field.Name]) {
				objects[0][field.Name] = catalog.Unknown
			}
		}
	}
	return delivery, nil
}

// changesFor brings the object in this version to what is planned, and removes it under a name that it had before.
func (v *openVersion) changesFor(ctx context.Context, prior, planned State) ([]Change, error) {
	held, err := v.find(ctx, planned.Blocks, prior.Blocks)
	if err != nil {
		return nil, err
	}
	before, after := carry(v.kinds, held, prior.content()), planned.content()
	if changes := diff(v.kinds, before, after); changes == nil || after[catalog.ResponseObject] == nil && after[catalog.Dictionary] == nil {
		return changes, nil
	}
	// Rate limiters have to follow what they refer to.
	if err := v.load(ctx, catalog.RateLimiter); err != nil {
		return nil, err
	}
	before[catalog.RateLimiter] = slices.Collect(maps.Values(v.holds[catalog.RateLimiter]))
	after[catalog.RateLimiter] = before[catalog.RateLimiter]
	return diff(v.kinds, before, after), nil
}

// Apply writes nothing if the version already has the object as planned. On failure, state stays as it was.
func (p Pinned) Apply(ctx context.Context, prior, planned, config State) (result State, locked bool, err error) {
	service, putBack := p.Shelf.take(planned.ID)
	defer putBack()
	v, err := service.open(ctx, p.Account, planned.version(planned.Cloned))
	if err != nil {
		return prior, false, err
	}
	prior.Type = TypeOf(service.details.Service)
	planned.Type, config.Type = prior.Type, prior.Type
	if ctx, err = v.keys.prepare(ctx, planned, config, prior); err != nil {
		return prior, false, err
	}
	changes, err := v.changesFor(ctx, prior, planned)
	if err == nil {
		err = v.apply(ctx, changes)
	}
	if err == nil {
		err = p.writeSnippets(ctx, planned, changes)
	}
	if err != nil {
		service.forget()
		return prior, false, err
	}
	v.copyIDs(planned.Blocks, catalog.Value{})
	planned.Memo.Adopted = stillAdopted(prior, config)
	return planned, v.locked, nil
}

func (v *openVersion) apply(ctx context.Context, changes []Change) error {
	changes = slices.DeleteFunc(slices.Clone(changes), func(change Change) bool { return !change.versioned() })
	if len(changes) == 0 {
		return nil
	} else if v.locked {
		return Locked(v.VersionRef)
	}
	for _, change := range changes {
		ctx = v.keys.gather(ctx, v.kinds, Blocks{change.Kind.Name: {change.Before}})
	}
	if err := v.keys.cover(changes); err != nil {
		return err
	}
	// The resource of the old main file may not have run yet, and only an update takes the flag from it.
	if first := changes[0]; first.Kind.Name == catalog.VCL && first.Action == Create && first.After[mainFile].Flag && len(v.holds[catalog.VCL]) > 0 {
		changes[0].After = first.After.With(mainFile, catalog.Value{})
		promotion, _ := compare(first.Kind, changes[0].After, first.After)
		changes = append(changes, promotion)
	}
	err := v.write(ctx, changes)
	if refused(err, http.StatusUnprocessableEntity) {
		return fmt.Errorf("%w\n\n%w", Locked(v.VersionRef), err)
	}
	return err
}

// Refresh reads the object again. For an import, prior needs nothing but its name.
func (p Pinned) Refresh(ctx context.Context, prior State, importing bool) (current State, locked bool, err error) {
	service, putBack := p.Shelf.take(prior.ID)
	defer putBack()
	v, err := service.open(ctx, p.Account, prior.version(prior.Cloned))
	if err != nil {
		return prior, false, err
	}
	prior.Type = TypeOf(service.details.Service)
	held, err := v.find(ctx, prior.Blocks)
	if err != nil {
		return prior, false, err
	}
	for name, objects := range prior.Blocks {
		if held[name] == nil && objects != nil {
			return prior, false, ErrAbsent
		}
	}
	if importing {
		prior.Blocks = nil
	}
	content := carry(v.kinds, held, prior.content())
	if importing {
		err = p.readSnippets(ctx, prior.ID, content[catalog.DynamicSnippet])
	}
	current = prior
	current.Blocks = prior.absorb(content, nil)
	if importing {
		current.Memo.Adopted = adoptable(current)
	}
	return current, v.locked, err
}

// Destroy deletes the object from a draft. From a locked version it cannot, so there it only lets go.
func (p Pinned) Destroy(ctx context.Context, prior State) error {
	service, putBack := p.Shelf.take(prior.ID)
	defer putBack()
	v, err := service.open(ctx, p.Account, prior.version(prior.Cloned))
	if errors.Is(err, ErrDeleted) {
		return nil
	} else if err != nil {
		return err
	}
	prior.Type = TypeOf(service.details.Service)
	// Settings go back to their defaults. A package and Image Optimizer's settings cannot be taken away.
	nothing := Blank(prior)
	maps.DeleteFunc(nothing.Blocks, func(name string, _ []catalog.Object) bool { return prior.Blocks[name] == nil })
	changes, err := v.changesFor(ctx, prior, nothing)
	switch {
	case err != nil || changes == nil:
		return err
	case v.locked:
		return p.letGo(ctx, service, prior, nothing, label(changes[len(changes)-1].Kind, changes[len(changes)-1].Before))
	}
	if err = p.Guard(ctx, v.VersionRef, changes); err == nil {
		err = v.apply(ctx, changes)
	}
	if err != nil {
		service.forget()
	}
	return err
}

func (p Pinned) letGo(ctx context.Context, service *shelved, prior, nothing State, what string) error {
	for _, later := range slices.Backward(service.details.Versions) {
		if int(later.Number) < prior.Cloned || !later.Editable() {
			continue
		}
		v, err := service.open(ctx, p.Account, prior.version(int(later.Number)))
		if err != nil {
			return err
		}
		if changes, err := v.changesFor(ctx, prior, nothing); err != nil {
			return err
		} else if changes != nil {
			return fmt.Errorf("version %d is locked, and the draft %d still has %s, which would go live unnoticed: "+
				"pin version %[2]d, apply, then remove the resource", prior.Cloned, later.Number, what)
		}
	}
	p.Warn("An object was left in a locked version", fmt.Sprintf(
		"Version %d of service %s cannot change, so %s only leaves Terraform's state. Any clone of that version will have it.", prior.Cloned, prior.ID, what))
	return nil
}
