package entries

import (
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
)

// change is what an apply does to one container, as far as state and the configuration decide it.
type change struct {
	prior, next declaration
	// container is where the entries go. While the ID of an existing resource's container is unknown, it is taken to stay the same.
	container container.Ref
	// moves is true if the resource is known to leave the container in its state.
	moves bool

	// held is what state has in the container, and owned the part of it that a configuration has declared.
	held, owned contents.Entries
	// added must not exist yet. It is part of written, which the apply makes sure of.
	added, written contents.Entries
	removed        contents.Entries
}

// newChange compares a resource's state with its configuration or its plan. For a destroy, next is the zero value.
func (t *resourceType) newChange(prior, next declaration, private privateState) change {
	c := change{prior: prior, next: next, container: next.container, held: contents.Entries{}, owned: contents.Entries{}}
	unsettled := contents.Entries{}
	if prior.exists {
		differs := func(before, after string) bool { return after != "" && after != before }
		if c.moves = differs(prior.container.ID, next.container.ID) || differs(prior.container.Service, next.container.Service); !c.moves {
			c.container, c.held = prior.container, t.MatchedTo(next.entries, prior.entries)
			c.owned, unsettled = t.MatchedTo(next.entries, t.ownedBy(prior, next, private)), contents.KeysOnly(private.Unsettled)
		}
	}
	c.added = next.entries.Without(c.held).Without(unsettled)
	if c.written = next.entries; !next.mode.IsEnforced() {
		c.written = t.MissingOrChanged(next.entries, c.held.Without(unsettled))
	}
	switch {
	case next.hasUnknownKeys || next.skipDelete:
	case next.mode == ownership.OwnsAll:
		c.removed = contents.Union(c.owned, c.held).Without(next.entries)
	default:
		c.removed = c.owned.Without(next.entries)
	}
	return c
}

// ownedBy returns the entries in state that a configuration is known to have declared. Next is there only for its mode.
func (t *resourceType) ownedBy(prior, next declaration, private privateState) contents.Entries {
	if !ownership.OwnsState(prior.terms(), next.terms()) {
		return contents.KeysOnly(private.Unsettled)
	}
	return contents.Union(contents.KeysOnly(private.Unsettled), prior.entries.Without(contents.KeysOnly(private.Undeclared)))
}

// undeclared returns the keys that will be in state although the resource does not own them. Config has to be the one that the
// apply is given. In a plan's configuration, ignore_changes makes every key in state look declared.
func (t *resourceType) undeclared(c change, config declaration, private privateState) contents.Entries {
	declared := t.MatchedTo(c.next.entries, config.entries)
	if private.StateOnly && len(c.held) > 0 {
		// If an older release's state lacks a declared key, that release never wrote it.
		declared = declared.AlsoIn(c.held)
	} else if c.prior.origin == ownership.FromApply {
		// Declaring someone else's key is not enough: it becomes the resource's own when an apply writes it.
		declared = declared.Without(contents.KeysOnly(private.Undeclared).Without(c.written))
	}
	return c.next.entries.Without(c.owned).Without(declared)
}

// leftBehind returns what a destroy, or a move to another container, deletes from the container in state.
func (t *resourceType) leftBehind(prior, next declaration, private privateState) contents.Entries {
	if ownership.KeepsWhatItLeaves(prior.terms(), next.terms(), t.Collection == "snippet") {
		return contents.Entries{}
	}
	return t.ownedBy(prior, next, private)
}

// onlyRecords reports whether an update takes the configuration as its starting point, and writes nothing.
func (t *resourceType) onlyRecords(c change) bool {
	return c.prior.exists && !c.moves && t.ManageArgument != "" && ownership.OnlyRecords(c.prior.terms(), c.next.terms())
}
