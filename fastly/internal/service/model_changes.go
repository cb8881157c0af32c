package service

import (
	"terraform-provider-fastly/fastly/internal/catalog"
)

// ChangesBetween returns the changes that take one state to another, for callers that have both from a saved plan.
func ChangesBetween(prior, planned State) []Change { return changesBetween(prior, planned) }

// ChangesOfKind compares two lists of objects by name. The kind need not be one of the catalog's.
func ChangesOfKind(kind *catalog.Kind, before, after []catalog.Object) []Change {
	return diff(catalog.Kinds{kind}, Blocks{kind.Name: before}, Blocks{kind.Name: after})
}

// HasContents returns true for dictionaries, ACLs and dynamic snippets, whose contents go when they do.
func HasContents(kind *catalog.Kind) bool { return hasContents(kind) }

// NeedsVersion returns true for a change that has to be written to a draft.
func NeedsVersion(change Change) bool { return change.needsVersion() }
