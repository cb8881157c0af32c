package emulator

import (
	"cmp"
	"net/http"
	"time"
)

var configurations = &entityKind{
	path: "/tls/configurations", wireType: configurationType, noun: "configuration", methods: []string{http.MethodPatch}, hasUpdatedAt: true,
	relationships: []relationship{toMany("dns_record")},
	filters:       map[string]func(*account, *entity) bool{"bulk": func(_ *account, e *entity) bool { return e.attributes["bulk"] == true }},
	save: func(_ *call, sent submission, _, next *entity) error {
		next.attributes["name"] = cmp.Or(sent.Attributes["name"].text, next.attributes["name"].(string))
		return nil
	},
	included: func(c *call, e *entity) []wire {
		if !c.includes("dns_records") {
			return nil
		}
		return renderEach(e.related["dns_records"], func(value string) wire {
			recordType := "A"
			if value == edgeHost {
				recordType = "CNAME"
			}
			return wire{"id": value, "type": "dns_record", "attributes": wire{"record_type": recordType, "region": "global"}}
		})
	},
}

// Where the emulator says that traffic should go. Neither leads anywhere.
const edgeHost = "edge.fastly.invalid"

var edgeAddresses = []string{"192.0.2.10", "192.0.2.11", "192.0.2.12", "192.0.2.13"}

// addConfigurations gives the account its default configuration, and one for Platform TLS.
func (a *account) addConfigurations(now time.Time) {
	for _, name := range []string{"Default", "Platform"} {
		id, made := newID(), now.UTC().Format(millisecondTime)
		a.entities(configurationType).put(id, &entity{
			id:      id,
			related: map[string][]string{"dns_records": append([]string{edgeHost}, edgeAddresses...)},
			attributes: wire{
				"name": name, "default": name == "Default", "bulk": name == "Platform", "created_at": made, "updated_at": made,
				"http_protocols": []string{"http/1.1", "http/2"}, "tls_protocols": []string{"1.2", "1.3"},
			},
		})
	}
}

// chooseConfiguration takes the one that was sent, or keeps the entity's, or takes the default.
func chooseConfiguration(c *call, sent submission, next *entity) error {
	ids, _ := sent.ids(configurationType)
	all := c.account.entities(configurationType)
	id := cmp.Or(append(ids, next.one(configurationType), all.inOrder()[0].id)...)
	if _, found := all.get(id); !found {
		return invalidEntity("The TLS configuration was not found")
	}
	next.related[configurationType] = []string{id}
	return nil
}
