package entries

import (
	"context"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/parallel"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
	"terraform-provider-fastly/fastly/internal/service/lookup"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// listing leaves out a container that is empty, or whose entries cannot be read, because an import would find nothing in it.
func (t *resourceType) listing() crud.Listing {
	if t.Collection != "" {
		return crud.Listing{IDFormat: t.idFormat, Parents: []string{serviceArgument}, List: t.listInService, Area: "services"}
	}
	return crud.Listing{IDFormat: t.idFormat, Parents: []string{t.IDArgument}, ParentType: t.StoreType, List: t.listInStore}
}

func (t *resourceType) listInService(ctx context.Context, client *api.Client, within crud.Within) ([]crud.Found, error) {
	kind, serviceID := t.Collection, within[serviceArgument]
	if t.form == (contentForm{}) {
		kind = catalog.DynamicSnippet
	}
	objects, _, err := lookup.ListObjects(ctx, client, api.VersionRef{Service: serviceID}, kind)
	if err != nil {
		return nil, err
	}
	found, err := parallel.Map(ctx, objects, func(ctx context.Context, object catalog.Object) ([]crud.Found, error) {
		if model.IsWriteOnly(object) {
			return nil, nil
		}
		id := object[t.IDArgument].Text
		if has, err := t.hasEntries(ctx, client, container.Ref{Service: serviceID, ID: id}); !has {
			return nil, err
		}
		return []crud.Found{{ImportID: serviceID + "/" + id, Name: object.Name()}}, nil
	})
	return slices.Concat(found...), err
}

func (t *resourceType) listInStore(ctx context.Context, client *api.Client, within crud.Within) ([]crud.Found, error) {
	in := container.Ref{ID: within[t.IDArgument]}
	importID := strings.Replace(t.idFormat, "{"+t.IDArgument+"}", in.ID, 1)
	// A secret is a resource of its own.
	if prefix, isPerEntry := strings.CutSuffix(importID, "{name}"); isPerEntry {
		names, err := t.someKeys(ctx, client, in.ID)
		return crud.Map(names, func(name string) crud.Found { return crud.Found{ImportID: prefix + name, Name: name} }), err
	}
	if has, err := t.hasEntries(ctx, client, in); !has {
		return nil, err
	}
	return []crud.Found{{ImportID: importID}}, nil
}

func (t *resourceType) hasEntries(ctx context.Context, client *api.Client, in container.Ref) (bool, error) {
	if t.readsByKey() {
		keys, err := t.someKeys(ctx, client, in.ID)
		return len(keys) > 0, err
	}
	all, err := t.list(api.WithPagesReadOnce(ctx), t.remote(client, in, nil), nil)
	return slices.ContainsFunc(all, func(e contents.Entry) bool { return !e.IsVacant }), err
}
