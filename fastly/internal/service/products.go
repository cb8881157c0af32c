package service

import (
	"terraform-provider-fastly/fastly/internal/catalog"
)

// In the one object of the products kind, a product that is absent has not been named, and is left alone.

func productsOf(kind *catalog.Kind) (products []*catalog.Field) {
	for i := range kind.Fields {
		if kind.Fields[i].Role == catalog.Immediate {
			products = append(products, &kind.Fields[i])
		}
	}
	return products
}

func isOn(product catalog.Value) bool { return product.Bool || product.Block[catalog.Enabled].Bool }

func isOff(product catalog.Value) bool {
	return !isOn(product) && !product.Unknown && !product.Block[catalog.Enabled].Unknown
}

// asBlock returns no block where no product is named, unless the configuration has one.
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
	imported, allKnown := false, catalog.Value{Block: configured}.Known()
	for _, product := range productsOf(kind) {
		adopted := prior.Memo.adopted(adoptedProduct(product))
		imported = imported || adopted
		switch named := configured.Has(product.Name); {
		case adopted && !allKnown:
			// Whether the block will be in the plan at all hangs on what is unknown.
			return []catalog.Object{catalog.UnknownObject()}
		case adopted && !before.Has(product.Name) && isOff(full[product.Name]):
			// Import saw it off, and stores only what is on.
		case named:
			planned[product.Name] = full[product.Name]
		case adopted && before.Has(product.Name):
			planned[product.Name] = before[product.Name]
		}
	}
	if imported && before != nil && !configured.Has(catalog.NameField) {
		planned[catalog.NameField] = before[catalog.NameField]
	}
	return asBlock(planned, configured != nil && (!imported || before != nil))
}

// productChanges has one change for each product that is to be switched or set.
func productChanges(prior, planned State) (changes []Change) {
	kind := planned.kinds().Get(catalog.Products)
	before, after := prior.Blocks.One(kind.Name), planned.Blocks.One(kind.Name)
	if after.IsUnknown() {
		return []Change{{Kind: kind, Action: Undecided, After: after}}
	}
	for _, product := range productsOf(kind) {
		old, wanted := before[product.Name], after[product.Name]
		// A product that is named for the first time may be on, except on a new service.
		mayBeOn := isOn(old) || after.Has(product.Name) && !before.Has(product.Name) && prior.ID != ""
		if isOff(wanted) && mayBeOn || !isOff(wanted) && !product.Equal(old, wanted) {
			changes = append(changes, Change{Kind: kind, Action: Update, Before: before, After: after, Fields: []*catalog.Field{product}})
		}
	}
	return changes
}
