package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// enablesProduct returns true for a change that switches a product on, and false for one that changes its settings or switches it off.
func enablesProduct(change Change) bool {
	name := productOf(change).Name
	return IsOn(change.After[name]) && !IsOn(change.Before[name])
}

func enablesImageOptimizer(change Change) bool {
	return enablesProduct(change) && productOf(change).Name == "image_optimizer"
}

// switchProducts makes the pending changes to products that it selects, and records each in the result.
func (u *update) switchProducts(ctx context.Context, selected func(Change) bool) error {
	for {
		i := slices.IndexFunc(u.pendingProducts, selected)
		if i < 0 {
			return nil
		}
		change := u.pendingProducts[i]
		product := productOf(change)
		if err := u.switchProduct(ctx, u.result.ID, product, change.Before[product.Name], change.After[product.Name]); err != nil {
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

// switchProduct fails unless the product then reads as it should.
func (e Engine) switchProduct(ctx context.Context, serviceID string, product *catalog.Field, before, after catalog.Value) error {
	err := e.writeProduct(ctx, serviceID, product, before, after)
	// Some accounts may not switch or even read a product, and their configurations still say false for it.
	reason, _ := api.Refusal(err, http.StatusBadRequest)
	notEntitled := !IsOn(after) && (strings.Contains(reason, "disable") || strings.Contains(reason, "entitle"))
	if err != nil && !notEntitled {
		return err
	}
	read, readErr := e.readProduct(ctx, serviceID, product, after)
	switch {
	case notEntitled && !IsOn(before) && refused(readErr, http.StatusBadRequest, http.StatusForbidden):
		return nil
	case readErr != nil || sameValue(product, read, after):
		return readErr
	}
	return cmp.Or(err, errors.New("it does not read back as it was written: apply again"))
}

func (e Engine) writeProduct(ctx context.Context, serviceID string, product *catalog.Field, before, after catalog.Value) error {
	request := api.Request{Method: http.MethodPut, Path: productPath(serviceID, product), Service: serviceID, Idempotent: true}
	if !IsOn(after) {
		return e.Client.Delete(ctx, request)
	}
	if product.Type == catalog.Bool {
		return e.Client.Do(ctx, request, nil)
	}
	settings := api.Record{}
	for field := range eachField(product.Fields) {
		if field.Name != catalog.Enabled {
			settings[field.WireName()] = field.Format(after.Block[field.Name])
		}
	}
	request.JSON = settings
	if !IsOn(before) {
		if err := e.Client.Do(ctx, request, nil); err != nil {
			return err
		}
	}
	// No recording shows that the request that enables a product takes all of its settings, so they are sent again.
	request.Method, request.Path = http.MethodPatch, productPath(serviceID, product, "configuration")
	return e.Client.Do(ctx, request, nil)
}
