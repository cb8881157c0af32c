package service

import (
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

func productPath(serviceID string, product *catalog.Field, below ...string) string {
	return api.Path("enabled-products", "v1", product.Name, "services", serviceID) + api.Path(below...)
}

// readProducts refreshes the products that state names. An import reads them all and keeps those that are on, and
// so does each refresh until an apply has shown which of them the configuration names.
func (a Account) readProducts(ctx context.Context, prior State, importing bool) (block []catalog.Object, adopted []string, err error) {
	kind := prior.kinds().Get(catalog.Products)
	before := prior.Blocks.One(kind.Name)
	products := slices.DeleteFunc(productsOf(kind), func(product *catalog.Field) bool {
		return !importing && !before.Has(product.Name) && !prior.Memo.adopted(adoptedProduct(product))
	})
	values, err := inParallel(ctx, products, func(ctx context.Context, product *catalog.Field) (catalog.Value, error) {
		value, err := a.readProduct(ctx, prior.ID, product, before[product.Name])
		if importing && refused(err, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound) {
			a.Warn("A product could not be read", fmt.Sprintf("%v\n\nIt is left alone until the configuration names it.", err))
			return catalog.Unknown, nil
		}
		return value, err
	})
	if err != nil {
		return nil, nil, err
	}
	current := catalog.Object{catalog.NameField: withDefaults(kind.Fields, before)[catalog.NameField]}
	for i, product := range products {
		// The official provider stores false for every product that its configuration leaves out.
		unnamed := importing || prior.Memo.adopted(adoptedProduct(product)) || prior.Memo.Catalog == "" && isOff(before[product.Name])
		if unnamed && !values[i].Unknown {
			adopted = append(adopted, adoptedProduct(product))
		}
		if !unnamed || isOn(values[i]) {
			current[product.Name] = values[i]
		}
	}
	return asBlock(current, before != nil && adopted == nil), adopted, nil
}

func (a Account) readProduct(ctx context.Context, serviceID string, product *catalog.Field, prior catalog.Value) (catalog.Value, error) {
	var reply struct{ Product, Configuration api.Record }
	err := a.Client.Do(ctx, api.Request{Path: productPath(serviceID, product), Verify: func() error { return api.Expect(reply.Product != nil, "the product") }}, &reply)
	reason, _ := api.Refusal(err, http.StatusBadRequest)
	switch off := strings.Contains(reason, "no product on service"); {
	case off && product.Type == catalog.Block:
		return catalog.Value{Block: withDefaults(product.Fields, prior.Block.With(catalog.Enabled, catalog.Value{}))}, nil
	case off || err == nil && product.Type == catalog.Bool:
		return catalog.Value{Bool: !off}, nil
	}
	var settings catalog.Object
	if err == nil {
		err = a.Client.Do(ctx, api.Request{Path: productPath(serviceID, product, "configuration"), Verify: func() (err error) {
			settings, err = product.Fields.FromWire(reply.Configuration, func(*catalog.Field) bool { return true })
			return errors.Join(err, api.Expect(reply.Configuration != nil, "the configuration"))
		}}, &reply)
	}
	if err != nil {
		return catalog.Value{}, fmt.Errorf("reading the product %s: %w", product.Name, err)
	}
	return catalog.Value{Block: withDefaults(product.Fields, settings.With(catalog.Enabled, catalog.Value{Bool: true}))}, nil
}

// switchProducts makes the changes that leave a product on, or those that leave one off, and records each in result.
func (a Account) switchProducts(ctx context.Context, result *State, changes []Change, on bool) error {
	for _, change := range changes {
		if change.Kind.Name != catalog.Products || isOn(change.After[change.Fields[0].Name]) != on {
			continue
		}
		product := change.Fields[0]
		if err := a.switchProduct(ctx, result.ID, product, change.Before[product.Name], change.After[product.Name]); err != nil {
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

func (a Account) switchProduct(ctx context.Context, serviceID string, product *catalog.Field, before, after catalog.Value) error {
	request := api.Request{Method: http.MethodPut, Path: productPath(serviceID, product), Service: serviceID, Idempotent: true}
	if !isOn(after) {
		err := a.Client.Delete(ctx, request)
		// Accounts that may not switch a product themselves still write false for it.
		if reason, _ := api.Refusal(err, http.StatusBadRequest); strings.Contains(reason, "disable") || strings.Contains(reason, "entitle") {
			a.Warn("Fastly did not switch off "+product.Name, err.Error())
			return nil
		}
		return err
	}
	if product.Type == catalog.Bool {
		return a.Client.Do(ctx, request, nil)
	}
	settings := api.Record{}
	for i := range product.Fields {
		if field := &product.Fields[i]; field.Name != catalog.Enabled {
			settings[field.WireName()] = field.Format(after.Block[field.Name])
		}
	}
	request.JSON = settings
	if !isOn(before) {
		if err := a.Client.Do(ctx, request, nil); err != nil {
			return err
		}
	}
	// No recording shows that switching a product on takes all of its settings.
	request.Method, request.Path = http.MethodPatch, productPath(serviceID, product, "configuration")
	return a.Client.Do(ctx, request, nil)
}
