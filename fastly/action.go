package fastly

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"

	"terraform-provider-fastly/fastly/internal/api"
)

// declaredAction is an action whose configuration decodes into Arguments.
type declaredAction[Arguments any] struct {
	name, doc  string
	doing      string // starts an error's title
	attributes map[string]actionschema.Attribute
	// check may be nil. It runs in the plan, so its Arguments must be able to hold unknown values.
	check func(Arguments) error
	// run returns what to tell the user.
	run func(context.Context, *api.Client, Arguments) (string, error)

	client func() *api.Client
}

func (a declaredAction[Arguments]) on(client func() *api.Client) action.Action {
	a.client = client
	return a
}

func (a declaredAction[Arguments]) Metadata(_ context.Context, _ action.MetadataRequest, response *action.MetadataResponse) {
	response.TypeName = a.name
}

func (a declaredAction[Arguments]) Schema(_ context.Context, _ action.SchemaRequest, response *action.SchemaResponse) {
	response.Schema = actionschema.Schema{Description: a.doc, Attributes: a.attributes}
}

func (a declaredAction[Arguments]) ModifyPlan(ctx context.Context, request action.ModifyPlanRequest, response *action.ModifyPlanResponse) {
	if a.check == nil {
		return
	}
	var arguments Arguments
	if response.Diagnostics = request.Config.Get(ctx, &arguments); !response.Diagnostics.HasError() {
		if err := a.check(arguments); err != nil {
			response.Diagnostics.AddError("Invalid "+a.name+" action", err.Error())
		}
	}
}

func (a declaredAction[Arguments]) Invoke(ctx context.Context, request action.InvokeRequest, response *action.InvokeResponse) {
	var arguments Arguments
	if response.Diagnostics = request.Config.Get(ctx, &arguments); response.Diagnostics.HasError() {
		return
	}
	response.Diagnostics = attempt(ctx, a.doing, func(ctx context.Context) error {
		outcome, err := a.run(ctx, a.client(), arguments)
		if err == nil {
			response.SendProgress(action.InvokeProgressEvent{Message: outcome})
		}
		return err
	})
}
