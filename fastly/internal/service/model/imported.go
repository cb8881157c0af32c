package model

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// An import stores things that a configuration may leave out, or have in another form. PrivateState.Imported lists them,
// so that the first plan after an import is empty.

// OptionalAfterImport lists the single blocks, the ordered headers, the values that Fastly may have filled in,
// secrets, and the content of dynamic snippets.
func OptionalAfterImport(imported State) (names []string) {
	for _, kind := range imported.Kinds() {
		if len(imported.Blocks[kind.Name]) > 0 && !kind.Versionless && (kind.IsSingleBlock() || kind.Shape == catalog.Ordered) {
			names = append(names, kind.Name)
		}
		for field := range EachField(kind.Fields) {
			for _, object := range imported.Blocks[kind.Name] {
				if field.DefaultedByFastly || field.KeptWhenEmpty || IsKeptSecret(field) && !object[field.Name].Empty() {
					names = append(names, FieldKey(kind, object, field))
				}
			}
		}
	}
	return names
}

// IsKeptSecret is true of the secrets that Terraform leaves out of a configuration that it generates.
func IsKeptSecret(field *catalog.Field) bool {
	return field.IsSecret() && field.Secrecy != catalog.Fingerprinted
}

// StillImported returns PrivateState.Imported without what the configuration now names.
func StillImported(prior, result, config State) []string {
	named := map[string]bool{}
	for kind, object := range config.Blocks.Each(config.Kinds()) {
		named[kind.Name] = true
		for field := range EachField(kind.Fields) {
			if field.DefaultedByFastly {
				named[FieldKey(kind, object, field)] = !object[field.Name].Empty()
			} else if IsKeptSecret(field) {
				named[FieldKey(kind, object, field)] = object.Has(field.Name)
			}
		}
	}
	kind := DynamicSnippetKind()
	stored := ByKey(kind, result.Blocks[kind.Name])
	for key, snippet := range ByKey(kind, config.Blocks[kind.Name]) {
		declared := snippet.Has(SnippetContent) && SameContent(snippet, stored[key])
		named[ContentKey(kind, snippet)], named[StoredEmptyKey(kind, snippet)] = declared, declared
	}
	named[catalog.OrderedHeader] = SameOrder(result.Blocks, config.Blocks)
	for _, product := range ProductsOf(config.Kinds().Get(catalog.Products)) {
		// A product that is off was listed only in case the configuration named it, and this apply has shown whether it does.
		named[ProductKey(product)] = config.Blocks.One(catalog.Products).Has(product.Name) || !result.Blocks.One(catalog.Products).Has(product.Name)
	}
	return slices.DeleteFunc(slices.Clone(prior.Private.Imported), func(name string) bool { return named[name] })
}

// FieldKey names one value in PrivateState.Imported.
func FieldKey(kind *catalog.Kind, object catalog.Object, field *catalog.Field) string {
	return kind.Name + "/" + kind.Key(object) + "/" + field.Name
}

// ContentKey is in PrivateState.Imported while state has content of a dynamic snippet that was read, and that no block has declared.
func ContentKey(kind *catalog.Kind, snippet catalog.Object) string {
	return FieldKey(kind, snippet, kind.Fields.Get(SnippetContent))
}

// StoredEmptyKey is there too if that state came from the official provider. It stores "" whatever the snippet holds, so
// content = "" is then no edit.
func StoredEmptyKey(kind *catalog.Kind, snippet catalog.Object) string {
	return ContentKey(kind, snippet) + "/stored empty"
}

// SameOrder is true if both have the same ordered headers in the same positions.
func SameOrder(a, b Blocks) bool {
	return SameNames(a[catalog.OrderedHeader], b[catalog.OrderedHeader])
}

// ProductKey names a product in PrivateState.Imported.
func ProductKey(product *catalog.Field) string { return catalog.Products + "/" + product.Name }

// WithDeclaredContent clears, in each dynamic snippet before a change, the content that state has only because it was read.
func (s State) WithDeclaredContent(changes []Change) []Change {
	changes = slices.Clone(changes)
	for i, change := range changes {
		if change.Kind.Name == catalog.DynamicSnippet && change.Before != nil && s.Private.IsImported(ContentKey(change.Kind, change.Before)) {
			changes[i].Before = change.Before.With(SnippetContent, catalog.Value{})
		}
	}
	return changes
}

// AddConfiguredProducts adds to result the products that the configuration switches off and the plan left out because they
// were off already. Refresh reads only the products in state.
func AddConfiguredProducts(result *State, configured catalog.Object) {
	kind := result.Kinds().Get(catalog.Products)
	for _, product := range ProductsOf(kind) {
		current := result.Blocks.One(kind.Name)
		if full := WithDefaults(kind.Fields, configured); configured.Has(product.Name) && !current.Has(product.Name) && IsOff(full[product.Name]) {
			result.Blocks[kind.Name] = []catalog.Object{current.With(product.Name, full[product.Name]).With(catalog.NameField, full[catalog.NameField])}
		}
	}
}
