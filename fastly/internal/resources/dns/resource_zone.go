package dns

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

type zone struct {
	ID          string         `json:"id,omitempty"`
	Name        string         `json:"name,omitempty"`
	Type        string         `json:"type,omitempty"`
	Description *api.Clearable `json:"description,omitempty"`
	Nameservers []string       `json:"nameservers,omitempty"`
	Transfer    transfer       `json:"xfr_config_inbound,omitzero"`
}

// transfer says where a zone is transferred from. Fastly merges an update into it, member by member.
type transfer struct {
	KeyID     *api.Clearable `json:"inbound_tsig_key_id,omitempty"`
	Primaries *[]primary     `json:"primaries,omitempty"` // A pointer to a nil slice is sent as null.
	Notify    struct {
		IPv4 []string `json:"ipv4"`
	} `json:"notify_ip_addresses,omitzero"`
}

type primary struct {
	Address     string `json:"address,omitempty"`
	Description string `json:"description,omitempty"`
}

func (z zone) ObjectID() string { return z.ID }

func (z zone) primaries() []primary {
	if z.Transfer.Primaries == nil {
		return nil
	}
	return *z.Transfer.Primaries
}

var zones = api.Collection[zone]{
	Path:    "/dns/v1/zones",
	Paging:  api.CursorPaging,
	LockKey: api.AccountLock,
	Filter:  func(sent zone) url.Values { return url.Values{"name": {crud.NormalizeDomain(sent.Name)}} },
	Matches: func(sent, listed zone) bool {
		return crud.NormalizeDomain(listed.Name) == crud.NormalizeDomain(sent.Name)
	},
	Verify: func(found zone) error { return api.Expect(found.Name != "", "a name") },
}

const (
	keyIDPath     = "xfr_config_inbound.0.inbound_tsig_key_id"
	primariesPath = "xfr_config_inbound.0.primaries"
)

func zoneSchema() crud.Attributes {
	name := crud.Validated(crud.RequiredForceNew("The zone's domain name, with or without a final dot."), checkZoneName)
	return crud.Attributes{
		"name":        crud.SuppressEquivalent(name, crud.NormalizeDomain),
		"description": crud.OptionalString("A free-form description of the zone."),
		"xfr_config_inbound": {
			Type: schema.TypeList, Optional: true, MaxItems: 1, Description: "Where Fastly transfers the zone's records from.",
			Elem: &schema.Resource{Schema: crud.Attributes{
				"inbound_tsig_key_id": crud.OptionalString("ID of the `fastly_tsig_key` that signs the transfers."),
				"primaries": {
					Type: schema.TypeList, Optional: true, Description: "The primary name servers.",
					Elem: &schema.Resource{Schema: crud.Attributes{
						"address":     crud.Validated(crud.OptionalString("IPv4 address of the name server. Every block needs one."), checkIPv4),
						"description": crud.OptionalString("A free-form description of the name server."),
					}},
				},
			}},
		},
		"nameservers":         crud.Computed(schema.TypeList, "Fastly's name servers for the zone. Delegate the zone to them."),
		"notify_ip_addresses": crud.Computed(schema.TypeList, "The IPv4 addresses to which the primary name servers should send NOTIFY messages."),
	}
}

// checkZoneName is looser than crud.CheckDomain, because a zone may have one label, and a reverse zone may have a slash.
func checkZoneName(name string) error {
	if normalized := crud.NormalizeDomain(name); normalized == "" || strings.ContainsAny(normalized, ":* \t\r\n") {
		return errors.New("is not the name of a zone. Write one like example.com, with no scheme, port or wildcard")
	}
	return nil
}

func checkIPv4(address string) error {
	if parsed, err := netip.ParseAddr(address); err != nil || !parsed.Is4() {
		return errors.New("is not an IPv4 address. Write one like 192.0.2.1")
	}
	return nil
}

func expandZone(d *schema.ResourceData) zone {
	expanded := zone{Description: ifChanged(d, "description"), Transfer: transfer{KeyID: ifChanged(d, keyIDPath)}}
	if d.Id() == "" {
		expanded.Name, expanded.Type = crud.NormalizeDomain(crud.GetString(d, "name"))+".", "secondary"
	}
	if d.HasChange(primariesPath) {
		var primaries []primary
		for i := range d.Get(primariesPath).([]any) {
			at := fmt.Sprintf("%s.%d.", primariesPath, i)
			primaries = append(primaries, primary{Address: crud.GetString(d, at+"address"), Description: crud.GetString(d, at+"description")})
		}
		expanded.Transfer.Primaries = &primaries
	}
	return expanded
}

func flattenZone(d *schema.ResourceData, z zone) crud.Values {
	// Fastly always returns the object, so an empty one is a block only if the resource already has the block.
	var blocks []any
	if keyID := z.Transfer.KeyID.Text(); keyID != "" || len(z.primaries()) > 0 || len(d.Get("xfr_config_inbound").([]any)) > 0 {
		primaries := crud.Map(z.primaries(), func(p primary) any { return crud.Values{"address": p.Address, "description": p.Description} })
		blocks = []any{crud.Values{"inbound_tsig_key_id": keyID, "primaries": primaries}}
	}
	return crud.KeepDomainSpelling(d, crud.Values{
		"name": z.Name, "description": z.Description.Text(), "xfr_config_inbound": blocks,
		"nameservers": z.Nameservers, "notify_ip_addresses": z.Transfer.Notify.IPv4,
	}, "name")
}

func resourceZone() crud.Resource {
	resource := crud.Lifecycle[zone]{
		Noun:        "the DNS zone",
		Description: "A secondary DNS zone. Fastly transfers its records from your primary name servers, and answers queries for them.",
		Schema:      zoneSchema(),
		Collection:  zones,
		Expand:      expandZone,
		Flatten:     flattenZone,
		Update:      updateZone,
	}.Resource()
	resource.ValidateRawResourceConfigFuncs = []schema.ValidateRawResourceConfigFunc{crud.ValidatePartlyKnownBlocks(resource.Schema), checkPrimariesHaveAddresses}
	return resource
}

// checkPrimariesHaveAddresses takes the place of Required, because the official provider's schema has address as optional.
func checkPrimariesHaveAddresses(_ context.Context, request schema.ValidateResourceConfigFuncRequest, response *schema.ValidateResourceConfigFuncResponse) {
	for _, transfer := range (shim.Attributes{Value: request.RawConfig}).KnownBlocks("xfr_config_inbound") {
		for i, primary := range transfer.KnownBlocks("primaries") {
			if primary.Exists() && primary.Get("address").IsNull() {
				response.Diagnostics = append(response.Diagnostics, diag.Diagnostic{
					Severity: diag.Error, Summary: "A primaries block has no address", Detail: "Set address to the name server's IPv4 address, or remove the block.",
					AttributePath: cty.GetAttrPath("xfr_config_inbound").IndexInt(0).GetAttr("primaries").IndexInt(i),
				})
			}
		}
	}
}

// updateZone removes the last primary with null, which is known to clear a zone's other members. It is not known whether
// null or an empty list clears this one, so the second is sent if the first did nothing.
func updateZone(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	wanted := expandZone(d)
	if err := zones.Update(ctx, client, d.Id(), wanted); err != nil || wanted.Transfer.Primaries == nil || len(wanted.primaries()) > 0 {
		return err
	}
	if found, err := zones.Get(ctx, client, d.Id()); err != nil || len(found.primaries()) == 0 {
		return err
	}
	wanted.Transfer.Primaries = &[]primary{}
	return zones.Update(ctx, client, d.Id(), wanted)
}

// ifChanged returns the value to send for an argument, or nil if the request should leave the member out.
func ifChanged(d *schema.ResourceData, name string) *api.Clearable {
	if !d.HasChange(name) {
		return nil
	}
	return new(api.Clearable(d.Get(name).(string)))
}
