package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// enablesProduct returns true for a change that switches a product on, and false for one that changes its settings or switches it off.
func enablesProduct(change model.Change) bool {
	name := model.ProductOf(change).Name
	return model.IsOn(change.After[name]) && !model.IsOn(change.Before[name])
}

func enablesImageOptimizer(change model.Change) bool {
	return enablesProduct(change) && model.ProductOf(change).Name == "image_optimizer"
}

// switchProducts makes the pending changes to products that it selects, and records each in the result.
func (u *update) switchProducts(ctx context.Context, selected func(model.Change) bool) error {
	for {
		i := slices.IndexFunc(u.pendingProducts, selected)
		if i < 0 {
			return nil
		}
		change := u.pendingProducts[i]
		product := model.ProductOf(change)
		if err := version.SwitchProduct(ctx, u.Client, u.result.ID, product, change.Before[product.Name], change.After[product.Name]); err != nil {
			return fmt.Errorf("%s %s: %w", catalog.Products, product.Name, err)
		}
		u.pendingProducts = slices.Delete(u.pendingProducts, i, i+1)
		if enablesProduct(change) {
			u.enabledProducts = append(u.enabledProducts, product.Name)
		}
		current := catalog.Object{catalog.NameField: change.Kind.Defaults()[catalog.NameField]}
		maps.Copy(current, u.result.Blocks.One(catalog.Products))
		current[product.Name] = change.After[product.Name]
		if !change.After.Has(product.Name) {
			delete(current, product.Name)
		}
		u.result.Blocks[catalog.Products] = []catalog.Object{current}
	}
}

// enabledProductsNote tells the user what a release that failed has nevertheless changed in production.
func (u *update) enabledProductsNote() (note error) {
	for _, name := range u.enabledProducts {
		note = errors.Join(note, fmt.Errorf("before it failed, this apply enabled %s, which stays enabled", name))
	}
	return note
}
