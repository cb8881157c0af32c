package service

import (
	"net/http"
	"net/netip"
	"time"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

var aclEntryFields = rest.Schema{rest.Text("ip").Required(), rest.Number("subnet"), rest.BooleanString("negated").WithDefault("0"), commentField}

// aclContents holds the entries of an ACL. Entries have no version, so all versions of the ACL share them.
type aclContents struct {
	id, serviceID string
	entries       *rest.PagedSet[*rest.Object]
	idByRange     map[string]string
}

func aclEntryRoutes(r *router) {
	handle := func(method, suffix string, h func(*aclContents, *call) (any, error)) {
		r.addRateLimited(method, Path+"/acl/{acl}"+suffix, func(c *call) (any, error) {
			a := c.service.acls[c.PathValues["acl"]]
			if a == nil {
				return nil, rest.MissingRecord("ACL", map[string]string{"id": c.PathValues["acl"], "service": c.service.id})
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
	return a.entries.Page(c.Call, rest.ListOptions[*rest.Object]{DefaultSize: 20, MaxSize: 100, SortKey: rest.ObjectSortKey, Render: a.render})
}

func (a *aclContents) get(c *call) (any, error) {
	entry, err := a.find(c.PathValues["entry"])
	if err != nil {
		return nil, err
	}
	return a.render(entry), nil
}

// aclEntryWrite returns the handler that creates, updates or deletes a single entry. Its replies give
// negated as a number, although reads give a string.
func aclEntryWrite(op string) func(*aclContents, *call) (any, error) {
	return func(a *aclContents, c *call) (any, error) {
		entry, err := a.change(op, c.PathValues["entry"], c.Params, c.Now)
		if err != nil || op == "delete" {
			return rest.StatusOK(), err
		}
		out := a.render(entry)
		out["negated"] = rest.Atoi(entry.Values["negated"])
		return out, nil
	}
}

func (a *aclContents) batch(c *call) (any, error) {
	return c.Params.RunBatch("entries", func(op string, sent rest.Params) error {
		_, err := a.change(op, sent["id"].Text, sent, c.Now)
		return err
	})
}

func (a *aclContents) change(op, id string, sent rest.Params, now time.Time) (*rest.Object, error) {
	if op == "create" {
		return a.save(&rest.Object{ID: rest.NewID(), Timestamps: rest.TimestampsAt(now)}, sent, now)
	}
	if op != "update" && op != "delete" {
		return nil, rest.BadRequest("Invalid op '%s'", op)
	}
	entry, err := a.find(id)
	if err != nil {
		return nil, err
	}
	if op == "update" {
		return a.save(entry, sent, now)
	}
	a.entries.Remove(id)
	delete(a.idByRange, addressRange(entry.Values))
	return entry, nil
}

func (a *aclContents) save(prior *rest.Object, sent rest.Params, now time.Time) (*rest.Object, error) {
	values, err := aclEntryFields.MergeAndValidate(prior.Values, sent)
	if err != nil {
		return nil, err
	}
	if !isValidAddressRange(values) {
		return nil, rest.BadRequest("Invalid IP address or subnet '%s'", addressRange(values))
	}
	if holder, taken := a.idByRange[addressRange(values)]; taken && holder != prior.ID {
		return nil, rest.Duplicate("acl_entry", addressRange(values))
	}
	entry := &rest.Object{ID: prior.ID, Values: values, Timestamps: rest.Timestamps{Created: prior.Created, Updated: now}}
	delete(a.idByRange, addressRange(prior.Values))
	a.idByRange[addressRange(values)] = entry.ID
	a.entries.Put(entry.ID, entry)
	return entry, nil
}

func isValidAddressRange(entry rest.Values) bool {
	ip, err := netip.ParseAddr(entry["ip"])
	if err != nil {
		return false
	}
	subnet := rest.Atoi(entry["subnet"])
	return subnet >= 0 && subnet <= ip.BitLen()
}

func addressRange(entry rest.Values) string {
	if subnet, set := entry["subnet"]; set {
		return entry["ip"] + "/" + subnet
	}
	return entry["ip"]
}

func (a *aclContents) find(id string) (*rest.Object, error) {
	entry := a.entries.Get(id)
	if entry == nil {
		return nil, rest.MissingRecord("ACLEntry", map[string]string{"acl_id": a.id, "id": id, "service_id": a.serviceID})
	}
	return entry, nil
}

func (a *aclContents) render(entry *rest.Object) rest.JSON {
	out := entry.AddTimestamps(aclEntryFields.Render(entry.Values))
	out["id"], out["acl_id"], out["service_id"] = entry.ID, a.id, a.serviceID
	return out
}
