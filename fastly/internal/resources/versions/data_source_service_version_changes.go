package versions

import (
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/review/release"
)

func versionChangesDataSource() crud.Resource {
	const doc = "How a version differs from the active one. Take the `version` of an action that activates or stages from here, " +
		"and the `summary` subcommand lists and judges what that action releases."
	return crud.DataSource("the version's changes", doc, crud.Attributes{
		"service_id":      {Type: schema.TypeString, Required: true, Description: "ID of the service."},
		"version":         {Type: schema.TypeInt, Required: true, ValidateFunc: validation.IntAtLeast(1), Description: "Number of the version."},
		release.Attribute: crud.ComputedString("The differences, encoded for the `summary` subcommand. It is empty if no version is active."),
		"read_at":         crud.ComputedString("When the versions were read, in RFC 3339 format. `summary` ignores an answer from before its plan."),
	}, describeVersionChanges)
}

func describeVersionChanges(ctx context.Context, client *api.Client, d *schema.ResourceData) (crud.Values, error) {
	number, _ := d.Get("version").(int)
	id := crud.GetString(d, "service_id")
	encoded, err := release.ReadWithLineage(ctx, client, id, number)
	return crud.Values{"id": fmt.Sprintf("%s/%d", id, number), "read_at": time.Now().UTC().Format(time.RFC3339), release.Attribute: encoded}, err
}
