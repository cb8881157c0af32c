package actions

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/action"
	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"

	"terraform-provider-fastly/fastly/internal/resources/configured"
	"terraform-provider-fastly/fastly/internal/shim"
)

// simpleAction is an action whose configuration decodes into Arguments.
type simpleAction[Arguments any] struct {
	name, doc  string
	activity   string // This starts the title of an error, as in "Cloning the version".
	attributes map[string]actionschema.Attribute
	// check may be nil. It runs in the plan, so its Arguments must be able to hold unknown values.
	check func(Arguments) error
	// run returns the message that tells the user what was done.
	run func(context.Context, *configured.Provider, Arguments) (string, error)

	provider func() *configured.Provider
}

// withProvider returns the constructor that the framework wants.
func (a simpleAction[Arguments]) withProvider(provider func() *configured.Provider) func() action.Action {
	a.provider = provider
	return func() action.Action { return a }
}

func (a simpleAction[Arguments]) Metadata(_ context.Context, _ action.MetadataRequest, response *action.MetadataResponse) {
	response.TypeName = a.name
}

func (a simpleAction[Arguments]) Schema(_ context.Context, _ action.SchemaRequest, response *action.SchemaResponse) {
	response.Schema = actionschema.Schema{Description: a.doc, Attributes: a.attributes}
}

func (a simpleAction[Arguments]) ModifyPlan(ctx context.Context, request action.ModifyPlanRequest, response *action.ModifyPlanResponse) {
	if a.check == nil {
		return
	}
	var arguments Arguments
	if response.Diagnostics = request.Config.Get(ctx, &arguments); !response.Diagnostics.HasError() {
		response.Diagnostics = shim.RunInFramework(ctx, "Checking the "+a.name+" action", func(context.Context) error { return a.check(arguments) })
	}
}

func (a simpleAction[Arguments]) Invoke(ctx context.Context, request action.InvokeRequest, response *action.InvokeResponse) {
	var arguments Arguments
	if response.Diagnostics = request.Config.Get(ctx, &arguments); response.Diagnostics.HasError() {
		return
	}
	response.Diagnostics = shim.RunInFramework(ctx, a.activity, func(ctx context.Context) error {
		outcome, err := a.run(ctx, a.provider(), arguments)
		if err == nil {
			response.SendProgress(action.InvokeProgressEvent{Message: outcome})
		}
		return err
	})
}
