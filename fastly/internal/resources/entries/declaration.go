package entries

import (
	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/shim"
)

// mode says how far a resource enforces its configuration.
type mode int

const (
	// writesEdits writes what has changed in the configuration since the last apply. It refreshes nothing, so state is that configuration.
	writesEdits mode = iota
	// writesOnce writes to a container only when the resource comes to it. State cannot tell it from writesEdits.
	writesOnce
	// ownsDeclared also undoes the changes that others make to the declared keys.
	ownsDeclared
	// ownsAll also deletes the keys that the configuration lacks.
	ownsAll
	// modeUnknown is for a plan in which the arguments that decide are not known until apply.
	modeUnknown
)

// declared is the one value of the ownership argument.
const declared = "declared"

func (m mode) isEnforced() bool { return m == ownsDeclared || m == ownsAll }

// origin says where the entries in state came from.
type origin int

const (
	fromApply origin = iota
	fromImport
	// fromOtherRelease is for state from the official provider or a release that ignored edits. It need not be the last configuration.
	fromOtherRelease
)

// declaration is what one configuration, plan or state says.
type declaration struct {
	exists                     bool
	container                  container
	entries                    entries
	hasUnknownKeys             bool
	mode                       mode
	origin                     origin
	allowOverwrite, skipDelete bool
}

// privateState is stored in Terraform's state, so every later release has to read it.
type privateState struct {
	// Undeclared has the keys in state that no configuration has declared. A refresh adds them if the resource owns the whole
	// container, and an apply keeps them under ignore_changes.
	Undeclared []string `json:"undeclared,omitempty"`
	// Failed is true if the last apply failed, and Unsettled has the keys for which it could not learn what became of its write.
	Failed    bool     `json:"failed,omitempty"`
	Unsettled []string `json:"unsettled,omitempty"`

	// The rest is only ever in a plan.

	// StateOnly tells an update to write nothing.
	StateOnly bool `json:"state_only,omitempty"`
	// Successor tells the destroy of a replacement which keys the new object declares.
	Successor []string `json:"successor,omitempty"`
}

// declaredIn reads a plan or a state.
func (t *resourceType) declaredIn(value shim.Attributes) declaration {
	known, hasUnknownKeys := t.form.read(value)
	d := declaration{
		exists: value.Exists(), container: container{value.GetString(serviceArgument, ""), value.GetString(t.idArgument, "")},
		entries: t.index(known), hasUnknownKeys: hasUnknownKeys,
		// An unknown permission is given in the plan, and asked for again during the apply.
		allowOverwrite: value.GetBool(allowOverwrite, value.AnyUnknown(allowOverwrite)), skipDelete: value.GetBool(skipDelete, false),
	}
	switch {
	case value.AnyUnknown(ownershipArgument, t.manageArgument):
		d.mode = modeUnknown
	case value.GetString(ownershipArgument, "") == declared:
		d.mode = ownsDeclared
	case t.manageArgument == "" || value.GetBool(t.manageArgument, false):
		d.mode = t.managedMode
	}
	switch imported := value.Get(importedAttribute); {
	case imported.IsNull():
		d.origin = fromOtherRelease
	case imported.RawEquals(cty.True):
		d.origin = fromImport
	}
	return d
}

// configuredIn reads a configuration, which alone shows whether false was written or is the default.
func (t *resourceType) configuredIn(config shim.Attributes) declaration {
	d := t.declaredIn(config)
	if d.mode == writesEdits && config.Get(t.manageArgument).RawEquals(cty.False) {
		d.mode = writesOnce
	}
	return d
}
