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

const (
	tsigKeysPath = "/dns/v1/tsig-keys"
	dnsZonesPath = "/dns/v1/zones"
)

var tsigKeys = restCollection{
	path: tsigKeysPath, errors: problemErrors, paging: pageByCreation, arrangeList: filterByPartOfName,
	nullClears: true, adjustRequest: ignoreEmptyDescription, finishReply: omitEmptyDescription,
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
	beforeDelete: func(c *call, key *object) error {
		if slices.ContainsFunc(c.objectsAt(dnsZonesPath).inCreationOrder(), func(zone *object) bool { return zone.values["inbound_tsig_key_id"] == key.id }) {
			return storeProblem(http.StatusConflict, "The key is in use")
		}
		return nil
	},
}

var dnsZones = restCollection{
	path: dnsZonesPath, errors: problemErrors, paging: pageByCreation, arrangeList: filterByPartOfName,
	nullClears: true, adjustRequest: ignoreEmptyDescription,
	fields: schema{
		text("name").required().immutable().normalizedBy(func(name string) string { return strings.TrimSuffix(name, ".") + "." }),
		text("type").required().immutable().oneOf("secondary"), text("description"),
	},
	finishWrite: mergeZoneTransfer,
	finishReply: func(c *call, zone *object, out jsonObject) {
		omitEmptyDescription(c, zone, out)
		if isList := !c.request.IsWrite() && c.pathValues["id"] == ""; !isList {
			maps.Copy(out, zoneDetails(zone))
		}
	},
}

// ignoreEmptyDescription drops an empty string, because only null is known to clear a description.
func ignoreEmptyDescription(c *call) error {
	if c.params["description"].isEmptyString() {
		delete(c.params, "description")
	}
	return nil
}

func omitEmptyDescription(_ *call, o *object, out jsonObject) {
	if o.values["description"] == "" {
		delete(out, "description")
	}
}

func filterByPartOfName(c *call, all []*object) []*object {
	part := strings.ToLower(c.query.Get("name"))
	return slices.DeleteFunc(all, func(o *object) bool { return !strings.Contains(strings.ToLower(o.name()), part) })
}

func pageByCreation(c *call, all []*object) ([]*object, jsonObject, error) {
	members := c.objectsAt(c.route.pattern).members
	page, meta, err := cursorPage(c, all, func(o *object) string { return fmt.Sprintf("%09d", members[o.id].position) }, 10, 100)
	meta["sort"] = "created_at"
	return page, meta, err
}

// mergeZoneTransfer merges xfr_config_inbound member by member, and null clears a member. Whether an empty list
// clears the primaries is unknown, so the emulator takes the harsher reading and ignores one.
func mergeZoneTransfer(c *call, _ *object, values fieldValues) error {
	var sent params
	if raw := c.params["xfr_config_inbound"].text; raw != "" && json.Unmarshal([]byte(raw), &sent) != nil {
		return badRequest("'xfr_config_inbound' must be an object")
	}
	if keyID, changed := sent["inbound_tsig_key_id"]; changed {
		if c.objectsAt(tsigKeysPath).get(keyID.text) == nil && !keyID.null {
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
	if key := s.account.restObjects(tsigKeysPath).get(id); key != nil {
		return key.values["secret"]
	}
	return ""
}
