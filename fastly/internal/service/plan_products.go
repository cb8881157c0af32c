package service

import (
	"terraform-provider-fastly/fastly/internal/catalog"
)

// The product_enablement block is one object with a field for each product. A product that is absent from the object
// is one that the configuration does not name, and the provider leaves it alone.

func productsOf(kind *catalog.Kind) (products []*catalog.Field) {
	for i := range kind.Fields {
		if kind.Fields[i].Role == catalog.Immediate {
			products = append(products, &kind.Fields[i])
		}
	}
	return products
}

// IsOn returns true for a product that is known to be enabled.
func IsOn(product catalog.Value) bool { return product.Bool || product.Block[catalog.Enabled].Bool }

// IsOff returns true for a product that is known to be disabled.
func IsOff(product catalog.Value) bool {
	return !IsOn(product) && !product.Unknown && !product.Block[catalog.Enabled].Unknown
}

// asBlock returns no block for an object that has only its name, unless the configuration has the block.
func asBlock(products catalog.Object, configured bool) []catalog.Object {
	if len(products) <= 1 && !configured {
		return nil
	}
	return []catalog.Object{products}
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
