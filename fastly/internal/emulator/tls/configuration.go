package tls

import (
	"cmp"
	"net/http"
	"time"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

var configurations = &rest.EntityKind{
	Path: "/tls/configurations", TypeName: configurationType, Noun: "configuration",
	WriteMethods: []string{http.MethodPatch}, HasUpdatedAt: true,
	Relationships: []rest.Relationship{rest.ToMany("dns_record")},
	Filters:       map[string]func(*rest.Account, *rest.Entity) bool{"bulk": func(_ *rest.Account, e *rest.Entity) bool { return e.Attributes["bulk"] == true }},
	Save: func(_ *rest.Call, sent rest.RequestData, _, next *rest.Entity) error {
		next.Attributes["name"] = cmp.Or(sent.Attributes["name"].Text, next.Attributes["name"].(string))
		return nil
	},
	Included: func(c *rest.Call, e *rest.Entity) []rest.JSON {
		if !c.Includes("dns_records") {
			return nil
		}
		return rest.MapSlice(e.Related["dns_records"], func(value string) rest.JSON {
			recordType := "A"
			if value == edgeHost {
				recordType = "CNAME"
			}
			return rest.JSON{"id": value, "type": "dns_record", "attributes": rest.JSON{"record_type": recordType, "region": "global"}}
		})
	},
}

// edgeHost and edgeAddresses are the DNS targets that the emulator gives for traffic. They are a reserved
// name and reserved addresses, so they lead nowhere.
const edgeHost = "edge.fastly.invalid"

var edgeAddresses = []string{"192.0.2.10", "192.0.2.11", "192.0.2.12", "192.0.2.13"}

// AddConfigurations gives the account its default TLS configuration, a second one for Platform TLS, and one for
// each of the IDs, which is also its name.
func AddConfigurations(a *rest.Account, now time.Time, ids []string) {
	made := now.UTC().Format(rest.MillisecondTime)
	add := func(id, name string, isDefault, bulk bool) {
		a.Entities(configurationType).Put(id, &rest.Entity{
			ID:      id,
			Related: map[string][]string{"dns_records": append([]string{edgeHost}, edgeAddresses...)},
			Attributes: rest.JSON{
				"name": name, "default": isDefault, "bulk": bulk, "created_at": made, "updated_at": made,
				"http_protocols": []string{"http/1.1", "http/2"}, "tls_protocols": []string{"1.2", "1.3"},
			},
		})
	}
	add(rest.NewID(), "Default", true, false)
	add(rest.NewID(), "Platform", false, true)
	dataIn(a).addedConfigurations = ids
	for _, id := range ids {
		add(id, id, false, false)
	}
}

// chooseConfiguration sets the entity's TLS configuration to the one that was sent. If none was sent, the
// entity keeps the one that it has, or gets the account's default.
func chooseConfiguration(c *rest.Call, sent rest.RequestData, next *rest.Entity) error {
	ids, _ := sent.RelatedIDs(configurationType)
	all := c.Account.Entities(configurationType)
	id := cmp.Or(append(ids, next.RelatedID(configurationType), all.InCreationOrder()[0].ID)...)
	if all.Get(id) == nil {
		return rest.JSONAPIBadRequest("The TLS configuration was not found. To add it, start the emulator with --tls-configuration " + id)
	}
	next.Related[configurationType] = []string{id}
	return nil
}
