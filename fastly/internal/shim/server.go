package shim

import (
	"context"
	"errors"
	"sync"

	"terraform-provider-fastly/fastly/internal/service"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Server is the SDK's server, with a Call around each operation of a resource that has Kinds. Other calls pass through.
type Server struct {
	*schema.GRPCProviderServer
	// Provider is what the SDK runs. Its resources lack the blocks that a Call carries, because the SDK copies and
	// converts a resource's whole schema several times in each call.
	Provider *schema.Provider
	// Declared has the whole schemas, as Terraform is served them.
	Declared  *schema.Provider
	resources map[string]Type
}

// NewServer registers the types with the provider. Two types with one name are an error.
func NewServer(provider *schema.Provider, areas ...Types) (*Server, error) {
	declared := &schema.Provider{Schema: provider.Schema, ResourcesMap: map[string]*schema.Resource{}, DataSourcesMap: map[string]*schema.Resource{}}
	server := &Server{GRPCProviderServer: schema.NewGRPCProviderServer(provider), Provider: provider, Declared: declared, resources: map[string]Type{}}
	provider.ResourcesMap, provider.DataSourcesMap = map[string]*schema.Resource{}, declared.DataSourcesMap
	for _, area := range areas {
		if err := errors.Join(register(declared.ResourcesMap, area.Resources), register(declared.DataSourcesMap, area.DataSources)); err != nil {
			return nil, err
		}
		for _, resource := range area.Resources {
			server.resources[resource.Name], provider.ResourcesMap[resource.Name] = resource, resource.withoutBlocks()
		}
	}
	return server, nil
}

// newCall returns a context that has the call.
func (s *Server) newCall(ctx context.Context, typeName string, private []byte) (context.Context, *Call) {
	types := s.valueTypesOf(typeName)
	null := Attributes{cty.NullVal(types.whole)}
	call := &Call{Prior: null, Planned: null, Config: null, Private: decodePrivate(private), kinds: s.resources[typeName].Kinds, types: types}
	return context.WithValue(ctx, callKey{}, call), call
}

func (s *Server) hasKinds(typeName string) bool { return s.resources[typeName].Kinds != nil }

// valueTypes are the types of a resource's value: as Terraform has it, and as the SDK has it, without blocks.
type valueTypes struct{ whole, stripped cty.Type }

// cachedValueTypes has them by the name of the resource type. Working them out costs more than the whole plan of a small service.
var cachedValueTypes sync.Map

func (s *Server) valueTypesOf(typeName string) valueTypes {
	known, cached := cachedValueTypes.Load(typeName)
	if !cached {
		typeIn := func(provider *schema.Provider) cty.Type {
			return setsAsLists(provider.ResourcesMap[typeName].CoreConfigSchema().ImpliedType())
		}
		known = valueTypes{whole: typeIn(s.Declared), stripped: typeIn(s.Provider)}
		cachedValueTypes.Store(typeName, known)
	}
	return known.(valueTypes)
}

// ImportResourceState adds empty blocks to the SDK's state. The refresh that follows an import fills them.
func (s *Server) ImportResourceState(ctx context.Context, request *tfprotov5.ImportResourceStateRequest) (*tfprotov5.ImportResourceStateResponse, error) {
	response, err := s.GRPCProviderServer.ImportResourceState(ctx, request)
	if err != nil || !s.hasKinds(request.TypeName) {
		return response, err
	}
	_, call := s.newCall(ctx, request.TypeName, nil)
	call.kinds, call.blocks = s.resources[request.TypeName].blockKinds(), service.Blocks{}
	for _, imported := range response.ImportedResources {
		imported.State = call.restoreBlocks(imported.State, nil)
	}
	return response, call.err
}

// ValidateResourceTypeConfig gives the resource's validators a Call with Config.
func (s *Server) ValidateResourceTypeConfig(ctx context.Context, request *tfprotov5.ValidateResourceTypeConfigRequest) (*tfprotov5.ValidateResourceTypeConfigResponse, error) {
	if !s.hasKinds(request.TypeName) {
		return s.GRPCProviderServer.ValidateResourceTypeConfig(ctx, request)
	}
	ctx, call := s.newCall(ctx, request.TypeName, nil)
	request.Config = call.stripBlocks(request.Config, &call.Config)
	if call.err != nil {
		return nil, call.err
	}
	return s.GRPCProviderServer.ValidateResourceTypeConfig(ctx, request)
}

// ReadResource gives the resource's read a Call with Prior.
func (s *Server) ReadResource(ctx context.Context, request *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	if !s.hasKinds(request.TypeName) {
		ctx, extras := s.withExtras(ctx, request.TypeName, request.Private)
		response, err := s.GRPCProviderServer.ReadResource(ctx, request)
		if err != nil {
			return nil, err
		}
		return response, extras.addPrivate(&response.Private)
	}
	ctx, call := s.newCall(ctx, request.TypeName, request.Private)
	prior := request.CurrentState
	request.CurrentState = call.stripBlocks(prior, &call.Prior)
	if call.err != nil {
		return nil, call.err
	}
	response, err := s.GRPCProviderServer.ReadResource(ctx, request)
	if err != nil {
		return nil, err
	}
	response.NewState, response.Private = call.restoreBlocks(response.NewState, prior), call.encodePrivate(response.Private)
	return response, call.err
}

// PlanResourceChange gives CustomizeDiff a Call with Prior and Config.
func (s *Server) PlanResourceChange(ctx context.Context, request *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	ctx, extras := s.withExtras(ctx, request.TypeName, request.PriorPrivate)
	if err := s.planDestroy(ctx, request); err != nil {
		refusal := &tfprotov5.Diagnostic{Severity: tfprotov5.DiagnosticSeverityError, Summary: "This " + request.TypeName + " cannot be destroyed", Detail: err.Error()}
		return &tfprotov5.PlanResourceChangeResponse{Diagnostics: diagnostics{refusal}}, nil
	}
	if !s.hasKinds(request.TypeName) {
		response, err := s.GRPCProviderServer.PlanResourceChange(ctx, request)
		if err != nil {
			return nil, err
		}
		return response, extras.finishPlan(response, func() cty.Type { return s.valueTypesOf(request.TypeName).whole })
	}
	ctx, call := s.newCall(ctx, request.TypeName, request.PriorPrivate)
	proposed := request.ProposedNewState
	request.PriorState = call.stripBlocks(request.PriorState, &call.Prior)
	request.Config = call.stripBlocks(request.Config, &call.Config)
	request.ProposedNewState = call.stripBlocks(proposed, &Attributes{})
	if call.err != nil {
		return nil, call.err
	}
	response, err := s.GRPCProviderServer.PlanResourceChange(ctx, request)
	if err != nil {
		return nil, err
	}
	response.PlannedState, response.PlannedPrivate = call.restoreBlocks(response.PlannedState, proposed), call.encodePrivate(response.PlannedPrivate)
	return response, call.err
}

// planDestroy runs the resource's PlanDestroy, if it has one and this plan destroys it.
func (s *Server) planDestroy(ctx context.Context, request *tfprotov5.PlanResourceChangeRequest) error {
	hook := s.resources[request.TypeName].PlanDestroy
	if hook == nil || request.ProposedNewState == nil {
		return nil
	}
	if destroys, err := request.ProposedNewState.IsNull(); err != nil || !destroys {
		return err
	}
	ctx, call := s.newCall(ctx, request.TypeName, request.PriorPrivate)
	if call.Prior.Value = call.decode(request.PriorState, call.types.whole); call.err != nil || !call.Prior.Exists() {
		return call.err
	}
	return hook(ctx, call.Prior, s.Provider.Meta())
}

// ApplyResourceChange gives the resource's create, update or delete a Call with Prior, Planned and Config.
func (s *Server) ApplyResourceChange(ctx context.Context, request *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	if !s.hasKinds(request.TypeName) {
		ctx, extras := s.withExtras(ctx, request.TypeName, request.PlannedPrivate)
		response, err := s.GRPCProviderServer.ApplyResourceChange(ctx, request)
		if err != nil {
			return nil, err
		}
		return response, extras.addPrivate(&response.Private)
	}
	ctx, call := s.newCall(ctx, request.TypeName, request.PlannedPrivate)
	prior := request.PriorState
	request.PriorState = call.stripBlocks(prior, &call.Prior)
	request.Config = call.stripBlocks(request.Config, &call.Config)
	request.PlannedState = call.stripBlocks(request.PlannedState, &call.Planned)
	if call.err != nil {
		return nil, call.err
	}
	response, err := s.GRPCProviderServer.ApplyResourceChange(ctx, request)
	if err != nil {
		return nil, err
	}
	response.NewState, response.Private = call.restoreBlocks(response.NewState, prior), call.encodePrivate(response.Private)
	return response, call.err
}
