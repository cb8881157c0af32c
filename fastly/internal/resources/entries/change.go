package entries

import (
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
)

// change is what an apply does to one container, as far as state and the configuration decide it.
type change struct {
	prior, next declaration
	// container is where the entries go. While the ID of an existing resource's container is unknown, it is taken to stay the same.
	container container.Ref
	// moves is true if the resource is known to leave the container in its state.
	moves bool

	// held is what state has in the container, and owned the part of it that a configuration has declared.
	held, owned entries
	// added must not exist yet. It is part of written, which the apply makes sure of.
	added, written entries
	removed        entries
}

// newChange compares a resource's state with its configuration or its plan. For a destroy, next is the zero value.
func (t *resourceType) newChange(prior, next declaration, private privateState) change {
	c := change{prior: prior, next: next, container: next.container, held: entries{}, owned: entries{}}
	unsettled := entries{}
	if prior.exists {
		differs := func(before, after string) bool { return after != "" && after != before }
		if c.moves = differs(prior.container.ID, next.container.ID) || differs(prior.container.Service, next.container.Service); !c.moves {
			c.container, c.held = prior.container, t.matchedTo(next.entries, prior.entries)
			c.owned, unsettled = t.matchedTo(next.entries, t.ownedBy(prior, next, private)), keysOnly(private.Unsettled)
		}
	}
	c.added = next.entries.without(c.held).without(unsettled)
	if c.written = next.entries; !next.mode.IsEnforced() {
		c.written = t.missingOrChanged(next.entries, c.held.without(unsettled))
	}
	switch {
	case next.hasUnknownKeys || next.skipDelete:
	case next.mode == ownership.OwnsAll:
		c.removed = union(c.owned, c.held).without(next.entries)
	default:
		c.removed = c.owned.without(next.entries)
	}
	return c
}

// ownedBy returns the entries in state that a configuration is known to have declared. Next is there only for its mode.
func (t *resourceType) ownedBy(prior, next declaration, private privateState) entries {
	if !ownership.OwnsState(prior.terms(), next.terms()) {
		return keysOnly(private.Unsettled)
	}
	return union(keysOnly(private.Unsettled), prior.entries.without(keysOnly(private.Undeclared)))
}

// undeclared returns the keys that will be in state although the resource does not own them. Config has to be the one that the
// apply is given. In a plan's configuration, ignore_changes makes every key in state look declared.
func (t *resourceType) undeclared(c change, config declaration, private privateState) entries {
	declared := t.matchedTo(c.next.entries, config.entries)
	if private.StateOnly && len(c.held) > 0 {
		// If an older release's state lacks a declared key, that release never wrote it.
		declared = declared.alsoIn(c.held)
	} else if c.prior.origin == ownership.FromApply {
		// Declaring someone else's key is not enough: it becomes the resource's own when an apply writes it.
		declared = declared.without(keysOnly(private.Undeclared).without(c.written))
	}
	return c.next.entries.without(c.owned).without(declared)
}

// leftBehind returns what a destroy, or a move to another container, deletes from the container in state.
func (t *resourceType) leftBehind(prior, next declaration, private privateState) entries {
	if ownership.KeepsWhatItLeaves(prior.terms(), next.terms(), t.Collection == "snippet") {
		return entries{}
	}
	return t.ownedBy(prior, next, private)
}

// onlyRecords reports whether an update takes the configuration as its starting point, and writes nothing.
func (t *resourceType) onlyRecords(c change) bool {
	return c.prior.exists && !c.moves && t.ManageArgument != "" && ownership.OnlyRecords(c.prior.terms(), c.next.terms())
}
