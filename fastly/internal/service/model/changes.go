package model

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// ChangesBetween is the one diff that a plan shows and an apply carries out.
func ChangesBetween(prior, planned State) []Change {
	owned := planned.Scope(prior.Blocks)
	return slices.Concat(serviceChanges(prior, planned), Diff(owned.AllKinds, owned.Filter(prior.Expanded()), owned.Filter(planned.Expanded())), productChanges(prior, planned))
}

// OmitsVersionComment returns true if the configuration has no opinion on the comment of an existing version, which may be
// someone else's. A new version still starts with no comment, rather than with that of its base.
func OmitsVersionComment(config State) bool {
	return !config.Blocks.One(catalog.Service).Has(VersionCommentField)
}

func serviceChanges(prior, planned State) []Change {
	before, after := prior.Blocks.One(catalog.Service), planned.Blocks.One(catalog.Service)
	if !planned.ManagesVersions || planned.KeepsVersionComment {
		before = before.With(VersionCommentField, after[VersionCommentField])
	}
	if change, differs := Compare(planned.Kinds().Get(catalog.Service), before, after); differs && prior.ID != "" {
		return []Change{change}
	}
	return nil
}

// productChanges returns one change for each product that is to be switched on, switched off or configured.
func productChanges(prior, planned State) (changes []Change) {
	kind := planned.Kinds().Get(catalog.Products)
	before, after := prior.Blocks.One(kind.Name), planned.Blocks.One(kind.Name)
	if after.IsUnknown() {
		return []Change{{Kind: kind, Action: Undecided, After: after}}
	}
	for _, product := range ProductsOf(kind) {
		old, wanted := before[product.Name], after[product.Name]
		// A product that is named for the first time may be on, except on a new service.
		mayBeOn := IsOn(old) || after.Has(product.Name) && !before.Has(product.Name) && prior.ID != ""
		if IsOff(wanted) && mayBeOn || !IsOff(wanted) && !product.Equal(old, wanted) {
			changes = append(changes, Change{Kind: kind, Action: Update, Before: before, After: after, Fields: []*catalog.Field{product}})
		}
	}
	return changes
}

// VersionedChanges returns the changes that are written to a draft.
func VersionedChanges(changes []Change) []Change { return Where(changes, Change.NeedsVersion) }

// ChangesOf returns the changes that have one action and one kind.
func ChangesOf(changes []Change, action Action, kindName string) []Change {
	return Where(changes, func(change Change) bool { return change.Action == action && change.Kind.Name == kindName })
}

// ProductOf returns the one product that a change of product_enablement is about.
func ProductOf(change Change) *catalog.Field { return change.Fields[0] }

// ChangesContent is true if an existing dynamic snippet gets new content, which takes effect at once.
func ChangesContent(change Change) bool {
	return change.Kind.Name == catalog.DynamicSnippet && change.Action == Update && change.Touches(SnippetContent)
}

// DropsEntries returns true for a change that deletes or recreates a dictionary, an ACL or a dynamic snippet.
func DropsEntries(change Change) bool {
	return (change.Action == Delete || change.Action == Recreate) && HasContents(change.Kind)
}

// AllowsDestroy is true if force_destroy is set in state or in the configuration, or may be once it is known.
func AllowsDestroy(change Change) bool {
	return change.Before[ForceDestroy].Bool || !change.After[ForceDestroy].Empty()
}

// ForceDestroy is the field that lets a dictionary, an ACL or a dynamic snippet go with its contents.
const ForceDestroy = "force_destroy"

// DroppedIDs returns the IDs of the dictionaries, ACLs and dynamic snippets that the changes drop.
func DroppedIDs(changes []Change) (ids []string) {
	for _, change := range changes {
		if DropsEntries(change) {
			ids = append(ids, ContentsID(change.Kind, change.Before))
		}
	}
	return ids
}

// PromotesVCL returns true if an existing VCL file becomes the main one, which takes a request of its own.
func PromotesVCL(change Change) bool {
	return change.Kind.Name == catalog.VCL && change.Touches(MainFile) && change.After[MainFile].Bool
}

// MainFile is the field that marks the main VCL.
const MainFile = "main"
