package service

import (
	"maps"
	"net/http"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

const imageOptimizerProduct = "image_optimizer"

type product struct {
	id string
	// onlyFor is the one service type that can have the product. It is empty if both types can.
	onlyFor       string
	configuration rest.Schema
}

var products = []product{
	{id: "api_discovery"},
	{id: "bot_management", configuration: rest.Schema{rest.Text("contentguard").WithDefault("off").Required().OneOf("off", "on")}},
	{id: "brotli_compression", onlyFor: vclService},
	{id: "ddos_protection", configuration: rest.Schema{rest.Text("mode").WithDefault("log").Required().OneOf("off", "log", "block", "client_challenge")}},
	{id: "domain_inspector"},
	{id: "fanout", onlyFor: computeService},
	{id: imageOptimizerProduct, onlyFor: vclService},
	{id: "log_explorer_insights"},
	// No source says that Fastly checks workspace_id, so it need not name a workspace.
	{id: "ngwaf", configuration: rest.Schema{rest.Text("workspace_id").Required(), rest.NumberString("traffic_ramp").WithDefault("100").Between(0, 100)}},
	{id: "origin_inspector"},
	{id: "websockets"},
}

func productRoutes(r *router) {
	for _, p := range products {
		r.addUnlimited(http.MethodGet, "/enabled-products/v1/"+p.id+"/services", p.listServices)
		path := "/enabled-products/v1/" + p.id + "/services/{service}"
		p.addStatusRoutes(r, path)
		if p.configuration != nil {
			r.addUnlimited(http.MethodGet, path+"/configuration", p.whenEnabled(p.getConfiguration))
			r.addUnlimited(http.MethodPatch, path+"/configuration", p.whenEnabled(p.updateConfiguration))
		}
	}
}

// addStatusRoutes registers the routes that read whether the product is enabled, enable it and disable it.
func (p product) addStatusRoutes(r *router, path string) {
	r.addUnlimited(http.MethodGet, path, p.whenEnabled(func(c *call) (any, error) { return p.render(c), nil }))
	r.addUnlimited(http.MethodPut, path, p.enable)
	r.addUnlimited(http.MethodDelete, path, p.disable)
}

func productProblem(title, detail string) error {
	const status = http.StatusBadRequest
	return rest.NewError(status, rest.JSONType, rest.JSON{"type": "", "title": title, "status": status, "errors": nil, "detail": detail})
}

func (p product) whenEnabled(h handler) handler {
	return func(c *call) (any, error) {
		if c.service.products[p.id] == nil {
			return nil, productProblem("no product on service", "")
		}
		return h(c)
	}
}

func (p product) configure(c *call) error {
	values, err := p.configuration.MergeAndValidate(c.service.products[p.id], c.Params)
	if err != nil {
		return productProblem("invalid configuration", rest.DetailOf(err))
	}
	c.service.products[p.id] = values
	return nil
}

func (p product) enable(c *call) (any, error) {
	if p.onlyFor != "" && p.onlyFor != c.service.values["type"] {
		return nil, productProblem(p.id+" not available for "+c.service.values["type"]+" services", "")
	}
	if p.id == imageOptimizerProduct && !c.service.activeOrLatest().isShielded() && !c.service.latest().isShielded() {
		return nil, productProblem("image_optimizer needs a shield on every backend", "")
	}
	return p.render(c), p.configure(c)
}

func (p product) disable(c *call) (any, error) {
	delete(c.service.products, p.id)
	c.Status = http.StatusNoContent
	return nil, nil
}

func (p product) getConfiguration(c *call) (any, error) {
	out := p.render(c)
	out["configuration"] = p.configuration.Render(c.service.products[p.id])
	return out, nil
}

// updateConfiguration changes a product's configuration. Its reply contains only the members that were sent.
func (p product) updateConfiguration(c *call) (any, error) {
	if err := p.configure(c); err != nil {
		return nil, err
	}
	changed := p.configuration.Render(c.service.products[p.id])
	maps.DeleteFunc(changed, func(name string, _ any) bool { return !c.Params.Has(name) })
	out := p.render(c)
	out["configuration"] = changed
	return out, nil
}

func (p product) render(c *call) rest.JSON {
	return rest.JSON{
		"product": rest.JSON{"id": p.id, "object": "product"},
		"service": rest.JSON{"id": c.service.id, "object": "service"},
		"_links":  rest.JSON{"self": c.Request.Path},
	}
}

// listServices follows Fastly's API reference, because no recording has this reply.
func (p product) listServices(c *call) (any, error) {
	ids := []string{}
	for _, s := range c.data.undeletedServices.InCreationOrder() {
		if s.products[p.id] != nil {
			ids = append(ids, s.id)
		}
	}
	return rest.JSON{
		"product":  rest.JSON{"id": p.id, "object": "product"},
		"customer": rest.JSON{"id": c.Account.CustomerID, "object": "customer"},
		"services": ids,
		"_links":   rest.JSON{"self": c.Request.Path},
	}, nil
}
