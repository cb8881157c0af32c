package fastly

import (
	"context"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// wrapper does for the resources that come from the catalog what the SDK cannot: see exchange. Other calls pass through.
type wrapper struct {
	*schema.GRPCProviderServer
	provider *schema.Provider
}

// open returns a nil exchange for any other type of resource.
func (w wrapper) open(ctx context.Context, typeName string, private []byte) (context.Context, *exchange) {
	var kinds catalog.Kinds
	if r, isService := serviceResources[typeName]; isService {
		kinds = r.kinds()
	} else if r, isPinned := pinnedResources()[typeName]; isPinned {
		kinds = r.flat
	} else {
		return ctx, nil
	}
	valueType := w.valueType(typeName)
	none := cty.NullVal(valueType)
	e := &exchange{kinds: kinds, valueType: valueType, prior: none, planned: none, config: none}
	e.recall(private)
	return context.WithValue(ctx, exchangeKey{}, e), e
}

// valueTypes are by the resource type's name. Working one out costs more than a small service's whole plan.
var valueTypes sync.Map

func (w wrapper) valueType(typeName string) cty.Type {
	known, cached := valueTypes.Load(typeName)
	if !cached {
		known = setsAsLists(w.provider.ResourcesMap[typeName].CoreConfigSchema().ImpliedType())
		valueTypes.Store(typeName, known)
	}
	return known.(cty.Type)
}

// GetProviderSchema reports the optional attributes of a service's sets as computed too. Terraform's matching
// of set elements turns quadratic when state has a value that the configuration leaves out, unless it may be
// computed. Plans come from the configuration alone, so an attribute that is removed still returns to its default.
func (w wrapper) GetProviderSchema(ctx context.Context, request *tfprotov5.GetProviderSchemaRequest) (*tfprotov5.GetProviderSchemaResponse, error) {
	response, err := w.GRPCProviderServer.GetProviderSchema(ctx, request)
	if err != nil {
		return nil, err
	}
	addCapabilities(response.ServerCapabilities)
	for name, resource := range response.ResourceSchemas {
		_, isService := serviceResources[name]
		for _, block := range resource.Block.BlockTypes {
			for _, attribute := range block.Block.Attributes {
				attribute.Computed = attribute.Computed || attribute.Optional && isService && block.Nesting == tfprotov5.SchemaNestedBlockNestingModeSet
			}
			if block.TypeName == schema.TimeoutsConfigKey {
				describeTimeouts(block.Block, w.provider.ResourcesMap[name].Timeouts)
			}
		}
	}
	return response, nil
}

// GetMetadata is where the mux learns the capabilities when Terraform already has the schema.
func (w wrapper) GetMetadata(ctx context.Context, request *tfprotov5.GetMetadataRequest) (*tfprotov5.GetMetadataResponse, error) {
	response, err := w.GRPCProviderServer.GetMetadata(ctx, request)
	if err == nil {
		addCapabilities(response.ServerCapabilities)
	}
	return response, err
}

func addCapabilities(capabilities *tfprotov5.ServerCapabilities) {
	capabilities.MoveResourceState, capabilities.PlanDestroy = true, true
}

func (w wrapper) ValidateResourceTypeConfig(ctx context.Context, request *tfprotov5.ValidateResourceTypeConfigRequest) (*tfprotov5.ValidateResourceTypeConfigResponse, error) {
	ctx, e := w.open(ctx, request.TypeName, nil)
	if e != nil {
		if request.Config = e.takeOut(request.Config, &e.config); e.err != nil {
			return nil, e.err
		}
	}
	return w.GRPCProviderServer.ValidateResourceTypeConfig(ctx, request)
}

func (w wrapper) ReadResource(ctx context.Context, request *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	ctx, e := w.open(ctx, request.TypeName, request.Private)
	if e == nil {
		return w.GRPCProviderServer.ReadResource(ctx, request)
	}
	prior := request.CurrentState
	if request.CurrentState = e.takeOut(prior, &e.prior); e.err != nil {
		return nil, e.err
	}
	response, err := w.GRPCProviderServer.ReadResource(ctx, request)
	if err != nil {
		return nil, err
	}
	response.NewState, response.Private = e.putBack(response.NewState, prior), e.withMemo(response.Private)
	return response, e.err
}

func (w wrapper) PlanResourceChange(ctx context.Context, request *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	ctx, e := w.open(ctx, request.TypeName, request.PriorPrivate)
	if e == nil {
		return w.GRPCProviderServer.PlanResourceChange(ctx, request)
	}
	proposed := request.ProposedNewState
	request.PriorState = e.takeOut(request.PriorState, &e.prior)
	request.Config = e.takeOut(request.Config, &e.config)
	var remains cty.Value
	if request.ProposedNewState = e.takeOut(proposed, &remains); e.err != nil {
		return nil, e.err
	}
	if remains.IsNull() {
		warnOfLockedRemoval(ctx, arguments{e.prior})
	}
	response, err := w.GRPCProviderServer.PlanResourceChange(ctx, request)
	if err != nil {
		return nil, err
	}
	response.PlannedState, response.PlannedPrivate = e.putBack(response.PlannedState, proposed), e.withMemo(response.PlannedPrivate)
	return response, e.err
}

func (w wrapper) ApplyResourceChange(ctx context.Context, request *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	ctx, e := w.open(ctx, request.TypeName, request.PlannedPrivate)
	if e == nil {
		return w.GRPCProviderServer.ApplyResourceChange(ctx, request)
	}
	prior := request.PriorState
	request.PriorState = e.takeOut(prior, &e.prior)
	request.Config = e.takeOut(request.Config, &e.config)
	if request.PlannedState = e.takeOut(request.PlannedState, &e.planned); e.err != nil {
		return nil, e.err
	}
	response, err := w.GRPCProviderServer.ApplyResourceChange(ctx, request)
	if err != nil {
		return nil, err
	}
	response.NewState, response.Private = e.putBack(response.NewState, prior), e.withMemo(response.Private)
	return response, e.err
}
