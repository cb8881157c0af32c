package service

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

func productPath(serviceID string, product *catalog.Field, below ...string) string {
	return api.Path("enabled-products", "v1", product.Name, "services", serviceID) + api.Path(below...)
}

// readProducts refreshes the products that state names. An import reads all products and keeps those that are on. So does
// each refresh after it, until an apply has shown which products the configuration names.
func (e Engine) readProducts(ctx context.Context, prior State, importing bool) (block []catalog.Object, imported []string, err error) {
	kind := prior.kinds().Get(catalog.Products)
	before := prior.Blocks.One(kind.Name)
	products := slices.DeleteFunc(productsOf(kind), func(product *catalog.Field) bool {
		return e.ProductUsers.isOff(product.Name, prior.ID) || !importing && !before.Has(product.Name) && !prior.Private.isImported(productKey(product))
	})
	isUnnamed := func(product *catalog.Field) bool {
		// The official provider stores false for every product that its configuration leaves out.
		return importing || prior.Private.isImported(productKey(product)) || prior.Private.Catalog == "" && IsOff(before[product.Name])
	}
	values, err := inParallel(ctx, products, func(ctx context.Context, product *catalog.Field) (catalog.Value, error) {
		value, err := e.readProduct(ctx, prior.ID, product, before[product.Name])
		// Fastly may refuse to say anything of a product that the account is not entitled to.
		if isUnnamed(product) && refused(err, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound) {
			if importing {
				e.Warn("A product could not be read", fmt.Sprintf("%v\n\nIt is left alone until the configuration names it.", err))
			}
			return catalog.Unknown, nil
		}
		return value, err
	})
	if err != nil {
		return nil, nil, err
	}
	current := catalog.Object{catalog.NameField: withDefaults(kind.Fields, before)[catalog.NameField]}
	for i, product := range products {
		unnamed := isUnnamed(product)
		if unnamed && (!values[i].Unknown || !importing) {
			imported = append(imported, productKey(product))
		}
		if values[i].Unknown {
			values[i] = before[product.Name]
		}
		if !unnamed || IsOn(values[i]) {
			current[product.Name] = values[i]
		}
	}
	return asBlock(current, before != nil && imported == nil), imported, nil
}

func (e Engine) readProduct(ctx context.Context, serviceID string, product *catalog.Field, prior catalog.Value) (catalog.Value, error) {
	var reply struct{ Product, Configuration api.Record }
	err := e.Client.Do(ctx, api.Request{Path: productPath(serviceID, product), Verify: func() error { return api.Expect(reply.Product != nil, "the product") }}, &reply)
	reason, _ := api.Refusal(err, http.StatusBadRequest)
	switch off := strings.Contains(reason, "no product on service"); {
	case off && product.Type == catalog.Block:
		return catalog.Value{Block: withDefaults(product.Fields, prior.Block.With(catalog.Enabled, catalog.Value{}))}, nil
	case off || err == nil && product.Type == catalog.Bool:
		return catalog.Value{Bool: !off}, nil
	}
	var settings catalog.Object
	if err == nil {
		err = e.Client.Do(ctx, api.Request{Path: productPath(serviceID, product, "configuration"), Verify: func() (err error) {
			settings, err = product.Fields.FromWire(reply.Configuration, func(*catalog.Field) bool { return true })
			return errors.Join(err, api.Expect(reply.Configuration != nil, "the configuration"))
		}}, &reply)
	}
	if err != nil {
		return catalog.Value{}, fmt.Errorf("reading the product %s: %w", product.Name, err)
	}
	return catalog.Value{Block: withDefaults(product.Fields, settings.With(catalog.Enabled, catalog.Value{Bool: true}))}, nil
}

// ProductUsers has, by product, the IDs of the services on which it is enabled. Nothing is known of a product that it lacks.
type ProductUsers map[string][]string

// ListProductUsers takes one request for each product, which spares the import of many services one for each product and service.
func (e Engine) ListProductUsers(ctx context.Context) (ProductUsers, error) {
	products := productsOf(catalog.For(catalog.AnyType).Get(catalog.Products))
	lists, err := inParallel(ctx, products, func(ctx context.Context, product *catalog.Field) ([]string, error) {
		var reply struct{ Services []string }
		// Fastly may refuse the list, for example to a token that is limited to some services. Each service is then asked.
		if e.Client.Get(ctx, api.Path("enabled-products", "v1", product.Name, "services"), &reply) != nil {
			return nil, ctx.Err()
		}
		return reply.Services, nil
	})
	users := ProductUsers{}
	for i, product := range products {
		if lists[i] != nil {
			users[product.Name] = lists[i]
		}
	}
	return users, err
}

func (users ProductUsers) isOff(product, serviceID string) bool {
	ids, listed := users[product]
	return listed && !slices.Contains(ids, serviceID)
}
