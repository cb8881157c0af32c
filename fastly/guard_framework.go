package fastly

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
)

// guardedMux is guarded with the calls that a ProviderServer need not have.
// The framework runs an action or a list only after its call has returned, so those use attempt.
type guardedMux struct {
	guarded
	tfprotov5.ActionServer
	tfprotov5.ListResourceServer
}

func (g guardedMux) GenerateResourceConfig(ctx context.Context, r *tfprotov5.GenerateResourceConfigRequest) (*tfprotov5.GenerateResourceConfigResponse, error) {
	return guard(ctx, r, g.guarded.GenerateResourceConfig, func(r *tfprotov5.GenerateResourceConfigResponse) *diagnostics { return &r.Diagnostics })
}

func (g guardedMux) ValidateActionConfig(ctx context.Context, r *tfprotov5.ValidateActionConfigRequest) (*tfprotov5.ValidateActionConfigResponse, error) {
	return guard(ctx, r, g.ActionServer.ValidateActionConfig, func(r *tfprotov5.ValidateActionConfigResponse) *diagnostics { return &r.Diagnostics })
}

func (g guardedMux) PlanAction(ctx context.Context, r *tfprotov5.PlanActionRequest) (*tfprotov5.PlanActionResponse, error) {
	return guard(ctx, r, g.ActionServer.PlanAction, func(r *tfprotov5.PlanActionResponse) *diagnostics { return &r.Diagnostics })
}

func (g guardedMux) ValidateListResourceConfig(ctx context.Context, r *tfprotov5.ValidateListResourceConfigRequest) (*tfprotov5.ValidateListResourceConfigResponse, error) {
	return guard(ctx, r, g.ListResourceServer.ValidateListResourceConfig, func(r *tfprotov5.ValidateListResourceConfigResponse) *diagnostics { return &r.Diagnostics })
}

// attempt is guard for the framework. Doing starts an error's title, as in "Cloning the version".
func attempt(ctx context.Context, doing string, work func(context.Context) error) (converted diag.Diagnostics) {
	reported, _ := guard(ctx, &doing, func(ctx context.Context, _ *string) (*diagnostics, error) {
		if err := work(ctx); err != nil {
			return &diagnostics{{Severity: tfprotov5.DiagnosticSeverityError, Summary: doing + " failed", Detail: err.Error()}}, nil
		}
		return nil, nil
	}, func(all *diagnostics) *diagnostics { return all })
	for _, diagnostic := range *reported {
		if diagnostic.Severity == tfprotov5.DiagnosticSeverityError {
			converted.AddError(diagnostic.Summary, diagnostic.Detail)
		} else {
			converted.AddWarning(diagnostic.Summary, diagnostic.Detail)
		}
	}
	return converted
}
