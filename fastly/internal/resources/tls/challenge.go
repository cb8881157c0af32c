package tls

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// challenge is a DNS record that proves control of a domain.
type challenge struct {
	domain, name, recordType string
	values                   []string
}

func (c challenge) value() string { return cmp.Or(c.values...) }

// challenges returns those whose type starts with prefix, in order of domain.
func challenges(subscription api.Object, prefix string) (found []challenge) {
	for _, authorization := range subscription.Included {
		offered, _ := authorization.Attributes["challenges"].([]any)
		for _, element := range offered {
			members, _ := element.(map[string]any)
			values, _ := members["values"].([]any)
			if c := (api.Object{Attributes: members}); strings.HasPrefix(c.Text("type"), prefix) {
				found = append(found, challenge{authorization.Related("tls_domain"), c.Text("record_name"), c.Text("record_type"), stringsOf(values)})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b challenge) int { return cmp.Compare(a.domain, b.domain) })
	return found
}

func dnsChallenges(subscription api.Object) []challenge {
	return challenges(subscription, "managed-dns")
}

func (c challenge) dnsRecord() any {
	return crud.Values{"record_name": c.name, "record_type": c.recordType, "record_value": c.value()}
}

var challengeFields = []field{
	text("managed_dns_challenges", "Records that prove control of the domains and move no traffic.").as(resourceOnly).rows(crud.Attributes{
		"record_name":  crud.ComputedString("Name of the record."),
		"record_type":  crud.ComputedString("Type of the record."),
		"record_value": crud.ComputedString("Value of the record."),
	}).by(func(o api.Object) any { return crud.Map(dnsChallenges(o), challenge.dnsRecord) }),

	text("managed_http_challenges", "Records that prove control of the domains by sending their traffic to Fastly.").as(resourceOnly).rows(crud.Attributes{
		"record_name":   crud.ComputedString("Name of the record."),
		"record_type":   crud.ComputedString("Type of the record."),
		"record_values": crud.Computed(schema.TypeSet, "Values of the record."),
	}).by(func(o api.Object) any {
		return crud.Map(challenges(o, "managed-http"), func(c challenge) any {
			return crud.Values{"record_name": c.name, "record_type": c.recordType, "record_values": c.values}
		})
	}),

	text("managed_dns_challenge", "The first of `managed_dns_challenges`.").of(schema.TypeMap).as(resourceOnly).by(func(o api.Object) any {
		if found := dnsChallenges(o); len(found) > 0 {
			return found[0].dnsRecord()
		}
		return nil
	}),
}

// keyedChallenges are the maps whose keys are known in the first plan.
var keyedChallenges = map[string]func(challenge) string{
	"dns_challenge_names":  func(c challenge) string { return c.name },
	"dns_challenge_values": challenge.value,
}

// challengeKey is the same for a wildcard and its base, which share one record.
func challengeKey(domain string) string { return strings.TrimPrefix(tidyDomain(domain), "*.") }

// unknownText is how the SDK spells a string that is not known yet. It has no other way to plan a map's keys without its values.
const unknownText = "74D93920-ED26-11E3-AC10-0800200C9A66"

func planKeyedChallenges(d *schema.ResourceDiff, domains []string) error {
	for name := range keyedChallenges {
		prior, planned := d.Get(name).(map[string]any), crud.Values{}
		for _, key := range crud.Map(domains, challengeKey) {
			known, _ := prior[key].(string)
			planned[key] = cmp.Or(known, unknownText)
		}
		if err := d.SetNew(name, planned); err != nil {
			return err
		}
	}
	return nil
}

// storeKeyedChallenges keeps a record that Fastly no longer reports, because renewal still needs it.
func storeKeyedChallenges(d *schema.ResourceData, subscription api.Object) error {
	values := crud.Values{}
	for name, part := range keyedChallenges {
		before, _ := d.GetChange(name)
		prior, byDomain := before.(map[string]any), map[string]string{}
		for _, key := range crud.Map(subscription.Relationships["tls_domains"].IDs, challengeKey) {
			byDomain[key], _ = prior[key].(string)
		}
		for _, c := range dnsChallenges(subscription) {
			if _, covered := byDomain[challengeKey(c.domain)]; covered {
				byDomain[challengeKey(c.domain)] = part(c)
			}
		}
		values[name] = byDomain
	}
	return crud.SetAll(d, values)
}
