package fastly

import (
	"context"
	"fmt"

	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/contents"
)

const purgeTypeName = "fastly_purge"

type purgeArguments struct {
	ServiceID string         `tfsdk:"service_id"`
	Keys      []types.String `tfsdk:"keys"`
	URLs      []types.String `tfsdk:"urls"`
	All       types.Bool     `tfsdk:"all"`
	Soft      types.Bool     `tfsdk:"soft"`
}

// purge takes a null in a list for a blank, which is dropped.
func (given purgeArguments) purge() contents.Purge {
	texts := func(values []types.String) (plain []string) {
		for _, value := range values {
			plain = append(plain, value.ValueString())
		}
		return plain
	}
	return contents.Purge{Service: given.ServiceID, Keys: texts(given.Keys), URLs: texts(given.URLs), All: given.All.ValueBool(), Soft: given.Soft.ValueBool()}
}

// purgeAction has the arguments of the resource of the same name.
func purgeAction(resource map[string]*schema.Schema) declaredAction[purgeArguments] {
	doc := func(name string) string { return resource[name].Description }
	return declaredAction[purgeArguments]{
		name: purgeTypeName, doc: "Purges a service's cache each time that it is invoked.", doing: "Purging the cache",
		attributes: map[string]actionschema.Attribute{
			"service_id": actionschema.StringAttribute{Required: true, Description: doc("service_id")},
			"keys":       actionschema.ListAttribute{Optional: true, ElementType: types.StringType, Description: doc("keys")},
			"urls":       actionschema.ListAttribute{Optional: true, ElementType: types.StringType, Description: doc("urls")},
			"all":        actionschema.BoolAttribute{Optional: true, Description: doc("all")},
			"soft":       actionschema.BoolAttribute{Optional: true, Description: doc("soft")},
		},
		check: func(given purgeArguments) error { return given.purge().Check() },
		run: func(ctx context.Context, client *api.Client, given purgeArguments) (string, error) {
			if given.ServiceID == "" {
				return "", errNoServiceID
			}
			return fmt.Sprintf("Fastly accepted the purge of service %s.", given.ServiceID), given.purge().Send(ctx, client)
		},
	}
}
