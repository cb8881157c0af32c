package tls

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api/jsonapi"
	"terraform-provider-fastly/fastly/internal/crud"
)

// authorization holds the ways in which the user can prove control of one of a subscription's domains.
type authorization struct {
	Domain     jsonapi.Relationship `json:"tls_domain"`
	Challenges []challenge          `json:"challenges"`
}

// challenge is a DNS record that proves control of a domain.
type challenge struct {
	Type       string   `json:"type"`
	RecordName string   `json:"record_name"`
	RecordType string   `json:"record_type"`
	Values     []string `json:"values"`

	domain string
}

// The type of a challenge starts with one of these.
const (
	dnsChallenge  = "managed-dns"
	httpChallenge = "managed-http"
)

func (c challenge) firstValue() string { return cmp.Or(c.Values...) }

// challenges returns the challenges whose type starts with typePrefix, sorted by domain.
func (s subscription) challenges(typePrefix string) (found []challenge) {
	for _, authorization := range s.Authorizations {
		for _, c := range authorization.Challenges {
			if strings.HasPrefix(c.Type, typePrefix) {
				c.domain = authorization.Domain.ID()
				found = append(found, c)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b challenge) int { return cmp.Compare(a.domain, b.domain) })
	return found
}

func challengeSchema() crud.Attributes {
	first := crud.Computed(schema.TypeMap, "The first of `managed_dns_challenges`.")
	first.Deprecated = "Use dns_challenge_names and dns_challenge_values, which cover every domain."
	return crud.Attributes{
		"dns_challenge_names": crud.Computed(schema.TypeMap, "For each domain, the name of the CNAME record that proves that you control it. "+
			"The keys are known in the first plan, so you can use this map in `for_each`. They are in lower case and have no `*.`, "+
			"because a wildcard uses the same record as the domain that it is under."),
		"dns_challenge_values":  crud.Computed(schema.TypeMap, "The targets of the CNAME records in `dns_challenge_names`, under the same keys."),
		"managed_dns_challenge": first,
		"managed_dns_challenges": crud.ComputedSet("DNS records that prove that you control the domains without moving their traffic.", crud.Attributes{
			"record_name":  crud.ComputedString("Name of the record."),
			"record_type":  crud.ComputedString("Type of the record."),
			"record_value": crud.ComputedString("Value of the record."),
		}),
		"managed_http_challenges": crud.ComputedSet("DNS records that prove that you control the domains by sending their traffic to Fastly.", crud.Attributes{
			"record_name":   crud.ComputedString("Name of the record."),
			"record_type":   crud.ComputedString("Type of the record."),
			"record_values": crud.Computed(schema.TypeSet, "Values of the record."),
		}),
	}
}

// challengeMaps are the attributes that are keyed by domain, each with the part of a DNS challenge that it holds.
var challengeMaps = map[string]func(challenge) string{
	"dns_challenge_names":  func(c challenge) string { return c.RecordName },
	"dns_challenge_values": challenge.firstValue,
}

// challengeKey gives a wildcard the key of the domain that it is under, because the two share one record.
func challengeKey(domain string) string {
	return strings.TrimPrefix(crud.NormalizeDomain(domain), "*.")
}

func flattenChallenges(d *schema.ResourceData, s subscription) crud.Values {
	dns := s.challenges(dnsChallenge)
	dnsRecords := crud.Map(dns, func(c challenge) any {
		return crud.Values{"record_name": c.RecordName, "record_type": c.RecordType, "record_value": c.firstValue()}
	})
	values := crud.Values{
		"managed_dns_challenge":  nil,
		"managed_dns_challenges": dnsRecords,
		"managed_http_challenges": crud.Map(s.challenges(httpChallenge), func(c challenge) any {
			return crud.Values{"record_name": c.RecordName, "record_type": c.RecordType, "record_values": c.Values}
		}),
	}
	if len(dnsRecords) > 0 {
		values["managed_dns_challenge"] = dnsRecords[0]
	}
	for name, part := range challengeMaps {
		// A record that Fastly no longer reports is kept from the prior state, because renewal still needs it.
		before, _ := d.GetChange(name)
		prior, byDomain := before.(map[string]any), map[string]string{}
		for _, key := range crud.Map(s.Domains.IDs, challengeKey) {
			byDomain[key], _ = prior[key].(string)
		}
		for _, c := range dns {
			if _, covered := byDomain[challengeKey(c.domain)]; covered {
				byDomain[challengeKey(c.domain)] = part(c)
			}
		}
		values[name] = byDomain
	}
	return values
}

// sdkUnknownString is the SDK's marker for a string that is not known yet. The SDK has no other way to plan a map's keys without its values.
const sdkUnknownString = "74D93920-ED26-11E3-AC10-0800200C9A66"

// planChallenges plans the challenges for a new set of domains. The keys of challengeMaps are planned as known, so that for_each can use them.
func planChallenges(d *schema.ResourceDiff, domains []string, domainsKnown bool) error {
	unknown := []string{"managed_dns_challenge", "managed_dns_challenges", "managed_http_challenges"}
	if !domainsKnown {
		return crud.PlanUnknown(d, slices.AppendSeq(unknown, maps.Keys(challengeMaps))...)
	}
	for name := range challengeMaps {
		prior, planned := d.Get(name).(map[string]any), crud.Values{}
		for _, key := range crud.Map(domains, challengeKey) {
			known, _ := prior[key].(string)
			planned[key] = cmp.Or(known, sdkUnknownString)
		}
		if err := d.SetNew(name, planned); err != nil {
			return err
		}
	}
	return crud.PlanUnknown(d, unknown...)
}
