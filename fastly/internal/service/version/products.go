package version

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

func productPath(serviceID string, product *catalog.Field, below ...string) string {
	return api.Path("enabled-products", "v1", product.Name, "services", serviceID) + api.Path(below...)
}

// ReadProduct reads whether a product is on, and its settings. One that is off keeps the settings of prior.
func ReadProduct(ctx context.Context, client *api.Client, serviceID string, product *catalog.Field, prior catalog.Value) (catalog.Value, error) {
	var reply struct{ Product, Configuration api.Record }
	err := client.Do(ctx, api.Request{Path: productPath(serviceID, product), Verify: func() error { return api.Expect(reply.Product != nil, "the product") }}, &reply)
	reason, _ := api.Refusal(err, http.StatusBadRequest)
	switch off := strings.Contains(reason, "no product on service"); {
	case off && product.Type == catalog.Block:
		return catalog.Value{Block: model.WithDefaults(product.Fields, prior.Block.With(catalog.Enabled, catalog.Value{}))}, nil
	case off || err == nil && product.Type == catalog.Bool:
		return catalog.Value{Bool: !off}, nil
	}
	var settings catalog.Object
	if err == nil {
		err = client.Do(ctx, api.Request{Path: productPath(serviceID, product, "configuration"), Verify: func() (err error) {
			settings, err = product.Fields.FromWire(reply.Configuration, func(*catalog.Field) bool { return true })
			return errors.Join(err, api.Expect(reply.Configuration != nil, "the configuration"))
		}}, &reply)
	}
	if err != nil {
		return catalog.Value{}, fmt.Errorf("reading the product %s: %w", product.Name, err)
	}
	return catalog.Value{Block: model.WithDefaults(product.Fields, settings.With(catalog.Enabled, catalog.Value{Bool: true}))}, nil
}

func writeProduct(ctx context.Context, client *api.Client, serviceID string, product *catalog.Field, before, after catalog.Value) error {
	request := api.Request{Method: http.MethodPut, Path: productPath(serviceID, product), Service: serviceID, Idempotent: true}
	if !model.IsOn(after) {
		return client.Delete(ctx, request)
	}
	if product.Type == catalog.Bool {
		return client.Do(ctx, request, nil)
	}
	settings := api.Record{}
	for field := range model.EachField(product.Fields) {
		if field.Name != catalog.Enabled {
			settings[field.WireName()] = field.Format(after.Block[field.Name])
		}
	}
	request.JSON = settings
	if !model.IsOn(before) {
		if err := client.Do(ctx, request, nil); err != nil {
			return err
		}
	}
	// No recording shows that the request that enables a product takes all of its settings, so they are sent again.
	request.Method, request.Path = http.MethodPatch, productPath(serviceID, product, "configuration")
	return client.Do(ctx, request, nil)
}

// SwitchProduct fails unless the product then reads as it should.
func SwitchProduct(ctx context.Context, client *api.Client, serviceID string, product *catalog.Field, before, after catalog.Value) error {
	err := writeProduct(ctx, client, serviceID, product, before, after)
	// Some accounts may not switch or even read a product, and their configurations still say false for it.
	reason, _ := api.Refusal(err, http.StatusBadRequest)
	notEntitled := !model.IsOn(after) && (strings.Contains(reason, "disable") || strings.Contains(reason, "entitle"))
	if err != nil && !notEntitled {
		return err
	}
	read, readErr := ReadProduct(ctx, client, serviceID, product, after)
	switch {
	case notEntitled && !model.IsOn(before) && api.IsRefusal(readErr, http.StatusBadRequest, http.StatusForbidden):
		return nil
	case readErr != nil || model.SameValue(product, read, after):
		return readErr
	}
	return cmp.Or(err, errors.New("it does not read back as it was written: apply again"))
}
