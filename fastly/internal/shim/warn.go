package shim

import (
	"context"
	"slices"
	"sync"

	"terraform-provider-fastly/fastly/internal/ledger"
)

type warning struct{ title, detail string }

// warnings are what one call from Terraform has collected. Its work may run on several goroutines.
type warnings struct {
	mutex sync.Mutex
	all   []warning
}

type warningsKey struct{}

// collectWarnings returns a context for Warn, and a function that returns the warnings given so far.
func collectWarnings(ctx context.Context) (context.Context, func() []warning) {
	collected := &warnings{}
	return context.WithValue(ctx, warningsKey{}, collected), func() []warning {
		collected.mutex.Lock()
		defer collected.mutex.Unlock()
		return slices.Clone(collected.all)
	}
}

// Warn adds a warning to the reply to Terraform's current call, unless the reply already has the same one.
// It also works in CustomizeDiff, for which the SDK has no warnings.
func Warn(ctx context.Context, title, detail string) {
	collected, collecting := ctx.Value(warningsKey{}).(*warnings)
	if !collecting {
		return
	}
	collected.mutex.Lock()
	defer collected.mutex.Unlock()
	if added := (warning{title, detail}); !slices.Contains(collected.all, added) {
		collected.all = append(collected.all, added)
	}
}

// Warner returns Warn for one context, in the form that the engine takes.
func Warner(ctx context.Context) func(title, detail string) {
	return func(title, detail string) { Warn(ctx, title, detail) }
}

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
