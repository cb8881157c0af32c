package emulator

import (
	"net/http"
	"net/netip"
	"time"
)

var aclEntryFields = schema{text("ip").required(), number("subnet"), booleanString("negated").withDefault("0"), commentField}

// aclContents holds the entries of an ACL. Entries have no version, so all versions of the ACL share them.
type aclContents struct {
	id, serviceID string
	entries       *pagedSet[*object]
	idByRange     map[string]string
}

func aclEntryRoutes(r *router) {
	handle := func(method, suffix string, h func(*aclContents, *call) (any, error)) {
		r.addRateLimited(method, servicePath+"/acl/{acl}"+suffix, func(c *call) (any, error) {
			a := c.service.acls[c.pathValues["acl"]]
			if a == nil {
				return nil, missingRecord("ACL", map[string]string{"id": c.pathValues["acl"], "service": c.service.id})
			}
			return h(a, c)
		})
	}
	handle(http.MethodGet, "/entries", (*aclContents).list)
	handle(http.MethodPatch, "/entries", (*aclContents).batch)
	handle(http.MethodPost, "/entry", aclEntryWrite("create"))
	handle(http.MethodGet, "/entry/{entry}", (*aclContents).get)
	handle(http.MethodPatch, "/entry/{entry}", aclEntryWrite("update"))
	handle(http.MethodDelete, "/entry/{entry}", aclEntryWrite("delete"))
}

func (a *aclContents) list(c *call) (any, error) {
	return a.entries.page(c, listOptions[*object]{defaultSize: 20, maxSize: 100, sortKey: objectSortKey, render: a.render})
}

func (a *aclContents) get(c *call) (any, error) {
	entry, err := a.find(c.pathValues["entry"])
	if err != nil {
		return nil, err
	}
	return a.render(entry), nil
}

// aclEntryWrite returns the handler that creates, updates or deletes a single entry. Its replies give
// negated as a number, although reads give a string.
func aclEntryWrite(op string) func(*aclContents, *call) (any, error) {
	return func(a *aclContents, c *call) (any, error) {
		entry, err := a.change(op, c.pathValues["entry"], c.params, c.now)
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
		return a.save(&object{id: newID(), timestamps: timestampsAt(now)}, sent, now)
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
	delete(a.idByRange, addressRange(entry.values))
	return entry, nil
}

func (a *aclContents) save(prior *object, sent params, now time.Time) (*object, error) {
	values, err := aclEntryFields.mergeAndValidate(prior.values, sent)
	if err != nil {
		return nil, err
	}
	if !isValidAddressRange(values) {
		return nil, badRequest("Invalid IP address or subnet '%s'", addressRange(values))
	}
	if holder, taken := a.idByRange[addressRange(values)]; taken && holder != prior.id {
		return nil, duplicate("acl_entry", addressRange(values))
	}
	entry := &object{id: prior.id, values: values, timestamps: timestamps{prior.created, now}}
	delete(a.idByRange, addressRange(prior.values))
	a.idByRange[addressRange(values)] = entry.id
	a.entries.put(entry.id, entry)
	return entry, nil
}

func isValidAddressRange(entry fieldValues) bool {
	ip, err := netip.ParseAddr(entry["ip"])
	if err != nil {
		return false
	}
	subnet := atoi(entry["subnet"])
	return subnet >= 0 && subnet <= ip.BitLen()
}

func addressRange(entry fieldValues) string {
	if subnet, set := entry["subnet"]; set {
		return entry["ip"] + "/" + subnet
	}
	return entry["ip"]
}

func (a *aclContents) find(id string) (*object, error) {
	entry := a.entries.get(id)
	if entry == nil {
		return nil, missingRecord("ACLEntry", map[string]string{"acl_id": a.id, "id": id, "service_id": a.serviceID})
	}
	return entry, nil
}

func (a *aclContents) render(entry *object) jsonObject {
	out := entry.addTimestamps(aclEntryFields.render(entry.values))
	out["id"], out["acl_id"], out["service_id"] = entry.id, a.id, a.serviceID
	return out
}
