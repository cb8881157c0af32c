package shim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	ctymsgpack "github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/parallel"
)

// InventoryType describes a resource type to those who list an account.
type InventoryType struct {
	Name, Area string
	// Unlisted says why the type has no list. It is empty if it has one.
	Unlisted string
	// SameAs, unless it is empty, names the type that usually manages the same objects.
	SameAs string
	// Parent is the type that holds this one's objects. It is empty if the account does.
	Parent string
}

// Inventory builds every resource type, and describes them in the order of their names.
func (s *Server) Inventory() []InventoryType {
	return crud.Map(slices.Sorted(maps.Keys(s.resources)), s.describe)
}

func (s *Server) describe(typeName string) InventoryType {
	resource := s.resources.load(typeName)
	listing := resource.listing()
	described := InventoryType{Name: typeName, Area: cmp.Or(listing.Area, resource.area), Unlisted: resource.unlisted, SameAs: listing.SameAs}
	if len(listing.Parents) > 0 {
		described.Parent = cmp.Or(listing.ParentType, s.parentTypes[listing.Parents[len(listing.Parents)-1]])
	}
	return described
}

// List finds a type's objects, in the order of their names. Unless within, which may be nil, names a parent, it lists those of
// every parent. If some parents cannot be read, it returns the objects of the others with the error.
func (s *Server) List(ctx context.Context, typeName string, within crud.Within) ([]crud.Found, error) {
	listing := s.resources.load(typeName).listing()
	if listing.List == nil {
		return nil, fmt.Errorf("%s cannot be listed", typeName)
	}
	if !slices.ContainsFunc(listing.Parents, func(name string) bool { return within[name] == "" }) {
		return s.listOne(ctx, listing, within)
	}
	parents, parentsErr := s.List(ctx, s.describe(typeName).Parent, within)
	found, err := s.listUnder(ctx, listing, parents, within)
	return found, errors.Join(parentsErr, err)
}

// ListUnder is List for a caller that has already listed the type's Parent.
func (s *Server) ListUnder(ctx context.Context, typeName string, parents []crud.Found) ([]crud.Found, error) {
	return s.listUnder(ctx, s.resources.load(typeName).listing(), parents, nil)
}

func (s *Server) listUnder(ctx context.Context, listing crud.Listing, parents []crud.Found, given crud.Within) ([]crud.Found, error) {
	type outcome struct {
		found []crud.Found
		err   error
	}
	outcomes, err := parallel.Map(ctx, parents, func(ctx context.Context, parent crud.Found) (outcome, error) {
		within := crud.Within{}
		maps.Copy(within, given)
		for i, value := range strings.SplitN(parent.ImportID, "/", len(listing.Parents)) {
			within[listing.Parents[i]] = value
		}
		found, err := s.listOne(ctx, listing, within)
		for i := range found {
			found[i].Name = strings.TrimSpace(parent.Name + " " + found[i].Name)
		}
		// Fastly has just listed the parent, so a 404 says that it has no such collection, or has gone since.
		if err = crud.IgnoreNotFound(err); err != nil {
			err = fmt.Errorf("in %s: %w", parent.ImportID, err)
		}
		return outcome{found, err}, nil
	})
	var all []crud.Found
	for _, each := range outcomes {
		all, err = append(all, each.found...), errors.Join(err, each.err)
	}
	return all, err
}

func (s *Server) listOne(ctx context.Context, listing crud.Listing, within crud.Within) ([]crud.Found, error) {
	call := &Call{Meta: s.Provider.Meta(), ledger: s.ledger.Load()}
	found, err := listing.List(context.WithValue(ctx, callKey{}, call), crud.Client(call.Meta), within)
	slices.SortFunc(found, func(a, b crud.Found) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ImportID, b.ImportID))
	})
	return found, err
}

// Import returns an object as an import leaves it in state, with a list in place of each set. It returns crud.ErrGone if there is no such object.
func (s *Server) Import(ctx context.Context, typeName, importID string) (cty.Value, error) {
	state, reported := s.importAndRead(ctx, typeName, importID)
	if err := asError(reported); err != nil || state == nil {
		return cty.NilVal, cmp.Or(err, crud.ErrGone)
	}
	return ctymsgpack.Unmarshal(state.MsgPack, s.resources.load(typeName).valueTypes().whole)
}

// importAndRead makes the two calls of Terraform's import, so that a list and an import cannot disagree. Both report
// every failure as a diagnostic. The state is nil after an error, or if the object is gone.
func (s *Server) importAndRead(ctx context.Context, typeName, importID string) (*tfprotov5.DynamicValue, diagnostics) {
	started, _ := s.ImportResourceState(ctx, &tfprotov5.ImportResourceStateRequest{TypeName: typeName, ID: importID})
	if slices.ContainsFunc(started.Diagnostics, isError) {
		return nil, started.Diagnostics
	}
	first := started.ImportedResources[0]
	read, _ := s.ReadResource(ctx, &tfprotov5.ReadResourceRequest{TypeName: typeName, CurrentState: first.State, Private: first.Private})
	reported := slices.Concat(started.Diagnostics, read.Diagnostics)
	if slices.ContainsFunc(reported, isError) || (&Call{}).split(read.NewState) == nil {
		return nil, reported
	}
	return read.NewState, reported
}

func asError(all diagnostics) (err error) {
	for _, diagnostic := range all {
		if isError(diagnostic) {
			err = errors.Join(err, errors.New(cmp.Or(diagnostic.Detail, diagnostic.Summary)))
		}
	}
	return err
}
