package emulator

import (
	"fmt"
	"net/http"
	"net/netip"
	"strings"
)

var computeACLs = &storeKind{
	path: "/resources/acls", linkType: "acl", newError: storeProblem,
	render: func(s *store) jsonObject { return jsonObject{"id": s.id, "name": s.name} },
}

func computeACLRoutes(r *router) {
	k := computeACLs
	handle := func(method, suffix string, h storeHandler) {
		r.addUnlimited(method, k.path+"/{store}"+suffix, k.withStore(h))
	}
	r.addUnlimited(http.MethodPost, k.path, k.create)
	r.addUnlimited(http.MethodGet, k.path, func(c *call) (any, error) {
		acls := shuffled(c.account, k.storesNamed(c.account, ""))
		return jsonObject{"data": mapSlice(acls, k.render), "meta": jsonObject{"total": len(acls)}}, nil
	})
	handle(http.MethodGet, "", (*store).get)
	handle(http.MethodDelete, "", (*store).delete)
	handle(http.MethodGet, "/entry/{ip}", (*store).lookUpAddress)
	handle(http.MethodGet, "/entries", func(s *store, c *call) (any, error) {
		keys, meta, err := cursorPage(c, s.keys(), identity, 100, 100)
		return jsonObject{"entries": mapSlice(keys, s.renderPrefix), "meta": meta}, err
	})
	handle(http.MethodPatch, "/entries", func(s *store, c *call) (any, error) {
		if _, err := c.params.runBatch("entries", s.changePrefix); err != nil {
			return nil, storeProblem(http.StatusBadRequest, detailOf(err))
		}
		c.status = http.StatusAccepted
		return nil, nil
	})
}

// prefixKey returns the key under which a prefix is stored. Sorting these keys as text puts the prefixes in
// the order of their addresses.
func prefixKey(prefix netip.Prefix) string {
	return fmt.Sprintf("%03d %x %03d", prefix.Addr().BitLen(), prefix.Addr().AsSlice(), prefix.Bits())
}

func (s *store) changePrefix(op string, sent params) error {
	prefix, err := netip.ParsePrefix(sent["prefix"].text)
	if err != nil {
		return badRequest("Invalid prefix '%s'", sent["prefix"].text)
	}
	prefix = prefix.Masked()
	key, action := prefixKey(prefix), strings.ToUpper(sent["action"].text)
	switch exists := s.items.get(key) != nil; {
	case op == "delete" && exists:
		s.items.remove(key)
	case op == "update", op == "create" && !exists:
		// An update needs no existing prefix, because a recording updates a prefix that was not there.
		if action != "ALLOW" && action != "BLOCK" {
			return badRequest("Invalid action '%s'", action)
		}
		s.items.put(key, &object{values: fieldValues{"prefix": prefix.String(), "action": action}})
	default:
		return badRequest("Cannot %s prefix '%s'", op, prefix)
	}
	return nil
}

func (s *store) lookUpAddress(c *call) (any, error) {
	address, err := netip.ParseAddr(c.pathValues["ip"])
	if err != nil {
		return nil, storeProblem(http.StatusBadRequest, "Invalid IP address")
	}
	for bits := address.BitLen(); bits >= 0; bits-- {
		if key := prefixKey(netip.PrefixFrom(address, bits).Masked()); s.items.get(key) != nil {
			return s.renderPrefix(key), nil
		}
	}
	c.status = http.StatusNoContent
	return nil, nil
}

func (s *store) renderPrefix(key string) jsonObject {
	return texts("prefix", "action").render(s.items.get(key).values)
}
