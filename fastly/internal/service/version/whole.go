package version

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/parallel"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// ReadKinds returns a version's objects of some kinds, exactly as Fastly has them. It lists only the kinds that embedded lacks.
func ReadKinds(ctx context.Context, client *api.Client, ref api.VersionRef, embedded api.VersionDetails, kinds catalog.Kinds) (model.Blocks, error) {
	read := model.Blocks{}
	// Each element of unread takes one request.
	var unread []catalog.Kinds
	for _, kind := range kinds {
		if objects, complete := ObjectsInDetails(kind, embedded); complete {
			read[kind.Name] = objects
		} else if at := slices.IndexFunc(unread, func(others catalog.Kinds) bool { return kind.HasNames() && others[0].Path == kind.Path }); at >= 0 {
			unread[at] = append(unread[at], kind)
		} else {
			unread = append(unread, catalog.Kinds{kind})
		}
	}
	v := &Version{Client: client, VersionRef: ref}
	lists, err := parallel.Map(ctx, unread, func(ctx context.Context, kinds catalog.Kinds) (model.Blocks, error) {
		if len(kinds) > 1 {
			return v.listNamed(ctx, kinds)
		}
		objects, err := v.List(ctx, kinds[0])
		return model.Blocks{kinds[0].Name: objects}, err
	})
	for _, listed := range lists {
		maps.Copy(read, listed)
	}
	return read, err
}

// ReadWhole returns all that a version holds, whoever owns it. Image Optimizer's settings are read only if they are
// owned, because it is not known how Fastly answers an account that does not have the product.
func ReadWhole(ctx context.Context, client *api.Client, ref api.VersionRef, embedded api.VersionDetails, owned model.Scope) (model.Blocks, error) {
	return ReadKinds(ctx, client, ref, embedded, slices.DeleteFunc(slices.Clone(owned.AllKinds), func(kind *catalog.Kind) bool {
		return !model.IsStoredInVersion(kind) || kind.Name == catalog.ImageOptimizer && !owned.OwnedKinds[kind.Name]
	}))
}

// ReadDetails reads a service, with the objects of its active version and of the state's own version embedded.
func ReadDetails(ctx context.Context, client *api.Client, s model.State) (api.Details, error) {
	details, err := client.Details(ctx, s.ID, s.Cloned)
	switch actual := model.TypeOf(details.Service); {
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

// ReadVersion returns the objects of the owned kinds in a version, and of any other kind that costs no request.
// It takes each kind from the details if they embed it, then from state if that has it cached, and only then from Fastly.
func ReadVersion(ctx context.Context, client *api.Client, prior model.State, details api.Details, number int, owned model.Scope, ignore model.Patterns) (model.Blocks, error) {
	if len(owned.OwnedKinds) == 0 {
		return model.Blocks{}, nil
	}
	content, inState, embedded := model.Blocks{}, prior.Expanded(), details.VersionDetails(number)
	var unread catalog.Kinds
	for _, kind := range model.Where(owned.AllKinds, model.IsStoredInVersion) {
		objects, complete := ObjectsInDetails(kind, embedded)
		switch {
		case complete:
			content[kind.Name] = objects
		case !owned.HasToRead(kind):
		case prior.HasCached(number, kind, ignore):
			content[kind.Name] = inState[kind.Name]
		default:
			unread = append(unread, kind)
		}
	}
	listed, err := ReadKinds(ctx, client, prior.Version(number), nil, unread)
	if err != nil {
		return nil, err
	}
	maps.Copy(content, listed)
	return CompleteFromState(prior, content, details), nil
}

// CompleteFromState returns the objects that were read with the values that only state knows.
func CompleteFromState(s model.State, read model.Blocks, details api.Details) model.Blocks {
	content, inState := maps.Clone(read), s.Expanded()
	if settings, wasRead := read[catalog.ImageOptimizer]; wasRead && settings == nil {
		// Image Optimizer's settings cannot be read while the product is off.
		content[catalog.ImageOptimizer] = inState[catalog.ImageOptimizer]
	}
	noticeChangedDefaults(s.Kinds(), content, inState, details.VersionDetails(s.Cloned))
	return model.KeepStateOnlyValues(s.Kinds(), content, inState)
}

// noticeChangedDefaults finds the values that the configuration left to Fastly and that someone has changed since the
// state's own version. It puts them in inState, where they count as set, so that the plan shows them as drift.
func noticeChangedDefaults(kinds catalog.Kinds, content, inState model.Blocks, ours api.VersionDetails) {
	for _, kind := range kinds {
		for field := range model.EachField(kind.Fields) {
			if !field.DefaultedByFastly {
				continue
			}
			objects, _ := ObjectsInDetails(kind, ours)
			then, now := model.ByKey(kind, objects), model.ByKey(kind, content[kind.Name])
			for position, object := range inState[kind.Name] {
				if key := kind.Key(object); then[key] != nil && !field.Equal(then[key][field.Name], now[key][field.Name]) {
					inState[kind.Name][position] = object.With(field.Name, now[key][field.Name])
				}
			}
		}
	}
}
