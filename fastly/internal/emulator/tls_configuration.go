package emulator

import (
	"cmp"
	"net/http"
	"time"
)

var configurations = &entityKind{
	path: "/tls/configurations", typeName: configurationType, noun: "configuration",
	writeMethods: []string{http.MethodPatch}, hasUpdatedAt: true,
	relationships: []relationship{toMany("dns_record")},
	filters:       map[string]func(*account, *entity) bool{"bulk": func(_ *account, e *entity) bool { return e.attributes["bulk"] == true }},
	save: func(_ *call, sent requestData, _, next *entity) error {
		next.attributes["name"] = cmp.Or(sent.Attributes["name"].text, next.attributes["name"].(string))
		return nil
	},
	included: func(c *call, e *entity) []jsonObject {
		if !c.includes("dns_records") {
			return nil
		}
		return mapSlice(e.related["dns_records"], func(value string) jsonObject {
			recordType := "A"
			if value == edgeHost {
				recordType = "CNAME"
			}
			return jsonObject{"id": value, "type": "dns_record", "attributes": jsonObject{"record_type": recordType, "region": "global"}}
		})
	},
}

// edgeHost and edgeAddresses are the DNS targets that the emulator gives for traffic. They are a reserved
// name and reserved addresses, so they lead nowhere.
const edgeHost = "edge.fastly.invalid"

var edgeAddresses = []string{"192.0.2.10", "192.0.2.11", "192.0.2.12", "192.0.2.13"}

// addTLSConfigurations gives the account its default TLS configuration, a second one for Platform TLS, and one for
// each of the IDs, which is also its name.
func (a *account) addTLSConfigurations(now time.Time, ids []string) {
	made := now.UTC().Format(millisecondTime)
	add := func(id, name string, isDefault, bulk bool) {
		a.entities(configurationType).put(id, &entity{
			id:      id,
			related: map[string][]string{"dns_records": append([]string{edgeHost}, edgeAddresses...)},
			attributes: jsonObject{
				"name": name, "default": isDefault, "bulk": bulk, "created_at": made, "updated_at": made,
				"http_protocols": []string{"http/1.1", "http/2"}, "tls_protocols": []string{"1.2", "1.3"},
			},
		})
	}
	add(newID(), "Default", true, false)
	add(newID(), "Platform", false, true)
	a.addedTLSConfigurations = ids
	for _, id := range ids {
		add(id, id, false, false)
	}
}

// chooseConfiguration sets the entity's TLS configuration to the one that was sent. If none was sent, the
// entity keeps the one that it has, or gets the account's default.
func chooseConfiguration(c *call, sent requestData, next *entity) error {
	ids, _ := sent.relatedIDs(configurationType)
	all := c.account.entities(configurationType)
	id := cmp.Or(append(ids, next.relatedID(configurationType), all.inCreationOrder()[0].id)...)
	if all.get(id) == nil {
		return jsonAPIBadRequest("The TLS configuration was not found. To add it, start the emulator with --tls-configuration " + id)
	}
	next.related[configurationType] = []string{id}
	return nil
}
