package contents

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// Keys maps each key in a container to a fingerprint of its value.
type Keys map[string]string

// Fingerprint stands for a value in private state.
func Fingerprint(value string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(value))) }

// Has reports whether key is one of the keys.
func (k Keys) Has(key string) bool {
	_, found := k[key]
	return found
}

// Without returns the keys that others lacks.
func (k Keys) Without(others Keys) Keys {
	rest := maps.Clone(k)
	maps.DeleteFunc(rest, func(key, _ string) bool { return others.Has(key) })
	return rest
}

// AlsoIn returns the keys that others has too.
func (k Keys) AlsoIn(others Keys) Keys { return k.Without(k.Without(others)) }

const maxKeysInMessage = 5

// Describe counts keys for a message. It names the first few only with plan_summary = "full", because they may be sensitive.
func Describe[Map ~map[string]Value, Value any](ctx context.Context, keys Map) string {
	count := fmt.Sprintf("%d keys", len(keys))
	if len(keys) == 1 {
		count = "1 key"
	}
	if !shim.ShowsText(ctx) {
		return count
	}
	names := slices.Sorted(maps.Keys(keys))
	text := strings.Join(crud.Map(names[:min(len(names), maxKeysInMessage)], crud.Quote), ", ")
	if len(names) > maxKeysInMessage {
		text += fmt.Sprintf(" and %d more", len(names)-maxKeysInMessage)
	}
	return count + " (" + text + ")"
}
