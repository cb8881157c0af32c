package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// readKinds returns a version's objects of some kinds, exactly as Fastly has them. It lists only the kinds that embedded lacks.
func readKinds(ctx context.Context, client *api.Client, ref api.VersionRef, embedded api.VersionDetails, kinds catalog.Kinds) (Blocks, error) {
	read := Blocks{}
	var unread catalog.Kinds
	for _, kind := range kinds {
		if objects, complete := objectsInDetails(kind, embedded); complete {
			read[kind.Name] = objects
		} else {
			unread = append(unread, kind)
		}
	}
	v := &version{Client: client, VersionRef: ref}
	lists, err := inParallel(ctx, unread, v.list)
	for i, kind := range unread {
		read[kind.Name] = lists[i]
	}
	return read, err
}

// readWhole returns all that a version holds, whoever owns it. Image Optimizer's settings are read only if they are
// owned, because it is not known how Fastly answers an account that does not have the product.
func readWhole(ctx context.Context, client *api.Client, ref api.VersionRef, embedded api.VersionDetails, owned scope) (Blocks, error) {
	return readKinds(ctx, client, ref, embedded, slices.DeleteFunc(slices.Clone(owned.allKinds), func(kind *catalog.Kind) bool {
		return !isStoredInVersion(kind) || kind.Name == catalog.ImageOptimizer && !owned.ownedKinds[kind.Name]
	}))
}

// readDetails reads a service, with the objects of its active version and of the state's own version embedded.
func readDetails(ctx context.Context, client *api.Client, s State) (api.Details, error) {
	details, err := client.Details(ctx, s.ID, s.Cloned)
	switch actual := TypeOf(details.Service); {
	case err != nil:
		return details, fmt.Errorf("reading service %s: %w", s.ID, err)
	case details.Deleted():
		return details, ErrDeleted
	case actual == catalog.AnyType:
		return details, fmt.Errorf("service %s is of the type %q, which this provider does not know", s.ID, details.Type)
	case s.Type != catalog.AnyType && s.Type != actual:
		return details, fmt.Errorf("service %s is a %s service, not a %s one: use a resource of its type, such as fastly_service", s.ID, actual, s.Type)
	}
	return details, nil
}

// ErrDeleted is the error for a service that someone has deleted.
var ErrDeleted = errors.New("the service has been deleted")

// readVersion returns the objects of the owned kinds in a version, and of any other kind that costs no request.
// It takes each kind from the details if they embed it, then from state if that has it cached, and only then from Fastly.
func readVersion(ctx context.Context, client *api.Client, prior State, details api.Details, number int, owned scope, ignore Patterns) (Blocks, error) {
	if len(owned.ownedKinds) == 0 {
		return Blocks{}, nil
	}
	content, inState, embedded := Blocks{}, prior.expanded(), details.VersionDetails(number)
	var unread catalog.Kinds
	for _, kind := range where(owned.allKinds, isStoredInVersion) {
		objects, complete := objectsInDetails(kind, embedded)
		switch {
		case complete:
			content[kind.Name] = objects
		case !owned.hasToRead(kind):
		case prior.hasCached(number, kind, ignore):
			content[kind.Name] = inState[kind.Name]
		default:
			unread = append(unread, kind)
		}
	}
	listed, err := readKinds(ctx, client, prior.version(number), nil, unread)
	if err != nil {
		return nil, err
	}
	maps.Copy(content, listed)
	return completeFromState(prior, content, details), nil
}

// completeFromState returns the objects that were read with the values that only state knows.
func completeFromState(s State, read Blocks, details api.Details) Blocks {
	content, inState := maps.Clone(read), s.expanded()
	if settings, wasRead := read[catalog.ImageOptimizer]; wasRead && settings == nil {
		// Image Optimizer's settings cannot be read while the product is off.
		content[catalog.ImageOptimizer] = inState[catalog.ImageOptimizer]
	}
	noticeChangedDefaults(s.kinds(), content, inState, details.VersionDetails(s.Cloned))
	return keepStateOnlyValues(s.kinds(), content, inState)
}

// noticeChangedDefaults finds the values that the configuration left to Fastly and that someone has changed since the
// state's own version. It puts them in inState, where they count as set, so that the plan shows them as drift.
func noticeChangedDefaults(kinds catalog.Kinds, content, inState Blocks, ours api.VersionDetails) {
	for _, kind := range kinds {
		for field := range eachField(kind.Fields) {
			if !field.DefaultedByFastly {
				continue
			}
			objects, _ := objectsInDetails(kind, ours)
			then, now := byKey(kind, objects), byKey(kind, content[kind.Name])
			for position, object := range inState[kind.Name] {
				if key := kind.Key(object); then[key] != nil && !field.Equal(then[key][field.Name], now[key][field.Name]) {
					inState[kind.Name][position] = object.With(field.Name, now[key][field.Name])
				}
			}
		}
	}
}
