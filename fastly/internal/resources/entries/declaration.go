package entries

import (
	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
	"terraform-provider-fastly/fastly/internal/resources/outside"
	"terraform-provider-fastly/fastly/internal/shim"
)

// declared is the one value of the ownership argument.
const declared = "declared"

// declaration is what one configuration, plan or state says.
type declaration struct {
	exists                     bool
	container                  container.Ref
	entries                    contents.Entries
	hasUnknownKeys             bool
	mode                       ownership.Mode
	origin                     ownership.Origin
	allowOverwrite, skipDelete bool
}

func (d declaration) terms() ownership.Terms {
	return ownership.Terms{Exists: d.exists, Mode: d.mode, Origin: d.origin, SkipsDelete: d.skipDelete}
}

// privateState is stored in Terraform's state, so every later release has to read it.
type privateState struct {
	// Undeclared has the keys in state that no configuration has declared. A refresh adds them if the resource owns the whole
	// container, and an apply keeps them under ignore_changes.
	Undeclared []string `json:"undeclared,omitempty"`
	// Failed is true if the last apply failed, and Unsettled has the keys for which it could not learn what became of its write.
	Failed    bool     `json:"failed,omitempty"`
	Unsettled []string `json:"unsettled,omitempty"`
	// Outside has the keys that refreshes have found changed outside the resource since the last apply.
	Outside keyHashes `json:"outside,omitempty"`
	// Salt goes into the value of overwrite_outside_change.
	Salt outside.Salt `json:"salt,omitempty"`
	// JustRead is set by an import that has read the container, for the refresh that Terraform sends straight after it and that clears it.
	JustRead bool `json:"just_read,omitempty"`

	// The rest is only ever in a plan.

	// StateOnly tells an update to write nothing.
	StateOnly bool `json:"state_only,omitempty"`
	// MayUndo tells the second plan of a replacement that the first may undo a change made outside the resource.
	MayUndo bool `json:"may_undo,omitempty"`
	// Successor tells the destroy of a replacement which keys the new object declares.
	Successor []string `json:"successor,omitempty"`
}

// declaredIn reads a plan or a state.
func (t *resourceType) declaredIn(value shim.Attributes) declaration {
	known, hasUnknownKeys := t.form.Read(value)
	d := declaration{
		exists: value.Exists(), container: container.Ref{Service: value.GetString(serviceArgument, ""), ID: value.GetString(t.IDArgument, "")},
		entries: t.Index(known), hasUnknownKeys: hasUnknownKeys,
		// An unknown permission is given in the plan, and asked for again during the apply.
		allowOverwrite: value.GetBool(allowOverwrite, value.AnyUnknown(allowOverwrite)),
	}
	terms := t.Terms(value)
	d.mode, d.origin, d.skipDelete = terms.Mode, terms.Origin, terms.SkipsDelete
	return d
}

// configuredIn reads a configuration, which alone shows whether false was written or is the default.
func (t *resourceType) configuredIn(config shim.Attributes) declaration {
	d := t.declaredIn(config)
	if d.mode == ownership.WritesEdits && config.Get(t.ManageArgument).RawEquals(cty.False) {
		d.mode = ownership.WritesOnce
	}
	return d
}
