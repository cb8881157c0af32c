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
		for field := range eachField(kind.Fields) {
			for _, object := range imported.Blocks[kind.Name] {
				if field.DefaultedByFastly || field.KeptWhenEmpty || isKeptSecret(field) && !object[field.Name].Empty() {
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
	for kind, object := range config.Blocks.each(config.kinds()) {
		named[kind.Name] = true
		for field := range eachField(kind.Fields) {
			if field.DefaultedByFastly {
				named[fieldKey(kind, object, field)] = !object[field.Name].Empty()
			} else if isKeptSecret(field) {
				named[fieldKey(kind, object, field)] = object.Has(field.Name)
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

func productKey(product *catalog.Field) string { return catalog.Products + "/" + product.Name }

// withDeclaredContent clears, in each dynamic snippet before a change, the content that state has only because it was read.
func (s State) withDeclaredContent(changes []Change) []Change {
	changes = slices.Clone(changes)
	for i, change := range changes {
		if change.Kind.Name == catalog.DynamicSnippet && change.Before != nil && s.Private.isImported(contentKey(change.Kind, change.Before)) {
			changes[i].Before = change.Before.With(snippetContent, catalog.Value{})
		}
	}
	return changes
}
