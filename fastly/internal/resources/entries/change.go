package entries

// change is what an apply does to one container, as far as state and the configuration decide it.
type change struct {
	prior, next declaration
	// container is where the entries go. While the ID of an existing resource's container is unknown, it is taken to stay the same.
	container container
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
		if c.moves = differs(prior.container.id, next.container.id) || differs(prior.container.service, next.container.service); !c.moves {
			c.container, c.held = prior.container, t.matchedTo(next.entries, prior.entries)
			c.owned, unsettled = t.matchedTo(next.entries, t.ownedBy(prior, next, private)), keysOnly(private.Unsettled)
		}
	}
	c.added = next.entries.without(c.held).without(unsettled)
	if c.written = next.entries; !next.mode.isEnforced() {
		c.written = t.missingOrChanged(next.entries, c.held.without(unsettled))
	}
	switch {
	case next.hasUnknownKeys || next.skipDelete:
	case next.mode == ownsAll:
		c.removed = union(c.owned, c.held).without(next.entries)
	default:
		c.removed = c.owned.without(next.entries)
	}
	return c
}

// ownedBy returns the entries in state that a configuration is known to have declared. Next is there only for its mode.
func (t *resourceType) ownedBy(prior, next declaration, private privateState) entries {
	// Another release may have stored other people's keys. They are this resource's only if it enforced them, and still does.
	staysEnforced := prior.mode.isEnforced() && (!next.exists || next.mode == prior.mode)
	if prior.origin == fromImport || prior.origin == fromOtherRelease && !staysEnforced {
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
	} else if c.prior.origin == fromApply {
		// Declaring someone else's key is not enough: it becomes the resource's own when an apply writes it.
		declared = declared.without(keysOnly(private.Undeclared).without(c.written))
	}
	return c.next.entries.without(c.owned).without(declared)
}

// leftBehind returns what a destroy, or a move to another container, deletes from the container in state.
func (t *resourceType) leftBehind(prior, next declaration, private privateState) entries {
	// The official provider empties a snippet only if it manages it.
	keepsSnippet := t.collection == "snippet" && (prior.mode != ownsDeclared || next.exists && next.mode != ownsDeclared)
	if keepsSnippet || next.skipDelete || !next.exists && prior.skipDelete {
		return entries{}
	}
	return t.ownedBy(prior, next, private)
}

// onlyRecords reports whether an update takes the configuration as its starting point, and writes nothing. State from another
// release cannot show which edits are new, and an import has been written once already.
func (t *resourceType) onlyRecords(c change) bool {
	if !c.prior.exists || c.moves || t.manageArgument == "" {
		return false
	}
	return c.prior.origin == fromOtherRelease && c.next.mode == writesEdits || c.prior.origin == fromImport && c.next.mode == writesOnce
}
