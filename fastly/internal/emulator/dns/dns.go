// Package dns emulates DNS zones and TSIG keys.
//
// # Where the API's behaviour is unknown
//
//   - An empty description is ignored, and so is an empty list of primaries. Only null clears them.
//   - A 404 has no body.
package dns

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

const (
	tsigKeysPath = "/dns/v1/tsig-keys"
	dnsZonesPath = "/dns/v1/zones"
)

// AddRoutes registers the routes of zones and TSIG keys.
func AddRoutes(r *rest.Router) {
	tsigKeys.AddRoutes(r)
	dnsZones.AddRoutes(r)
}

var tsigKeys = rest.Collection{
	Path: tsigKeysPath, Errors: rest.ProblemErrors, Paging: pageByCreation, ArrangeList: filterByPartOfName,
	NullClears: true, AdjustRequest: ignoreEmptyDescription, FinishReply: omitEmptyDescription,
	Fields: rest.Schema{
		rest.Text("name").Required().MaxLength(255), rest.Text("description"),
		rest.Text("algorithm").Required().OneOf("hmac-sha224", "hmac-sha256", "hmac-sha384", "hmac-sha512"),
		rest.Text("secret").Required().OmittedFromReplies().CheckedBy(func(name, value string) error {
			if _, err := base64.StdEncoding.DecodeString(value); err != nil || strings.ContainsAny(value, "\r\n") {
				return rest.BadRequest("'%s' is not base64", name)
			}
			return nil
		}),
	},
	BeforeDelete: func(c *rest.Call, key *rest.Object) error {
		if slices.ContainsFunc(c.ObjectsAt(dnsZonesPath).InCreationOrder(), func(zone *rest.Object) bool { return zone.Values["inbound_tsig_key_id"] == key.ID }) {
			return rest.Problem(http.StatusConflict, "The key is in use")
		}
		return nil
	},
}

var dnsZones = rest.Collection{
	Path: dnsZonesPath, Errors: rest.ProblemErrors, Paging: pageByCreation, ArrangeList: filterByPartOfName,
	NullClears: true, AdjustRequest: ignoreEmptyDescription,
	Fields: rest.Schema{
		rest.Text("name").Required().Immutable().NormalizedBy(func(name string) string { return strings.TrimSuffix(name, ".") + "." }),
		rest.Text("type").Required().Immutable().OneOf("secondary"), rest.Text("description"),
	},
	FinishWrite: mergeZoneTransfer,
	FinishReply: func(c *rest.Call, zone *rest.Object, out rest.JSON) {
		omitEmptyDescription(c, zone, out)
		if isList := !c.Request.IsWrite() && c.PathValues["id"] == ""; !isList {
			maps.Copy(out, zoneDetails(zone))
		}
	},
}

// ignoreEmptyDescription drops an empty string, because only null is known to clear a description.
func ignoreEmptyDescription(c *rest.Call) error {
	if c.Params["description"].IsEmptyString() {
		delete(c.Params, "description")
	}
	return nil
}

func omitEmptyDescription(_ *rest.Call, o *rest.Object, out rest.JSON) {
	if o.Values["description"] == "" {
		delete(out, "description")
	}
}

func filterByPartOfName(c *rest.Call, all []*rest.Object) []*rest.Object {
	part := strings.ToLower(c.Query.Get("name"))
	return slices.DeleteFunc(all, func(o *rest.Object) bool { return !strings.Contains(strings.ToLower(o.Name()), part) })
}

func pageByCreation(c *rest.Call, all []*rest.Object) ([]*rest.Object, rest.JSON, error) {
	members := c.ObjectsAt(c.Route.Pattern)
	page, meta, err := rest.CursorPage(c, all, func(o *rest.Object) string { return fmt.Sprintf("%09d", members.PositionOf(o.ID)) }, 10, 100)
	meta["sort"] = "created_at"
	return page, meta, err
}

// mergeZoneTransfer merges xfr_config_inbound member by member, and null clears a member. Whether an empty list
// clears the primaries is unknown, so the emulator takes the harsher reading and ignores one.
func mergeZoneTransfer(c *rest.Call, _ *rest.Object, values rest.Values) error {
	var sent rest.Params
	if raw := c.Params["xfr_config_inbound"].Text; raw != "" && json.Unmarshal([]byte(raw), &sent) != nil {
		return rest.BadRequest("'xfr_config_inbound' must be an object")
	}
	if keyID, changed := sent["inbound_tsig_key_id"]; changed {
		if c.ObjectsAt(tsigKeysPath).Get(keyID.Text) == nil && !keyID.Null {
			return rest.BadRequest("Cannot find TSIG key '%s'", keyID.Text)
		}
		values["inbound_tsig_key_id"] = keyID.Text
	}
	if sent["primaries"].Null {
		delete(values, "primaries")
	} else if sent.Has("primaries") {
		var primaries []struct{ Address netip.Addr }
		err := json.Unmarshal([]byte(sent["primaries"].Text), &primaries)
		if err != nil || slices.ContainsFunc(primaries, func(p struct{ Address netip.Addr }) bool { return !p.Address.Is4() }) {
			return rest.BadRequest("Each of 'primaries' needs an IPv4 address")
		}
		if len(primaries) > 0 {
			values["primaries"] = sent["primaries"].Text
		}
	}
	return nil
}

func zoneDetails(zone *rest.Object) rest.JSON {
	transfer := rest.JSON{
		"primaries":           []any{},
		"notify_ip_addresses": rest.JSON{"ipv4": []string{"157.52.78.5", "157.52.79.5", "167.82.228.5", "167.82.229.5"}},
	}
	if primaries := zone.Values["primaries"]; primaries != "" {
		transfer["primaries"] = json.RawMessage(primaries)
	}
	if keyID := zone.Values["inbound_tsig_key_id"]; keyID != "" {
		transfer["inbound_tsig_key_id"] = keyID
	}
	nameservers := []string{"oak.fastlydns.com.", "oak.fastlydns.dev.", "oak.fastlydns.net.", "oak.fastlydns.org."}
	return rest.JSON{"serial": "0", "nameservers": nameservers, "xfr_config_inbound": transfer}
}

// TSIGSecret returns the secret of a TSIG key, or "" if there is no such key.
func TSIGSecret(a *rest.Account, id string) string {
	if key := a.Objects(tsigKeysPath).Get(id); key != nil {
		return key.Values["secret"]
	}
	return ""
}
