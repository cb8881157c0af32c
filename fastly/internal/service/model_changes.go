package service

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// ChangesOfKind compares two lists of objects by name. The kind need not be one of the catalog's.
func ChangesOfKind(kind *catalog.Kind, before, after []catalog.Object) []Change {
	return diff(catalog.Kinds{kind}, Blocks{kind.Name: before}, Blocks{kind.Name: after})
}

// ChangesBetween is the one diff that a plan shows and an apply carries out.
func ChangesBetween(prior, planned State) []Change {
	owned := planned.scope(prior.Blocks)
	return slices.Concat(serviceChanges(prior, planned), diff(owned.allKinds, owned.filter(prior.expanded()), owned.filter(planned.expanded())), productChanges(prior, planned))
}

// omitsVersionComment returns true if the configuration has no opinion on the comment of an existing version, which may be
// someone else's. A new version still starts with no comment, rather than with that of its base.
func omitsVersionComment(config State) bool {
	return !config.Blocks.One(catalog.Service).Has(VersionCommentField)
}

func serviceChanges(prior, planned State) []Change {
	before, after := prior.Blocks.One(catalog.Service), planned.Blocks.One(catalog.Service)
	if !planned.ManagesVersions || planned.keepsVersionComment {
		before = before.With(VersionCommentField, after[VersionCommentField])
	}
	if change, differs := compare(planned.kinds().Get(catalog.Service), before, after); differs && prior.ID != "" {
		return []Change{change}
	}
	return nil
}

// productChanges returns one change for each product that is to be switched on, switched off or configured.
func productChanges(prior, planned State) (changes []Change) {
	kind := planned.kinds().Get(catalog.Products)
	before, after := prior.Blocks.One(kind.Name), planned.Blocks.One(kind.Name)
	if after.IsUnknown() {
		return []Change{{Kind: kind, Action: Undecided, After: after}}
	}
	for _, product := range productsOf(kind) {
		old, wanted := before[product.Name], after[product.Name]
		// A product that is named for the first time may be on, except on a new service.
		mayBeOn := IsOn(old) || after.Has(product.Name) && !before.Has(product.Name) && prior.ID != ""
		if IsOff(wanted) && mayBeOn || !IsOff(wanted) && !product.Equal(old, wanted) {
			changes = append(changes, Change{Kind: kind, Action: Update, Before: before, After: after, Fields: []*catalog.Field{product}})
		}
	}
	return changes
}

// versionedChanges returns the changes that are written to a draft.
func versionedChanges(changes []Change) []Change { return where(changes, Change.NeedsVersion) }

// changesOf returns the changes that have one action and one kind.
func changesOf(changes []Change, action Action, kindName string) []Change {
	return where(changes, func(change Change) bool { return change.Action == action && change.Kind.Name == kindName })
}

func productOf(change Change) *catalog.Field { return change.Fields[0] }

// changesContent is true if an existing dynamic snippet gets new content, which takes effect at once.
func changesContent(change Change) bool {
	return change.Kind.Name == catalog.DynamicSnippet && change.Action == Update && change.touches(snippetContent)
}

// dropsEntries returns true for a change that deletes or recreates a dictionary, an ACL or a dynamic snippet.
func dropsEntries(change Change) bool {
	return (change.Action == Delete || change.Action == Recreate) && HasContents(change.Kind)
}

// allowsDestroy is true if force_destroy is set in state or in the configuration, or may be once it is known.
func allowsDestroy(change Change) bool {
	return change.Before[forceDestroy].Bool || !change.After[forceDestroy].Empty()
}

const forceDestroy = "force_destroy"

// droppedIDs returns the IDs of the dictionaries, ACLs and dynamic snippets that the changes drop.
func droppedIDs(changes []Change) (ids []string) {
	for _, change := range changes {
		if dropsEntries(change) {
			ids = append(ids, contentsID(change.Kind, change.Before))
		}
	}
	return ids
}

// promotesVCL returns true if an existing VCL file becomes the main one, which takes a request of its own.
func promotesVCL(change Change) bool {
	return change.Kind.Name == catalog.VCL && change.touches(mainFile) && change.After[mainFile].Bool
}

const mainFile = "main"
