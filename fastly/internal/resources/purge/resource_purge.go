package purge

import (
	"context"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/id"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

func resourcePurge() crud.Resource {
	resource := crud.Operations{
		Noun:        "the purge",
		Description: "Purges a service's cache when the resource is created, and again whenever one of its arguments changes. A refresh or a destroy sends nothing to Fastly.",
		Schema: crud.Attributes{
			"service_id": crud.RequiredString("ID of the service whose cache is purged."),
			"keys":       crud.OptionalStrings(schema.TypeList, "Surrogate keys to purge, each of up to 1,024 bytes. They are sent in batches of 256."),
			"urls":       crud.OptionalStrings(schema.TypeList, "URLs to purge, with one request for each. Fastly finds a URL's service from its host name."),
			"all":        crud.OptionalBool("Purges the service's whole cache. It cannot be combined with `keys`, `urls` or `soft`."),
			"soft":       crud.OptionalBool("Marks the cached objects as stale instead of removing them."),
			"triggers":   crud.OptionalStrings(schema.TypeMap, "Arbitrary values. A change to any of them purges again. Typical ones are a service's `active_version` or a file's ETag."),
		},
		Create: sendPurge, Update: sendPurge, Read: crud.NoOp, Delete: crud.NoOp,
	}.Resource()
	resource.Importer = nil
	resource.ValidateRawResourceConfigFuncs = []schema.ValidateRawResourceConfigFunc{validatePurge}
	return resource
}

func expandPurge(object cty.Value) Purge {
	return Purge{
		Service: crud.KnownString(crud.RawAttribute(object, "service_id")),
		Keys:    targetsIn(object, "keys"),
		URLs:    targetsIn(object, "urls"),
		All:     crud.RawAttribute(object, "all").RawEquals(cty.True),
		Soft:    crud.RawAttribute(object, "soft").RawEquals(cty.True),
		Partial: slices.ContainsFunc([]string{"keys", "urls", "all"}, func(name string) bool { return !crud.RawAttribute(object, name).IsWhollyKnown() }),
	}
}

// targetsIn leaves a null or unknown element blank, so that the others keep their positions.
func targetsIn(object cty.Value, name string) []string {
	if list := crud.RawAttribute(object, name); list.IsKnown() && !list.IsNull() {
		return crud.Map(list.AsValueSlice(), crud.KnownString)
	}
	return nil
}

func validatePurge(_ context.Context, request schema.ValidateResourceConfigFuncRequest, response *schema.ValidateResourceConfigFuncResponse) {
	if err := expandPurge(request.RawConfig).Check(); err != nil {
		response.Diagnostics = diag.Diagnostics{{Severity: diag.Error, Summary: "Invalid purge", Detail: err.Error()}}
	}
}

func sendPurge(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	purge := expandPurge(d.GetRawPlan())
	purge.HideTargets = !shim.ShowsText(ctx)
	if err := purge.Send(ctx, client); err != nil {
		return err
	}
	if d.Id() == "" {
		d.SetId(id.UniqueId())
	}
	return nil
}
