package crud

import (
	"context"
	"slices"
	"sync"
)

// Warning is shown to the user, and stays out of state.
type Warning struct{ Title, Detail string }

type warnings struct {
	mutex sync.Mutex
	heard []Warning
}

type warningsKey struct{}

// CollectWarnings returns a context for Warn, and a function that gives what it heard.
func CollectWarnings(ctx context.Context) (context.Context, func() []Warning) {
	collected := &warnings{}
	return context.WithValue(ctx, warningsKey{}, collected), func() []Warning {
		collected.mutex.Lock()
		defer collected.mutex.Unlock()
		return slices.Clone(collected.heard)
	}
}

// Warn works in any operation, and in CustomizeDiff, for which the SDK has no warnings. A repeat is dropped.
func Warn(ctx context.Context, title, detail string) {
	collected, listening := ctx.Value(warningsKey{}).(*warnings)
	if !listening {
		return
	}
	collected.mutex.Lock()
	defer collected.mutex.Unlock()
	if warning := (Warning{title, detail}); !slices.Contains(collected.heard, warning) {
		collected.heard = append(collected.heard, warning)
	}
}
