package service

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// planner works out the blocks that state will hold after an apply.
type planner struct {
	prior  State
	config Config
	warn   func(title, detail string)
}

// planState returns the configuration with those blocks.
func (p planner) planState() (State, error) {
	planned := p.config.State
	planned.ID, planned.Blocks, planned.keepsVersionComment = p.prior.ID, Blocks{}, omitsVersionComment(p.config.State)
	for _, kind := range planned.kinds() {
		planned.Blocks[kind.Name] = p.planKind(kind)
	}
	p.keepIgnored(planned.Blocks)
	p.planDomainList(&planned)
	p.keepImportedOrder(planned.Blocks)
	return planned, p.planPackage(planned.Blocks)
}

func (p planner) planKind(kind *catalog.Kind) (planned []catalog.Object) {
	configured, prior := p.config.Blocks[kind.Name], p.prior.Blocks[kind.Name]
	if kind.Name == catalog.Domain {
		configured, _ = p.config.Blocks.domainsByForm()
	}
	switch {
	case p.dependsOnUnknownScope(kind):
		return []catalog.Object{catalog.UnknownObject()}
	case len(configured) == 1 && configured[0].IsUnknown():
		return configured
	case kind.Name == catalog.Products:
		return planProducts(kind, p.prior, p.config.Blocks.One(kind.Name))
	case len(configured) == 0 && p.keepsImportedBlock(kind):
		return prior
	}
	earlier := byKey(kind, prior)
	for _, object := range configured {
		var before catalog.Object
		if hasKnownName(kind, object) {
			before = earlier[kind.Key(object)]
		}
		planned = append(planned, p.planObject(kind, object, before))
	}
	return planned
}

// dependsOnUnknownScope is true if the blocks of a kind depend on a type, manage_versions or ignore_objects that is not known yet.
func (p planner) dependsOnUnknownScope(kind *catalog.Kind) bool {
	hasBlocks := len(p.config.Blocks[kind.Name])+len(p.prior.Blocks[kind.Name]) > 0
	// A configured package does not depend on those, and the plan has to hold its hash.
	hasPackage := kind.Name == catalog.Package && len(p.config.Blocks[kind.Name]) > 0
	return p.config.UnknownScope && !hasPackage && kind.Shape != catalog.TopLevel && hasBlocks && !p.keepsIDs(kind)
}

// keepsIDs returns true for a kind with IDs if the configuration has every object that state has. No pattern can matter to
// such a kind, and planning it as unknown would replace the resources that use its IDs.
func (p planner) keepsIDs(kind *catalog.Kind) bool {
	named := byKey(kind, p.config.Blocks[kind.Name])
	return idField(kind) != nil && p.prior.ID != "" &&
		!slices.ContainsFunc(p.prior.Blocks[kind.Name], func(object catalog.Object) bool { return named[kind.Key(object)] == nil })
}

// keepsImportedBlock returns true for a single block, such as package, that an import stored and no configuration has had since.
func (p planner) keepsImportedBlock(kind *catalog.Kind) bool {
	return kind.IsSingleBlock() && p.config.ManagesVersions && p.prior.Private.isImported(kind.Name)
}

// planObject fills in what a block leaves out. A value that has not changed keeps the spelling that it has in state.
// Before is nil for a new object, and for one whose name is unknown.
func (p planner) planObject(kind *catalog.Kind, configured, before catalog.Object) catalog.Object {
	planned := withDefaults(kind.Fields, configured)
	mayBeInState := !hasKnownName(kind, configured) && p.prior.ID != ""
	for field := range eachField(kind.Fields) {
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
func (p planner) isLeftToState(kind *catalog.Kind, field *catalog.Field, configured catalog.Object, value catalog.Value) bool {
	switch {
	case field.Role == catalog.AssignedID:
		return true
	case (field.KeptWhenOmitted || field.KeptWhenEmpty) && !configured.Has(field.Name):
		return true
	case !value.Empty():
		return false
	case isKeptSecret(field) && !configured.Has(field.Name):
		return p.prior.Private.isImported(fieldKey(kind, configured, field))
	}
	if field.KeptWhenEmpty {
		return p.prior.Private.isImported(storedEmptyKey(kind, configured))
	}
	return field.DefaultedByFastly && p.prior.Private.isImported(fieldKey(kind, configured, field))
}

// hasOtherSpellings returns true for a field for which state may hold a different text that means the same.
func hasOtherSpellings(field *catalog.Field) bool {
	return field.HasCanonicalForm() || field.DefaultedByFastly
}

// keepIgnored keeps in the plan the objects in state that ignore_objects matches, so that they do not show as deleted. The
// next refresh drops them from state.
func (p planner) keepIgnored(planned Blocks) {
	if len(p.config.Ignore) == 0 || !p.config.ManagesVersions {
		return
	}
	ignored := p.config.Ignore.compile()
	kept := flatten(p.config.kinds(), p.prior.expanded(), nil)
	for _, kind := range p.config.kinds() {
		if planned.One(kind.Name).IsUnknown() {
			continue
		}
		for _, object := range kept[kind.Name] {
			if ignored.matches(kind, object.Name()) && !isListed(object) {
				planned[kind.Name] = append(planned[kind.Name], object)
			}
		}
	}
}

// Config is a configuration, in which some of the resource's own arguments may be unknown.
type Config struct {
	State
	// UnknownScope is true if type, manage_versions or ignore_objects is unknown, and UnknownRelease if activate or stage
	// is.
	UnknownScope, UnknownRelease bool
}

// keepImportedOrder plans no change when an import stored as ordered_header blocks what the configuration has as header
// blocks.
func (p planner) keepImportedOrder(planned Blocks) {
	if !p.prior.Private.isImported(catalog.OrderedHeader) || sameOrder(p.prior.Blocks, planned) {
		return
	}
	kinds := p.config.kinds()
	both := []string{catalog.Header, catalog.OrderedHeader}
	headers := func(blocks Blocks) Blocks {
		return expand(kinds, Blocks{both[0]: blocks[both[0]], both[1]: blocks[both[1]]}, nil)
	}
	wanted := headers(planned)
	unknown := slices.ContainsFunc(wanted[catalog.Header], func(header catalog.Object) bool { return !catalog.Value{Block: header}.Known() })
	unchanged := diff(kinds, headers(p.prior.Blocks), wanted) == nil && len(p.prior.Private.Priorities) == 0
	for _, name := range both {
		if unknown {
			planned[name] = []catalog.Object{catalog.UnknownObject()}
		} else if unchanged {
			planned[name] = p.prior.Blocks[name]
		}
	}
}

func planProducts(kind *catalog.Kind, prior State, configured catalog.Object) []catalog.Object {
	before := prior.Blocks.One(kind.Name)
	full := withDefaults(kind.Fields, configured)
	planned := catalog.Object{catalog.NameField: full[catalog.NameField]}
	anyImported, allKnown := false, catalog.Value{Block: configured}.Known()
	for _, product := range productsOf(kind) {
		imported := prior.Private.isImported(productKey(product))
		anyImported = anyImported || imported
		switch named := configured.Has(product.Name); {
		case imported && !allKnown:
			// Whether the block will be in state at all depends on the unknown values.
			return []catalog.Object{catalog.UnknownObject()}
		case imported && !before.Has(product.Name) && IsOff(full[product.Name]):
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
	return asBlock(planned, configured != nil && (!anyImported || before != nil))
}

// addConfiguredProducts adds to result the products that the configuration switches off and the plan left out because they
// were off already. Refresh reads only the products in state.
func addConfiguredProducts(result *State, configured catalog.Object) {
	kind := result.kinds().Get(catalog.Products)
	for _, product := range productsOf(kind) {
		current := result.Blocks.One(kind.Name)
		if full := withDefaults(kind.Fields, configured); configured.Has(product.Name) && !current.Has(product.Name) && IsOff(full[product.Name]) {
			result.Blocks[kind.Name] = []catalog.Object{current.With(product.Name, full[product.Name]).With(catalog.NameField, full[catalog.NameField])}
		}
	}
}
