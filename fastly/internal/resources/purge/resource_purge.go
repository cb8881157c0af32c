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
)

func purgeResource() *schema.Resource {
	texts := func(valueType schema.ValueType, doc string) *schema.Schema {
		return &schema.Schema{Type: valueType, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}, Description: doc}
	}
	resource := crud.Lifecycle{
		Noun:        "the purge",
		Description: "Purges a service's cache when it is created, and whenever one of its arguments changes. Refresh and destroy send nothing.",
		Attributes: crud.Attributes{
			"service_id": crud.RequiredString("ID of the service."),
			"keys":       texts(schema.TypeList, "Surrogate keys to purge, each of up to 1,024 bytes. They are sent 256 at a time."),
			"urls":       texts(schema.TypeList, "URLs to purge, one request each. Fastly finds their service by their host."),
			"all":        crud.OptionalBool("Purges everything. It excludes `keys`, `urls` and `soft`."),
			"soft":       crud.OptionalBool("Marks objects stale, where they would otherwise be removed."),
			"triggers":   texts(schema.TypeMap, "Any values whose change should purge again, such as a service's `active_version` or a file's ETag."),
		},
		Create: sendPurge, Update: sendPurge, Read: crud.Nothing, Delete: crud.Nothing,
	}.Resource()
	resource.Importer = nil
	resource.ValidateRawResourceConfigFuncs = []schema.ValidateRawResourceConfigFunc{validatePurge}
	return resource
}

func purgeIn(object cty.Value) Purge {
	return Purge{
		Service: crud.KnownString(crud.RawAttribute(object, "service_id")),
		Keys:    crud.KnownStrings(crud.RawAttribute(object, "keys")),
		URLs:    crud.KnownStrings(crud.RawAttribute(object, "urls")),
		All:     crud.RawAttribute(object, "all").RawEquals(cty.True),
		Soft:    crud.RawAttribute(object, "soft").RawEquals(cty.True),
		Partial: slices.ContainsFunc([]string{"keys", "urls", "all"}, func(name string) bool { return !crud.RawAttribute(object, name).IsWhollyKnown() }),
	}
}

func validatePurge(_ context.Context, request schema.ValidateResourceConfigFuncRequest, response *schema.ValidateResourceConfigFuncResponse) {
	if err := purgeIn(request.RawConfig).Check(); err != nil {
		response.Diagnostics = diag.Diagnostics{{Severity: diag.Error, Summary: "Invalid purge", Detail: err.Error()}}
	}
}

func sendPurge(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if err := purgeIn(d.GetRawPlan()).Send(ctx, client); err != nil {
		return err
	}
	if d.Id() == "" {
		d.SetId(id.UniqueId())
	}
	return nil
}
