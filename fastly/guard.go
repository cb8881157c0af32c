package fastly

import (
	"context"
	"fmt"
	"runtime/debug"

	"terraform-provider-fastly/fastly/internal/shim"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
)

type diagnostics = []*tfprotov5.Diagnostic

// guard answers one call from Terraform. A panic or an error becomes a diagnostic, and so does each warning.
func guard[Request, Response any](
	ctx context.Context,
	request *Request,
	answer func(context.Context, *Request) (*Response, error),
	diagnosticsOf func(*Response) *diagnostics,
) (response *Response, err error) {
	ctx, warnings := shim.CollectWarnings(ctx)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("this is a bug, please report it: %v\n\n%s", cause, debug.Stack())
		}
		if response == nil {
			response = new(Response)
		}
		all := diagnosticsOf(response)
		if err != nil {
			*all = append(*all, &tfprotov5.Diagnostic{Severity: tfprotov5.DiagnosticSeverityError, Summary: "The Fastly provider failed", Detail: err.Error()})
			err = nil
		}
		for _, warning := range warnings() {
			*all = append(*all, &tfprotov5.Diagnostic{Severity: tfprotov5.DiagnosticSeverityWarning, Summary: warning[0], Detail: warning[1]})
		}
	}()
	return answer(ctx, request)
}

// guarded is a server on which every call that runs a resource's code goes through guard.
type guarded struct{ tfprotov5.ProviderServer }

func (g guarded) ValidateResourceTypeConfig(ctx context.Context, r *tfprotov5.ValidateResourceTypeConfigRequest) (*tfprotov5.ValidateResourceTypeConfigResponse, error) {
	return guard(ctx, r, g.ProviderServer.ValidateResourceTypeConfig, func(r *tfprotov5.ValidateResourceTypeConfigResponse) *diagnostics { return &r.Diagnostics })
}

func (g guarded) UpgradeResourceState(ctx context.Context, r *tfprotov5.UpgradeResourceStateRequest) (*tfprotov5.UpgradeResourceStateResponse, error) {
	return guard(ctx, r, g.ProviderServer.UpgradeResourceState, func(r *tfprotov5.UpgradeResourceStateResponse) *diagnostics { return &r.Diagnostics })
}

func (g guarded) MoveResourceState(ctx context.Context, r *tfprotov5.MoveResourceStateRequest) (*tfprotov5.MoveResourceStateResponse, error) {
	return guard(ctx, r, g.ProviderServer.MoveResourceState, func(r *tfprotov5.MoveResourceStateResponse) *diagnostics { return &r.Diagnostics })
}

func (g guarded) ImportResourceState(ctx context.Context, r *tfprotov5.ImportResourceStateRequest) (*tfprotov5.ImportResourceStateResponse, error) {
	return guard(ctx, r, g.ProviderServer.ImportResourceState, func(r *tfprotov5.ImportResourceStateResponse) *diagnostics { return &r.Diagnostics })
}

func (g guarded) ReadResource(ctx context.Context, r *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	return guard(ctx, r, g.ProviderServer.ReadResource, func(r *tfprotov5.ReadResourceResponse) *diagnostics { return &r.Diagnostics })
}

func (g guarded) PlanResourceChange(ctx context.Context, r *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	return guard(ctx, r, g.ProviderServer.PlanResourceChange, func(r *tfprotov5.PlanResourceChangeResponse) *diagnostics { return &r.Diagnostics })
}

func (g guarded) ApplyResourceChange(ctx context.Context, r *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	return guard(ctx, r, g.ProviderServer.ApplyResourceChange, func(r *tfprotov5.ApplyResourceChangeResponse) *diagnostics { return &r.Diagnostics })
}

func (g guarded) ValidateDataSourceConfig(ctx context.Context, r *tfprotov5.ValidateDataSourceConfigRequest) (*tfprotov5.ValidateDataSourceConfigResponse, error) {
	return guard(ctx, r, g.ProviderServer.ValidateDataSourceConfig, func(r *tfprotov5.ValidateDataSourceConfigResponse) *diagnostics { return &r.Diagnostics })
}

func (g guarded) ReadDataSource(ctx context.Context, r *tfprotov5.ReadDataSourceRequest) (*tfprotov5.ReadDataSourceResponse, error) {
	return guard(ctx, r, g.ProviderServer.ReadDataSource, func(r *tfprotov5.ReadDataSourceResponse) *diagnostics { return &r.Diagnostics })
}
