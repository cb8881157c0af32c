package service

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// An import stores things that a configuration may leave out, or have in another form. PrivateState.Imported lists them,
// so that the first plan after an import is empty.

// optionalAfterImport lists the single blocks, the ordered headers, the values that Fastly may have filled in,
// secrets, and the content of dynamic snippets.
func optionalAfterImport(imported State) (names []string) {
	for _, kind := range imported.kinds() {
		if len(imported.Blocks[kind.Name]) > 0 && !kind.Versionless && (kind.IsSingleBlock() || kind.Shape == catalog.Ordered) {
			names = append(names, kind.Name)
		}
		for i := range kind.Fields {
			for _, object := range imported.Blocks[kind.Name] {
				if field := &kind.Fields[i]; field.DefaultedByFastly || field.KeptWhenEmpty || isKeptSecret(field) && !object[field.Name].Empty() {
					names = append(names, fieldKey(kind, object, field))
				}
			}
		}
	}
	return names
}

// isKeptSecret is true of the secrets that Terraform leaves out of a configuration that it generates.
func isKeptSecret(field *catalog.Field) bool {
	return field.IsSecret() && field.Secrecy != catalog.Fingerprinted
}

// stillImported returns PrivateState.Imported without what the configuration now names.
func stillImported(prior, result, config State) []string {
	named := map[string]bool{}
	for _, kind := range config.kinds() {
		for _, object := range config.Blocks[kind.Name] {
			named[kind.Name] = true
			for i := range kind.Fields {
				if field := &kind.Fields[i]; field.DefaultedByFastly {
					named[fieldKey(kind, object, field)] = !object[field.Name].Empty()
				} else if isKeptSecret(field) {
					named[fieldKey(kind, object, field)] = object.Has(field.Name)
				}
			}
		}
	}
	kind := dynamicSnippetKind()
	stored := byKey(kind, result.Blocks[kind.Name])
	for key, snippet := range byKey(kind, config.Blocks[kind.Name]) {
		declared := snippet.Has(snippetContent) && sameContent(snippet, stored[key])
		named[contentKey(kind, snippet)], named[storedEmptyKey(kind, snippet)] = declared, declared
	}
	named[catalog.OrderedHeader] = sameOrder(result.Blocks, config.Blocks)
	for _, product := range productsOf(config.kinds().Get(catalog.Products)) {
		// A product that is off was listed only in case the configuration named it, and this apply has shown whether it does.
		named[productKey(product)] = config.Blocks.One(catalog.Products).Has(product.Name) || !result.Blocks.One(catalog.Products).Has(product.Name)
	}
	return slices.DeleteFunc(slices.Clone(prior.Private.Imported), func(name string) bool { return named[name] })
}

// fieldKey names one value in PrivateState.Imported.
func fieldKey(kind *catalog.Kind, object catalog.Object, field *catalog.Field) string {
	return kind.Name + "/" + kind.Key(object) + "/" + field.Name
}

// contentKey is in PrivateState.Imported while state has content of a dynamic snippet that was read, and that no block has declared.
func contentKey(kind *catalog.Kind, snippet catalog.Object) string {
	return fieldKey(kind, snippet, kind.Fields.Get(snippetContent))
}

// storedEmptyKey is there too if that state came from the official provider. It stores "" whatever the snippet holds, so
// content = "" is then no edit.
func storedEmptyKey(kind *catalog.Kind, snippet catalog.Object) string {
	return contentKey(kind, snippet) + "/stored empty"
}

func sameOrder(a, b Blocks) bool {
	return sameNames(a[catalog.OrderedHeader], b[catalog.OrderedHeader])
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

func productKey(product *catalog.Field) string { return catalog.Products + "/" + product.Name }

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
