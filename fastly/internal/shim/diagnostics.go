package shim

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
)

type diagnostics = []*tfprotov5.Diagnostic

// startedCallKey holds the place where newCall leaves its Call for withDiagnostics.
type startedCallKey struct{}

func isError(diagnostic *tfprotov5.Diagnostic) bool {
	return diagnostic.Severity == tfprotov5.DiagnosticSeverityError
}

// withDiagnostics handles one call from Terraform. A panic, an error and each warning become diagnostics of the response.
func withDiagnostics[Request, Response any](
	ctx context.Context,
	request *Request,
	handle func(context.Context, *Request) (*Response, error),
	diagnosticsOf func(*Response) *diagnostics,
) (response *Response, err error) {
	ctx, warnings := collectWarnings(ctx)
	var call *Call
	ctx = context.WithValue(ctx, startedCallKey{}, &call)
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
			*all = append(*all, &tfprotov5.Diagnostic{Severity: tfprotov5.DiagnosticSeverityWarning, Summary: warning.title, Detail: warning.detail})
		}
		call.hideListedDomains(*all)
	}()
	return handle(ctx, request)
}

// diagnosingServer passes through withDiagnostics every call that runs a resource's code.
type diagnosingServer struct{ tfprotov5.ProviderServer }

func (s diagnosingServer) ValidateResourceTypeConfig(ctx context.Context, r *tfprotov5.ValidateResourceTypeConfigRequest) (*tfprotov5.ValidateResourceTypeConfigResponse, error) {
	return withDiagnostics(ctx, r, s.ProviderServer.ValidateResourceTypeConfig, func(r *tfprotov5.ValidateResourceTypeConfigResponse) *diagnostics { return &r.Diagnostics })
}

func (s diagnosingServer) UpgradeResourceState(ctx context.Context, r *tfprotov5.UpgradeResourceStateRequest) (*tfprotov5.UpgradeResourceStateResponse, error) {
	return withDiagnostics(ctx, r, s.ProviderServer.UpgradeResourceState, func(r *tfprotov5.UpgradeResourceStateResponse) *diagnostics { return &r.Diagnostics })
}

func (s diagnosingServer) MoveResourceState(ctx context.Context, r *tfprotov5.MoveResourceStateRequest) (*tfprotov5.MoveResourceStateResponse, error) {
	return withDiagnostics(ctx, r, s.ProviderServer.MoveResourceState, func(r *tfprotov5.MoveResourceStateResponse) *diagnostics { return &r.Diagnostics })
}

func (s diagnosingServer) ImportResourceState(ctx context.Context, r *tfprotov5.ImportResourceStateRequest) (*tfprotov5.ImportResourceStateResponse, error) {
	return withDiagnostics(ctx, r, s.ProviderServer.ImportResourceState, func(r *tfprotov5.ImportResourceStateResponse) *diagnostics { return &r.Diagnostics })
}

func (s diagnosingServer) ReadResource(ctx context.Context, r *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	return withDiagnostics(ctx, r, s.ProviderServer.ReadResource, func(r *tfprotov5.ReadResourceResponse) *diagnostics { return &r.Diagnostics })
}

func (s diagnosingServer) PlanResourceChange(ctx context.Context, r *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	return withDiagnostics(ctx, r, s.ProviderServer.PlanResourceChange, func(r *tfprotov5.PlanResourceChangeResponse) *diagnostics { return &r.Diagnostics })
}

func (s diagnosingServer) ApplyResourceChange(ctx context.Context, r *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	return withDiagnostics(ctx, r, s.ProviderServer.ApplyResourceChange, func(r *tfprotov5.ApplyResourceChangeResponse) *diagnostics { return &r.Diagnostics })
}

func (s diagnosingServer) ValidateDataSourceConfig(ctx context.Context, r *tfprotov5.ValidateDataSourceConfigRequest) (*tfprotov5.ValidateDataSourceConfigResponse, error) {
	return withDiagnostics(ctx, r, s.ProviderServer.ValidateDataSourceConfig, func(r *tfprotov5.ValidateDataSourceConfigResponse) *diagnostics { return &r.Diagnostics })
}

func (s diagnosingServer) ReadDataSource(ctx context.Context, r *tfprotov5.ReadDataSourceRequest) (*tfprotov5.ReadDataSourceResponse, error) {
	return withDiagnostics(ctx, r, s.ProviderServer.ReadDataSource, func(r *tfprotov5.ReadDataSourceResponse) *diagnostics { return &r.Diagnostics })
}
