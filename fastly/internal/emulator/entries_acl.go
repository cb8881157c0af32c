package emulator

import (
	"net/http"
	"net/netip"
	"time"
)

var aclEntryFields = schema{text("ip").required(), number("subnet"), flag("negated").or("0"), commentField}

// aclContents is the entries that all versions of an ACL share.
type aclContents struct {
	id, serviceID string
	entries       *pagedSet[*object]
	idByRange     map[string]string
}

func aclEntryRoutes(r *router) {
	handle := func(method, suffix string, h func(*aclContents, *call) (any, error)) {
		r.classic(method, servicePath+"/acl/{acl}"+suffix, func(c *call) (any, error) {
			a := c.service.acls[c.path["acl"]]
			if a == nil {
				return nil, missingRecord("ACL", map[string]string{"id": c.path["acl"], "service": c.service.id})
			}
			return h(a, c)
		})
	}
	handle(http.MethodGet, "/entries", (*aclContents).list)
	handle(http.MethodPatch, "/entries", (*aclContents).batch)
	handle(http.MethodPost, "/entry", changeEntry("create"))
	handle(http.MethodGet, "/entry/{entry}", (*aclContents).get)
	handle(http.MethodPatch, "/entry/{entry}", changeEntry("update"))
	handle(http.MethodDelete, "/entry/{entry}", changeEntry("delete"))
}

func (a *aclContents) list(c *call) (any, error) {
	return a.entries.page(c, listing[*object]{defaultSize: 20, maxSize: 100, sortKey: columnOf, render: a.render})
}

func (a *aclContents) get(c *call) (any, error) {
	entry, err := a.find(c.path["entry"])
	if err != nil {
		return nil, err
	}
	return a.render(entry), nil
}

// changeEntry serves single writes, whose replies give negated as a number.
func changeEntry(op string) func(*aclContents, *call) (any, error) {
	return func(a *aclContents, c *call) (any, error) {
		entry, err := a.change(op, c.path["entry"], c.params, c.now)
		if err != nil || op == "delete" {
			return statusOK(), err
		}
		out := a.render(entry)
		out["negated"] = atoi(entry.values["negated"])
		return out, nil
	}
}

func (a *aclContents) batch(c *call) (any, error) {
	return c.params.runBatch("entries", func(op string, sent params) error {
		_, err := a.change(op, sent["id"].text, sent, c.now)
		return err
	})
}

func (a *aclContents) change(op, id string, sent params, now time.Time) (*object, error) {
	if op == "create" {
		return a.save(&object{id: newID(), stamps: stampsAt(now)}, sent, now)
	}
	if op != "update" && op != "delete" {
		return nil, badRequest("Invalid op '%s'", op)
	}
	entry, err := a.find(id)
	if err != nil {
		return nil, err
	}
	if op == "update" {
		return a.save(entry, sent, now)
	}
	a.entries.remove(id)
	delete(a.idByRange, rangeOf(entry.values))
	return entry, nil
}

func (a *aclContents) save(prior *object, sent params, now time.Time) (*object, error) {
	values, err := aclEntryFields.apply(prior.values, sent)
	if err != nil {
		return nil, err
	}
	if !isValidAddressRange(values) {
		return nil, badRequest("Invalid IP address or subnet '%s'", rangeOf(values))
	}
	if holder, taken := a.idByRange[rangeOf(values)]; taken && holder != prior.id {
		return nil, duplicate("acl_entry", rangeOf(values))
	}
	entry := &object{id: prior.id, values: values, stamps: stamps{prior.created, now}}
	delete(a.idByRange, rangeOf(prior.values))
	a.idByRange[rangeOf(values)] = entry.id
	a.entries.put(entry.id, entry)
	return entry, nil
}

func isValidAddressRange(entry record) bool {
	ip, err := netip.ParseAddr(entry["ip"])
	if err != nil {
		return false
	}
	subnet := atoi(entry["subnet"])
	return subnet >= 0 && subnet <= ip.BitLen()
}

func rangeOf(entry record) string {
	if subnet, set := entry["subnet"]; set {
		return entry["ip"] + "/" + subnet
	}
	return entry["ip"]
}

func (a *aclContents) find(id string) (*object, error) {
	entry, found := a.entries.get(id)
	if !found {
		return nil, missingRecord("ACLEntry", map[string]string{"acl_id": a.id, "id": id, "service_id": a.serviceID})
	}
	return entry, nil
}

func (a *aclContents) render(entry *object) wire {
	out := entry.addTo(aclEntryFields.render(entry.values))
	out["id"], out["acl_id"], out["service_id"] = entry.id, a.id, a.serviceID
	return out
}
