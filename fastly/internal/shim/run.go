package shim

import (
	"context"

	"terraform-provider-fastly/fastly/internal/ledger"
)

// run is what the provider has seen since Terraform configured it, which it does once for a plan and once for an apply.
type run struct{ ledger ledger.Ledger }

// Ledger returns the ledger of the configured provider that serves a resource's current call.
func Ledger(ctx context.Context) *ledger.Ledger { return &CallFrom(ctx).run.ledger }

// WarnOncePerPlan is Warn for advice from CustomizeDiff. Only the first resource that gives a title shows it.
func WarnOncePerPlan(ctx context.Context, title, detail string) {
	if Ledger(ctx).Record(ledger.Claim, ledger.Scope{Kind: "warning"}, title).Claimed == nil {
		Warn(ctx, title, detail)
	}
}

// ShowsText reports whether plan_summary lets a message repeat text from the configuration. Terraform does not tell
// a provider which values are sensitive, so any of that text may be.
func ShowsText(ctx context.Context) bool {
	c, found := ctx.Value(callKey{}).(*Call)
	return found && c.showsText
}
