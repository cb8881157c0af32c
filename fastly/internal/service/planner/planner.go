// Package planner works out the blocks that state will hold once a configuration is applied. It sends no request.
package planner

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// Planner works out the blocks that state will hold after an apply.
type Planner struct {
	Prior  model.State
	Config Config
	Warn   func(title, detail string)
}

// State returns the configuration with those blocks.
func (p Planner) State() (model.State, error) {
	planned := p.Config.State
	planned.ID, planned.Blocks, planned.KeepsVersionComment = p.Prior.ID, model.Blocks{}, model.OmitsVersionComment(p.Config.State)
	for _, kind := range planned.Kinds() {
		planned.Blocks[kind.Name] = p.Kind(kind)
	}
	p.keepIgnored(planned.Blocks)
	p.planDomainList(&planned)
	p.keepImportedOrder(planned.Blocks)
	return planned, p.Package(planned.Blocks)
}

// Kind plans the objects of one kind.
func (p Planner) Kind(kind *catalog.Kind) (planned []catalog.Object) {
	configured, prior := p.Config.Blocks[kind.Name], p.Prior.Blocks[kind.Name]
	if kind.Name == catalog.Domain {
		configured, _ = p.Config.Blocks.DomainsByForm()
	}
	switch {
	case p.dependsOnUnknownScope(kind):
		return []catalog.Object{catalog.UnknownObject()}
	case len(configured) == 1 && configured[0].IsUnknown():
		return configured
	case kind.Name == catalog.Products:
		return planProducts(kind, p.Prior, p.Config.Blocks.One(kind.Name))
	case len(configured) == 0 && p.keepsImportedBlock(kind):
		return prior
	}
	earlier := model.ByKey(kind, prior)
	for _, object := range configured {
		var before catalog.Object
		if model.HasKnownName(kind, object) {
			before = earlier[kind.Key(object)]
		}
		planned = append(planned, p.planObject(kind, object, before))
	}
	return planned
}

// dependsOnUnknownScope is true if the blocks of a kind depend on a type, manage_versions or ignore_objects that is not known yet.
func (p Planner) dependsOnUnknownScope(kind *catalog.Kind) bool {
	hasBlocks := len(p.Config.Blocks[kind.Name])+len(p.Prior.Blocks[kind.Name]) > 0
	// A configured package does not depend on those, and the plan has to hold its hash.
	hasPackage := kind.Name == catalog.Package && len(p.Config.Blocks[kind.Name]) > 0
	return p.Config.UnknownScope && !hasPackage && kind.Shape != catalog.TopLevel && hasBlocks && !p.keepsIDs(kind)
}

// keepsIDs returns true for a kind with IDs if the configuration has every object that state has. No pattern can matter to
// such a kind, and planning it as unknown would replace the resources that use its IDs.
func (p Planner) keepsIDs(kind *catalog.Kind) bool {
	named := model.ByKey(kind, p.Config.Blocks[kind.Name])
	return model.IDField(kind) != nil && p.Prior.ID != "" &&
		!slices.ContainsFunc(p.Prior.Blocks[kind.Name], func(object catalog.Object) bool { return named[kind.Key(object)] == nil })
}

// keepsImportedBlock returns true for a single block, such as package, that an import stored and no configuration has had since.
func (p Planner) keepsImportedBlock(kind *catalog.Kind) bool {
	return kind.IsSingleBlock() && p.Config.ManagesVersions && p.Prior.Private.IsImported(kind.Name)
}

// planObject fills in what a block leaves out. A value that has not changed keeps the spelling that it has in state.
// Before is nil for a new object, and for one whose name is unknown.
func (p Planner) planObject(kind *catalog.Kind, configured, before catalog.Object) catalog.Object {
	planned := model.WithDefaults(kind.Fields, configured)
	mayBeInState := !model.HasKnownName(kind, configured) && p.Prior.ID != ""
	for field := range model.EachField(kind.Fields) {
		value, old := planned[field.Name], before[field.Name]
		leftToState := p.isLeftToState(kind, field, configured, value)
		switch {
		case mayBeInState && (leftToState || hasOtherSpellings(field)):
			// Once its name is known, the block may turn out to be an object in state, and then takes that object's value.
			value = catalog.Unknown
		case field.Role == catalog.AssignedID && before == nil:
			value = catalog.Unknown
		case before != nil && (leftToState || field.Equal(old, value)):
			value = old
		case field.Secrecy == catalog.Fingerprinted:
			value = field.Canonical(value)
		}
		planned[field.Name] = value
	}
	return planned
}

// isLeftToState says whether the configuration has no opinion on a field, so that it keeps the value in state.
func (p Planner) isLeftToState(kind *catalog.Kind, field *catalog.Field, configured catalog.Object, value catalog.Value) bool {
	switch {
	case field.Role == catalog.AssignedID:
		return true
	case (field.KeptWhenOmitted || field.KeptWhenEmpty) && !configured.Has(field.Name):
		return true
	case !value.Empty():
		return false
	case model.IsKeptSecret(field) && !configured.Has(field.Name):
		return p.Prior.Private.IsImported(model.FieldKey(kind, configured, field))
	}
	if field.KeptWhenEmpty {
		return p.Prior.Private.IsImported(model.StoredEmptyKey(kind, configured))
	}
	return field.DefaultedByFastly && p.Prior.Private.IsImported(model.FieldKey(kind, configured, field))
}

// hasOtherSpellings returns true for a field for which state may hold a different text that means the same.
func hasOtherSpellings(field *catalog.Field) bool {
	return field.HasCanonicalForm() || field.DefaultedByFastly
}

// keepIgnored keeps in the plan the objects in state that ignore_objects matches, so that they do not show as deleted. The
// next refresh drops them from state.
func (p Planner) keepIgnored(planned model.Blocks) {
	if len(p.Config.Ignore) == 0 || !p.Config.ManagesVersions {
		return
	}
	ignored := p.Config.Ignore.Compile()
	kept := model.Flatten(p.Config.Kinds(), p.Prior.Expanded(), nil)
	for _, kind := range p.Config.Kinds() {
		if planned.One(kind.Name).IsUnknown() {
			continue
		}
		for _, object := range kept[kind.Name] {
			if ignored.Matches(kind, object.Name()) && !model.IsListed(object) {
				planned[kind.Name] = append(planned[kind.Name], object)
			}
		}
	}
}

// Config is a configuration, in which some of the resource's own arguments may be unknown.
type Config struct {
	model.State
	// UnknownScope is true if type, manage_versions or ignore_objects is unknown, and UnknownRelease if activate or stage
	// is.
	UnknownScope, UnknownRelease bool
}

// keepImportedOrder plans no change when an import stored as ordered_header blocks what the configuration has as header
// blocks.
func (p Planner) keepImportedOrder(planned model.Blocks) {
	if !p.Prior.Private.IsImported(catalog.OrderedHeader) || model.SameOrder(p.Prior.Blocks, planned) {
		return
	}
	kinds := p.Config.Kinds()
	both := []string{catalog.Header, catalog.OrderedHeader}
	headers := func(blocks model.Blocks) model.Blocks {
		return model.Expand(kinds, model.Blocks{both[0]: blocks[both[0]], both[1]: blocks[both[1]]}, nil)
	}
	wanted := headers(planned)
	unknown := slices.ContainsFunc(wanted[catalog.Header], func(header catalog.Object) bool { return !catalog.Value{Block: header}.Known() })
	unchanged := model.Diff(kinds, headers(p.Prior.Blocks), wanted) == nil && len(p.Prior.Private.Priorities) == 0
	for _, name := range both {
		if unknown {
			planned[name] = []catalog.Object{catalog.UnknownObject()}
		} else if unchanged {
			planned[name] = p.Prior.Blocks[name]
		}
	}
}

func planProducts(kind *catalog.Kind, prior model.State, configured catalog.Object) []catalog.Object {
	before := prior.Blocks.One(kind.Name)
	full := model.WithDefaults(kind.Fields, configured)
	planned := catalog.Object{catalog.NameField: full[catalog.NameField]}
	anyImported, allKnown := false, catalog.Value{Block: configured}.Known()
	for _, product := range model.ProductsOf(kind) {
		imported := prior.Private.IsImported(model.ProductKey(product))
		anyImported = anyImported || imported
		switch named := configured.Has(product.Name); {
		case imported && !allKnown:
			// Whether the block will be in state at all depends on the unknown values.
			return []catalog.Object{catalog.UnknownObject()}
		case imported && !before.Has(product.Name) && model.IsOff(full[product.Name]):
			// The import found the product off, and an import stores only the products that are on.
		case named:
			planned[product.Name] = full[product.Name]
		case imported && before.Has(product.Name):
			planned[product.Name] = before[product.Name]
		}
	}
	if anyImported && before != nil && !configured.Has(catalog.NameField) {
		planned[catalog.NameField] = before[catalog.NameField]
	}
	return model.AsBlock(planned, configured != nil && (!anyImported || before != nil))
}
