package model

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// The product_enablement block is one object with a field for each product. A product that is absent from the object
// is one that the configuration does not name, and the provider leaves it alone.

// ProductsOf returns the fields of product_enablement that are products.
func ProductsOf(kind *catalog.Kind) []*catalog.Field {
	return Where(slices.Collect(EachField(kind.Fields)), func(field *catalog.Field) bool { return field.Role == catalog.Immediate })
}

// IsOn returns true for a product that is known to be enabled.
func IsOn(product catalog.Value) bool { return product.Bool || product.Block[catalog.Enabled].Bool }

// IsOff returns true for a product that is known to be disabled.
func IsOff(product catalog.Value) bool {
	return !IsOn(product) && !product.Unknown && !product.Block[catalog.Enabled].Unknown
}

// AsBlock returns no block for an object that has only its name, unless the configuration has the block.
func AsBlock(products catalog.Object, configured bool) []catalog.Object {
	if len(products) <= 1 && !configured {
		return nil
	}
	return []catalog.Object{products}
}
