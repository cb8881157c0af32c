package emulator

import (
	"maps"
	"net/http"
)

const imageOptimizerProduct = "image_optimizer"

type product struct {
	id string
	// onlyFor is the one service type that can have the product. It is empty if both types can.
	onlyFor       string
	configuration schema
}

var products = []product{
	{id: "api_discovery"},
	{id: "bot_management", configuration: schema{text("contentguard").withDefault("off").required().oneOf("off", "on")}},
	{id: "brotli_compression", onlyFor: vclService},
	{id: "ddos_protection", configuration: schema{text("mode").withDefault("log").required().oneOf("off", "log", "block", "client_challenge")}},
	{id: "domain_inspector"},
	{id: "fanout", onlyFor: computeService},
	{id: imageOptimizerProduct, onlyFor: vclService},
	{id: "log_explorer_insights"},
	// No source says that Fastly checks workspace_id, so it need not name a workspace.
	{id: "ngwaf", configuration: schema{text("workspace_id").required(), numberString("traffic_ramp").withDefault("100").between(0, 100)}},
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
	return &apiError{status, jsonType, jsonObject{"type": "", "title": title, "status": status, "errors": nil, "detail": detail}}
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
	values, err := p.configuration.mergeAndValidate(c.service.products[p.id], c.params)
	if err != nil {
		return productProblem("invalid configuration", detailOf(err))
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
	c.status = http.StatusNoContent
	return nil, nil
}

func (p product) getConfiguration(c *call) (any, error) {
	out := p.render(c)
	out["configuration"] = p.configuration.render(c.service.products[p.id])
	return out, nil
}

// updateConfiguration changes a product's configuration. Its reply contains only the members that were sent.
func (p product) updateConfiguration(c *call) (any, error) {
	if err := p.configure(c); err != nil {
		return nil, err
	}
	changed := p.configuration.render(c.service.products[p.id])
	maps.DeleteFunc(changed, func(name string, _ any) bool { return !c.params.has(name) })
	out := p.render(c)
	out["configuration"] = changed
	return out, nil
}

func (p product) render(c *call) jsonObject {
	return jsonObject{
		"product": jsonObject{"id": p.id, "object": "product"},
		"service": jsonObject{"id": c.service.id, "object": "service"},
		"_links":  jsonObject{"self": c.request.Path},
	}
}

// listServices follows Fastly's API reference, because no recording has this reply.
func (p product) listServices(c *call) (any, error) {
	ids := []string{}
	for _, s := range c.account.undeletedServices.inCreationOrder() {
		if s.products[p.id] != nil {
			ids = append(ids, s.id)
		}
	}
	return jsonObject{
		"product":  jsonObject{"id": p.id, "object": "product"},
		"customer": jsonObject{"id": c.account.customerID, "object": "customer"},
		"services": ids,
		"_links":   jsonObject{"self": c.request.Path},
	}, nil
}
