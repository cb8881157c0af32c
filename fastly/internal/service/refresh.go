package service

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// ErrDeleted is the error for a service that someone has deleted.
var ErrDeleted = errors.New("the service has been deleted")

// wireTypes are Fastly's names for the types of service.
var wireTypes = map[catalog.ServiceType]string{catalog.Delivery: "vcl", catalog.Compute: "wasm"}

// TypeOf is Either for a type that the catalog does not have.
func TypeOf(service api.Service) catalog.ServiceType {
	for serviceType, name := range wireTypes {
		if name == service.Type {
			return serviceType
		}
	}
	return catalog.AnyType
}

const versionComment = "version_comment"

// Refresh reads a service again. A state with no name is an import: Cloned is the version asked for, if any, and Type may be Either.
func (a Account) Refresh(ctx context.Context, prior State) (State, error) {
	details, err := a.details(ctx, prior)
	if err != nil {
		return prior, err
	}
	importing, foreign := prior.Name() == "", prior.Memo.Catalog == ""
	if importing {
		prior.Type, prior.Blocks = TypeOf(details.Service), Blocks{}
		if prior.Cloned == 0 {
			prior.Cloned = prior.base(details.Service)
		}
		prior.Active = details.ActiveVersion()
		prior.Activate = prior.Cloned == prior.Active
	}
	current := prior
	current.Active, current.Cloned, current.Staged = details.ActiveVersion(), prior.base(details.Service), details.StagedVersion()
	base, _ := details.Version(current.Cloned)

	in := prior.scope()
	for _, kind := range in.of {
		named := kind.HasNames() && prior.Managed && (importing || prior.Activate && current.Active != prior.Active)
		found := importing && kind.IsSingleBlock() && !kind.Versionless && (kind.Name != catalog.ImageOptimizer || prior.Type == catalog.Delivery)
		if named || found {
			in.kinds[storedAs(kind)] = true
		}
	}
	var content Blocks
	var products []catalog.Object
	var adopted []string
	_, err = inParallel(ctx, []func(context.Context) error{
		func(ctx context.Context) (err error) {
			if content, err = a.observe(ctx, prior, details, current.Cloned, in, prior.Ignore); err == nil && foreign {
				err = a.readSnippets(ctx, prior.ID, in.filter(content)[catalog.DynamicSnippet])
			}
			return err
		},
		func(ctx context.Context) (err error) {
			products, adopted, err = a.readProducts(ctx, prior, importing)
			return err
		},
	}, func(ctx context.Context, read func(context.Context) error) (struct{}, error) {
		return struct{}{}, read(ctx)
	})
	if err != nil {
		return prior, err
	}

	order := prior.Blocks[catalog.OrderedHeader]
	if importing {
		order = unbrokenRun(content[catalog.Header])
	}
	current.Blocks = prior.absorb(in.filter(content), order)
	current.Blocks[catalog.Products] = products
	own := catalog.Object{catalog.NameField: {Text: details.Name}, "comment": {Text: details.Comment}, versionComment: {Text: base.Comment}}
	if !prior.Managed {
		own[versionComment] = prior.Blocks.One(catalog.Service)[versionComment]
	}
	current.Blocks[catalog.Service] = []catalog.Object{own}

	if importing {
		adopted = append(adopted, adoptable(current)...)
	}
	current.Memo.Adopted = slices.Compact(slices.Sorted(slices.Values(slices.Concat(prior.Memo.Adopted, adopted))))
	if current.forget(); !base.Editable() {
		current.remember(current.Cloned, in)
	}
	current.Memo.Priorities = outOfPlace(in.of, content, order)
	return current, nil
}

// details expands the active version and the one that state has.
func (a Account) details(ctx context.Context, s State) (api.Details, error) {
	details, err := a.Client.Details(ctx, s.ID, s.Cloned)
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
