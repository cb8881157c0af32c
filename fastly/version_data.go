package fastly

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

func versionGroup() crud.Group {
	computed := func(valueType schema.ValueType, doc string) *schema.Schema {
		return &schema.Schema{Type: valueType, Computed: true, Description: doc}
	}
	return crud.Group{DataSources: map[string]*schema.Resource{"fastly_service_version": {
		Description: "The versions of a service, and which of them are active, staged and locked.",
		ReadContext: crud.Do("Reading the service's versions", storeVersions),
		Schema: map[string]*schema.Schema{
			"service_id":      {Type: schema.TypeString, Required: true, Description: "ID of the service."},
			"latest_version":  computed(schema.TypeInt, "Highest version, whether a draft or not."),
			"active_version":  computed(schema.TypeInt, "Version in production; 0 for none."),
			"staging_version": computed(schema.TypeInt, "Version in the staging environment; 0 for none."),
			"locked_versions": {
				Type: schema.TypeList, Computed: true, Elem: &schema.Schema{Type: schema.TypeInt},
				Description: "Versions that can no longer change, oldest first. The active one is among them.",
			},
			"versions": {Type: schema.TypeList, Computed: true, Description: "Every version, oldest first.", Elem: &schema.Resource{Schema: map[string]*schema.Schema{
				"number":     computed(schema.TypeInt, "Number of the version."),
				"active":     computed(schema.TypeBool, "Whether it is in production."),
				"staging":    computed(schema.TypeBool, "Whether it is in the staging environment."),
				"locked":     computed(schema.TypeBool, "Whether it can no longer change."),
				"comment":    computed(schema.TypeString, "Note on the version."),
				"created_at": computed(schema.TypeString, "When it was made, in RFC 3339 format. A clone has its original's time."),
				"updated_at": computed(schema.TypeString, "When it last changed, in RFC 3339 format."),
			}}},
		},
	}}}
}

func storeVersions(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	current, err := readVersions(ctx, client, d.Get("service_id").(string))
	if err != nil {
		return err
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
	d.SetId(current.ID)
	return crud.Set(d, map[string]any{
		"latest_version": current.LatestVersion(), "active_version": current.ActiveVersion(), "staging_version": current.StagedVersion(),
		"locked_versions": locked, "versions": versions,
	})
}

var errNoServiceID = errors.New("service_id is empty: give the ID of a service")

func readVersions(ctx context.Context, client *api.Client, serviceID string) (api.Service, error) {
	if serviceID == "" {
		return api.Service{}, errNoServiceID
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
