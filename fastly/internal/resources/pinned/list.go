package pinned

import (
	"cmp"
	"context"
	"strconv"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/service/lookup"
	"terraform-provider-fastly/fastly/internal/service/model"
)

func (r pinnedResource) listing() crud.Listing {
	format := "{service_id}/{version}"
	if r.kinds[0].HasNames() {
		format += "/{name}"
	}
	return crud.Listing{
		IDFormat: format, Parents: []string{"service_id"}, List: r.list, SameAs: "fastly_service",
		Options: map[string]string{"version": "Number of the version to list. Defaults to the active version, or to the latest if none is active."},
	}
}

func (r pinnedResource) list(ctx context.Context, client *api.Client, within crud.Within) (found []crud.Found, _ error) {
	asked, err := strconv.Atoi(cmp.Or(within["version"], "0"))
	if err != nil {
		return nil, err
	}
	objects, version, err := lookup.ListObjects(ctx, client, api.VersionRef{Service: within["service_id"], Number: asked}, r.kinds[0].Name)
	for _, object := range objects {
		var name string
		if r.kinds[0].HasNames() {
			name = object.Name()
		}
		found = append(found, crud.Found{ImportID: model.PinnedID(within["service_id"], version, name), Name: name})
	}
	return found, err
}
