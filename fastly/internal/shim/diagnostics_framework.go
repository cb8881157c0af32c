package shim

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
)

// Mux is a server that also has the calls for actions and list resources.
type Mux interface {
	tfprotov5.ProviderServer
	tfprotov5.ActionServer
	tfprotov5.ListResourceServer
}

// WithDiagnostics returns a server on which Warn works, and on which a panic is an error rather than a crash.
func WithDiagnostics(mux Mux) tfprotov5.ProviderServer {
	return diagnosingMux{diagnosingServer{mux}, mux, mux}
}

// diagnosingMux adds to diagnosingServer the calls that a ProviderServer need not have.
type diagnosingMux struct {
	diagnosingServer
	tfprotov5.ActionServer
	tfprotov5.ListResourceServer
}

func (s diagnosingMux) GenerateResourceConfig(ctx context.Context, r *tfprotov5.GenerateResourceConfigRequest) (*tfprotov5.GenerateResourceConfigResponse, error) {
	return withDiagnostics(ctx, r, s.diagnosingServer.GenerateResourceConfig, func(r *tfprotov5.GenerateResourceConfigResponse) *diagnostics { return &r.Diagnostics })
}

func (s diagnosingMux) ValidateActionConfig(ctx context.Context, r *tfprotov5.ValidateActionConfigRequest) (*tfprotov5.ValidateActionConfigResponse, error) {
	return withDiagnostics(ctx, r, s.ActionServer.ValidateActionConfig, func(r *tfprotov5.ValidateActionConfigResponse) *diagnostics { return &r.Diagnostics })
}

func (s diagnosingMux) PlanAction(ctx context.Context, r *tfprotov5.PlanActionRequest) (*tfprotov5.PlanActionResponse, error) {
	return withDiagnostics(ctx, r, s.ActionServer.PlanAction, func(r *tfprotov5.PlanActionResponse) *diagnostics { return &r.Diagnostics })
}

func (s diagnosingMux) ValidateListResourceConfig(ctx context.Context, r *tfprotov5.ValidateListResourceConfigRequest) (*tfprotov5.ValidateListResourceConfigResponse, error) {
	return withDiagnostics(ctx, r, s.ListResourceServer.ValidateListResourceConfig, func(r *tfprotov5.ValidateListResourceConfigResponse) *diagnostics { return &r.Diagnostics })
}

// RunInFramework is withDiagnostics for an action or a list, which the framework runs only after the call from Terraform has
// returned. Activity starts the title of an error, as in "Cloning the version".
func RunInFramework(ctx context.Context, activity string, work func(context.Context) error) (converted diag.Diagnostics) {
	reported, _ := withDiagnostics(ctx, &activity, func(ctx context.Context, _ *string) (*diagnostics, error) {
		if err := work(ctx); err != nil {
			return &diagnostics{{Severity: tfprotov5.DiagnosticSeverityError, Summary: activity + " failed", Detail: err.Error()}}, nil
		}
		return nil, nil
	}, func(all *diagnostics) *diagnostics { return all })
	for _, diagnostic := range *reported {
		if isError(diagnostic) {
			converted.AddError(diagnostic.Summary, diagnostic.Detail)
		} else {
			converted.AddWarning(diagnostic.Summary, diagnostic.Detail)
		}
	}
	return converted
}
