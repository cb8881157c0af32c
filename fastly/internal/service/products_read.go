package service

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/parallel"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// readProducts refreshes the products that state names. An import reads all products and keeps those that are on. So does
// each refresh after it, until an apply has shown which products the configuration names.
func (e Engine) readProducts(ctx context.Context, prior model.State, importing bool) (block []catalog.Object, imported []string, err error) {
	kind := prior.Kinds().Get(catalog.Products)
	before := prior.Blocks.One(kind.Name)
	products := slices.DeleteFunc(model.ProductsOf(kind), func(product *catalog.Field) bool {
		return e.ProductUsers.isOff(product.Name, prior.ID) || !importing && !before.Has(product.Name) && !prior.Private.IsImported(model.ProductKey(product))
	})
	isUnnamed := func(product *catalog.Field) bool {
		// The official provider stores false for every product that its configuration leaves out.
		return importing || prior.Private.IsImported(model.ProductKey(product)) || prior.Private.Catalog == "" && model.IsOff(before[product.Name])
	}
	values, err := parallel.Map(ctx, products, func(ctx context.Context, product *catalog.Field) (catalog.Value, error) {
		value, err := version.ReadProduct(ctx, e.Client, prior.ID, product, before[product.Name])
		// Fastly may refuse to say anything of a product that the account is not entitled to.
		if isUnnamed(product) && api.IsRefusal(err, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound) {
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
	current := catalog.Object{catalog.NameField: model.WithDefaults(kind.Fields, before)[catalog.NameField]}
	for i, product := range products {
		unnamed := isUnnamed(product)
		if unnamed && (!values[i].Unknown || !importing) {
			imported = append(imported, model.ProductKey(product))
		}
		if values[i].Unknown {
			values[i] = before[product.Name]
		}
		if !unnamed || model.IsOn(values[i]) {
			current[product.Name] = values[i]
		}
	}
	return model.AsBlock(current, before != nil && imported == nil), imported, nil
}

// ProductUsers has, by product, the IDs of the services on which it is enabled. Nothing is known of a product that it lacks.
type ProductUsers map[string][]string

// ListProductUsers takes one request for each product, which spares the import of many services one for each product and service.
func (e Engine) ListProductUsers(ctx context.Context) (ProductUsers, error) {
	products := model.ProductsOf(catalog.For(catalog.AnyType).Get(catalog.Products))
	lists, err := parallel.Map(ctx, products, func(ctx context.Context, product *catalog.Field) ([]string, error) {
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
