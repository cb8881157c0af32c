package emulator

import "net/http"

var configStores = &storeKind{
	path: "/resources/stores/config", linkType: "config",
	newError: func(status int, reason string) error { return messageError(status, reason, "") },
	render:   func(s *store) jsonObject { return s.addTimestampsAndDeletedAt(jsonObject{"id": s.id, "name": s.name}) },
}

func configStoreRoutes(r *router) {
	k := configStores
	handle := func(method, suffix string, h storeHandler) {
		r.addRateLimited(method, k.path+"/{store}"+suffix, k.withStore(h))
	}
	r.addRateLimited(http.MethodPost, k.path, k.create)
	r.addRateLimited(http.MethodGet, k.path, func(c *call) (any, error) {
		return mapSlice(shuffled(c.account, k.storesNamed(c.account, c.query.Get("name"))), k.render), nil
	})
	handle(http.MethodGet, "", (*store).get)
	handle(http.MethodPut, "", (*store).rename)
	handle(http.MethodDelete, "", func(s *store, c *call) (any, error) {
		_, err := s.delete(c)
		return statusOK(), err
	})
	handle(http.MethodGet, "/info", func(s *store, _ *call) (any, error) { return jsonObject{"item_count": len(s.items.members)}, nil })
	handle(http.MethodGet, "/services", func(s *store, c *call) (any, error) {
		return mapSlice(s.linkingServices(c.account), func(user *service) jsonObject { return user.render(c) }), nil
	})
	handle(http.MethodGet, "/items", func(s *store, _ *call) (any, error) { return mapSlice(s.keys(), s.renderConfigItem), nil })
	handle(http.MethodPatch, "/items", func(s *store, c *call) (any, error) {
		return c.params.runBatch("items", func(op string, sent params) error { return s.changeConfigItem(c, op, sent) })
	})
	handle(http.MethodPost, "/item", configItemWrite("create"))
	handle(http.MethodPut, "/item/{key}", configItemWrite("upsert"))
	handle(http.MethodPatch, "/item/{key}", configItemWrite("update"))
	handle(http.MethodDelete, "/item/{key}", configItemWrite("delete"))
	handle(http.MethodGet, "/item/{key}", func(s *store, c *call) (any, error) {
		if s.items.get(c.pathValues["key"]) == nil {
			return nil, missingConfigItem(c.pathValues["key"])
		}
		return s.renderConfigItem(c.pathValues["key"]), nil
	})
}

func configItemWrite(op string) storeHandler {
	return func(s *store, c *call) (any, error) {
		sent := params{"item_key": c.params["item_key"], "item_value": c.params["item_value"]}
		if key, inPath := c.pathValues["key"]; inPath {
			sent["item_key"] = param{text: key}
		}
		if err := s.changeConfigItem(c, op, sent); err != nil || op == "delete" {
			return statusOK(), err
		}
		return s.renderConfigItem(sent["item_key"].text), nil
	}
}

func (s *store) changeConfigItem(c *call, op string, sent params) error {
	_, err := changeItem(s.items, op, sent, c.now, "config_store_item", missingConfigItem)
	return err
}

func missingConfigItem(key string) error { return notFound("Cannot find item '%s'", key) }

func (s *store) renderConfigItem(key string) jsonObject {
	item := s.items.get(key)
	out := item.addTimestampsAndDeletedAt(itemFields.render(item.values))
	out["store_id"] = s.id
	return out
}
