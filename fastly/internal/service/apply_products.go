package service

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// switchProducts makes the changes that leave a product on, or those that leave a product off, and records each in result.
func (e Engine) switchProducts(ctx context.Context, result *State, changes []Change, on bool) error {
	for _, change := range changes {
		if change.Kind.Name != catalog.Products || IsOn(change.After[change.Fields[0].Name]) != on {
			continue
		}
		product := change.Fields[0]
		if err := e.switchProduct(ctx, result.ID, product, change.Before[product.Name], change.After[product.Name]); err != nil {
			return fmt.Errorf("%s %s: %w", catalog.Products, product.Name, err)
		}
		current := catalog.Object{catalog.NameField: change.Kind.Defaults()[catalog.NameField]}
		maps.Copy(current, result.Blocks.One(catalog.Products))
		if current[product.Name] = change.After[product.Name]; !change.After.Has(product.Name) {
			delete(current, product.Name)
		}
		result.Blocks[catalog.Products] = []catalog.Object{current}
	}
	return nil
}

func (e Engine) switchProduct(ctx context.Context, serviceID string, product *catalog.Field, before, after catalog.Value) error {
	request := api.Request{Method: http.MethodPut, Path: productPath(serviceID, product), Service: serviceID, Idempotent: true}
	if !IsOn(after) {
		err := e.Client.Delete(ctx, request)
		// Some accounts may not switch a product themselves, and their configurations still say false for it.
		if reason, _ := api.Refusal(err, http.StatusBadRequest); strings.Contains(reason, "disable") || strings.Contains(reason, "entitle") {
			e.Warn("Fastly did not switch off "+product.Name, err.Error())
			return nil
		}
		return err
	}
	if product.Type == catalog.Bool {
		return e.Client.Do(ctx, request, nil)
	}
	settings := api.Record{}
	for i := range product.Fields {
		if field := &product.Fields[i]; field.Name != catalog.Enabled {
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
