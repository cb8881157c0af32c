package emulator

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// dnsCollection declares the zones or the TSIG keys, which share their paging and their way of merging an update.
type dnsCollection struct {
	path    string
	objects func(*account) *pagedSet[*object]
	fields  schema
	// finishWrite and checkDelete, which may be nil, hold the collection's own rules.
	finishWrite func(*call, fieldValues) error
	checkDelete func(*call, *object) error
	// details, which may be nil, returns the members that a list leaves out.
	details func(*object) jsonObject
}

var tsigKeys = dnsCollection{
	path:    "/dns/v1/tsig-keys",
	objects: func(a *account) *pagedSet[*object] { return a.tsigKeys },
	fields: schema{
		text("name").required().maxLength(255), text("description"),
		text("algorithm").required().oneOf("hmac-sha224", "hmac-sha256", "hmac-sha384", "hmac-sha512"),
		text("secret").required().omittedFromReplies().checkedBy(func(name, value string) error {
			if _, err := base64.StdEncoding.DecodeString(value); err != nil || strings.ContainsAny(value, "\r\n") {
				return badRequest("'%s' is not base64", name)
			}
			return nil
		}),
	},
	checkDelete: func(c *call, key *object) error {
		if slices.ContainsFunc(c.account.dnsZones.inCreationOrder(), func(zone *object) bool { return zone.values["inbound_tsig_key_id"] == key.id }) {
			return storeProblem(http.StatusConflict, "The key is in use")
		}
		return nil
	},
}

var dnsZones = dnsCollection{
	path:    "/dns/v1/zones",
	objects: func(a *account) *pagedSet[*object] { return a.dnsZones },
	fields: schema{
		text("name").required().immutable().normalizedBy(func(name string) string { return strings.TrimSuffix(name, ".") + "." }),
		text("type").required().immutable().oneOf("secondary"), text("description"),
	},
	finishWrite: mergeZoneTransfer,
	details:     zoneDetails,
}

func dnsRoutes(r *router) {
	tsigKeys.addRoutes(r)
	dnsZones.addRoutes(r)
}

func (d dnsCollection) addRoutes(r *router) {
	handle := func(method string, h func(*call, *object) (any, error)) {
		r.addUnlimited(method, d.path+"/{id}", func(c *call) (any, error) {
			found, exists := d.objects(c.account).get(c.pathValues["id"])
			if !exists {
				// The body of this 404 is unknown, so the emulator takes the harsher reading and sends none.
				return nil, storeProblem(http.StatusNotFound, "")
			}
			return h(c, found)
		})
	}
	r.addUnlimited(http.MethodGet, d.path, d.list)
	r.addUnlimited(http.MethodPost, d.path, withStatus(http.StatusCreated, func(c *call) (any, error) {
		return d.save(c, &object{id: newID(), timestamps: timestampsAt(c.now)})
	}))
	handle(http.MethodGet, func(_ *call, o *object) (any, error) { return d.render(o), nil })
	handle(http.MethodPatch, d.save)
	handle(http.MethodDelete, func(c *call, o *object) (any, error) {
		if d.checkDelete != nil {
			if err := d.checkDelete(c, o); err != nil {
				return nil, err
			}
		}
		d.objects(c.account).remove(o.id)
		c.status = http.StatusNoContent
		return nil, nil
	})
}

func (d dnsCollection) save(c *call, prior *object) (any, error) {
	// Only null is known to clear a description, so the emulator ignores an empty string.
	if c.params["description"].isEmptyString() {
		delete(c.params, "description")
	}
	values, err := d.fields.mergeAndValidate(prior.values, c.params)
	if err == nil && d.finishWrite != nil {
		err = d.finishWrite(c, values)
	}
	if err != nil {
		return nil, storeProblem(http.StatusBadRequest, detailOf(err))
	}
	saved := &object{id: prior.id, values: values, timestamps: timestamps{prior.created, c.now}}
	d.objects(c.account).put(saved.id, saved)
	return d.render(saved), nil
}

func (d dnsCollection) list(c *call) (any, error) {
	set := d.objects(c.account)
	all := slices.DeleteFunc(set.inCreationOrder(), func(o *object) bool {
		return !strings.Contains(strings.ToLower(o.name()), strings.ToLower(c.query.Get("name")))
	})
	page, meta, err := cursorPage(c, all, func(o *object) string { return fmt.Sprintf("%09d", set.members[o.id].position) }, 10, 100)
	meta["sort"] = "created_at"
	return jsonObject{"data": mapSlice(page, d.renderSummary), "meta": meta}, err
}

func (d dnsCollection) renderSummary(o *object) jsonObject {
	out := o.addTimestamps(d.fields.render(o.values))
	out["id"] = o.id
	if o.values["description"] == "" {
		delete(out, "description")
	}
	return out
}

func (d dnsCollection) render(o *object) jsonObject {
	out := d.renderSummary(o)
	if d.details != nil {
		maps.Copy(out, d.details(o))
	}
	return out
}

// mergeZoneTransfer merges xfr_config_inbound member by member, and null clears a member. Whether an empty list
// clears the primaries is unknown, so the emulator takes the harsher reading and ignores one.
func mergeZoneTransfer(c *call, values fieldValues) error {
	var sent params
	if raw := c.params["xfr_config_inbound"].text; raw != "" && json.Unmarshal([]byte(raw), &sent) != nil {
		return badRequest("'xfr_config_inbound' must be an object")
	}
	if keyID, changed := sent["inbound_tsig_key_id"]; changed {
		if _, exists := c.account.tsigKeys.get(keyID.text); !exists && !keyID.null {
			return badRequest("Cannot find TSIG key '%s'", keyID.text)
		}
		values["inbound_tsig_key_id"] = keyID.text
	}
	if sent["primaries"].null {
		delete(values, "primaries")
	} else if sent.has("primaries") {
		var primaries []struct{ Address netip.Addr }
		err := json.Unmarshal([]byte(sent["primaries"].text), &primaries)
		if err != nil || slices.ContainsFunc(primaries, func(p struct{ Address netip.Addr }) bool { return !p.Address.Is4() }) {
			return badRequest("Each of 'primaries' needs an IPv4 address")
		}
		if len(primaries) > 0 {
			values["primaries"] = sent["primaries"].text
		}
	}
	return nil
}

func zoneDetails(zone *object) jsonObject {
	transfer := jsonObject{
		"primaries":           []any{},
		"notify_ip_addresses": jsonObject{"ipv4": []string{"157.52.78.5", "157.52.79.5", "167.82.228.5", "167.82.229.5"}},
	}
	if primaries := zone.values["primaries"]; primaries != "" {
		transfer["primaries"] = json.RawMessage(primaries)
	}
	if keyID := zone.values["inbound_tsig_key_id"]; keyID != "" {
		transfer["inbound_tsig_key_id"] = keyID
	}
	nameservers := []string{"oak.fastlydns.com.", "oak.fastlydns.dev.", "oak.fastlydns.net.", "oak.fastlydns.org."}
	return jsonObject{"serial": "0", "nameservers": nameservers, "xfr_config_inbound": transfer}
}

// TSIGSecret returns the secret of a TSIG key, which no reply holds, so that a test can check what is stored.
func (s *Server) TSIGSecret(id string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if key, exists := s.account.tsigKeys.get(id); exists {
		return key.values["secret"]
	}
	return ""
}
