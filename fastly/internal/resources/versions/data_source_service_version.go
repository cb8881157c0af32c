package versions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

func serviceVersionDataSource() crud.Resource {
	locked := crud.Computed(schema.TypeList, "Versions that can no longer change, oldest first. The active one is among them.")
	locked.Elem = &schema.Schema{Type: schema.TypeInt}
	versions := crud.Computed(schema.TypeList, "Every version, oldest first.")
	versions.Elem = &schema.Resource{Schema: crud.Attributes{
		"number":     crud.Computed(schema.TypeInt, "Number of the version."),
		"active":     crud.Computed(schema.TypeBool, "Whether it is in production."),
		"staging":    crud.Computed(schema.TypeBool, "Whether it is in the staging environment."),
		"locked":     crud.Computed(schema.TypeBool, "Whether it can no longer change."),
		"comment":    crud.ComputedString("Note on the version."),
		"created_at": crud.ComputedString("When it was made, in RFC 3339 format. A clone has the time of the version that it was cloned from."),
		"updated_at": crud.ComputedString("When it last changed, in RFC 3339 format."),
	}}
	return crud.DataSource("the service's versions", "The versions of a service, and which of them are active, staged and locked.", crud.Attributes{
		"service_id":      {Type: schema.TypeString, Required: true, Description: "ID of the service."},
		"latest_version":  crud.Computed(schema.TypeInt, "The highest version number, whether or not that version is a draft."),
		"active_version":  crud.Computed(schema.TypeInt, "Number of the active version, or 0 if none is active."),
		"staging_version": crud.Computed(schema.TypeInt, "Number of the version in the staging environment, or 0 if none is staged."),
		"locked_versions": locked,
		"versions":        versions,
	}, describeVersions)
}

func describeVersions(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
	current, err := ReadService(ctx, client, crud.GetString(d, "service_id"))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(current.Versions, func(a, b api.Version) int { return cmp.Compare(a.Number, b.Number) })
	var locked []int
	var versions []map[string]any
	for _, version := range current.Versions {
		number := int(version.Number)
		if !version.Editable() {
			locked = append(locked, number)
		}
		versions = append(versions, map[string]any{
			"number": number, "active": version.Active, "staging": number == current.StagedVersion(), "locked": !version.Editable(),
			"comment": version.Comment, "created_at": version.CreatedAt, "updated_at": version.UpdatedAt,
		})
	}
	return crud.Values{
		"latest_version": current.LatestVersion(), "active_version": current.ActiveVersion(), "staging_version": current.StagedVersion(),
		"id": current.ID, "locked_versions": locked, "versions": versions,
	}, nil
}

// ErrNoServiceID is the error for a service_id that turns out to be empty.
var ErrNoServiceID = errors.New("service_id is empty: give the ID of a service")

// ReadService reads the service that a service_id argument names, with a summary of each version.
func ReadService(ctx context.Context, client *api.Client, serviceID string) (api.Service, error) {
	if serviceID == "" {
		return api.Service{}, ErrNoServiceID
	}
	details, err := client.Details(ctx, serviceID, 0)
	if err != nil {
		return api.Service{}, fmt.Errorf("reading service %q: %w", serviceID, err)
	}
	if details.Deleted() {
		return api.Service{}, fmt.Errorf("service %s has been deleted: correct service_id", serviceID)
	}
	return details.Service, nil
}
