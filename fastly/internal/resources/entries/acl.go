package entries

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

var aclEntries = &collection{
	container:   "the ACL",
	description: "The entries of a service's ACL. They change at once, with no new version.",
	idShape:     "{service_id}/{acl_id}",
	parents: func() crud.Attributes {
		return crud.Attributes{"service_id": crud.RequiredForceNew("ID of the service."), "acl_id": crud.RequiredForceNew("ID of the ACL.")}
	},
	path: func(d *schema.ResourceData) string {
		return api.Path("service", crud.GetString(d, "service_id"), "acl", crud.GetString(d, "acl_id"), "entries")
	},
	attribute: "entry", inBlocks: true, flag: "manage_entries", flagAfterImport: true,
	entries: func() *schema.Schema {
		return crud.WideSet(&schema.Schema{
			Type: schema.TypeSet, Optional: true, MaxItems: 10_000,
			Description: "An address or a range, told from the others by `ip` and `subnet`. Up to 10,000.",
			Elem: &schema.Resource{Schema: crud.Attributes{
				"id":      crud.ComputedString("ID of the entry."),
				"ip":      {Type: schema.TypeString, Required: true, Description: "IPv4 or IPv6 address, with no prefix length."},
				"subnet":  crud.OptionalString("Prefix length in bits. Without it the entry is one address."),
				"negated": crud.OptionalBool("Excludes the range from the ACL."),
				"comment": crud.OptionalString("A note for people."),
			}},
		})
	},
	tidyKey:   tidyAddress,
	tidyValue: func(comment string) (string, error) { return comment, nil },
	list: func(ctx context.Context, client *api.Client, path string) ([]entry, error) {
		listed, err := api.ListNumbered[aclEntry](ctx, client, path, 100)
		return crud.Map(listed, aclEntry.entry), err
	},
	batchMember: "entries",
	operation: func(c change) api.Record {
		operation := api.Record{"op": c.op}
		if c.op != opCreate {
			operation["id"] = c.id
		}
		if c.op != opDelete {
			operation["ip"], operation["comment"], operation["negated"] = c.key, c.value, map[bool]int{true: 1}[c.negated]
			if bits, err := strconv.Atoi(c.subnet); err == nil {
				operation["subnet"] = bits
			}
		}
		return operation
	},
}

type aclEntry struct {
	ID, IP, Comment string
	Subnet          *api.Int
	Negated         api.Int
}

func (a aclEntry) entry() entry {
	e := entry{id: a.ID, key: a.IP, value: a.Comment, negated: a.Negated != 0}
	if a.Subnet != nil {
		e.subnet = strconv.Itoa(int(*a.Subnet))
	}
	return e
}

func tidyAddress(e entry) (entry, error) {
	address, err := netip.ParseAddr(strings.TrimSpace(e.key))
	if err != nil || address.Zone() != "" {
		return e, errors.New("ip is not an IP address: write one like 192.0.2.0, and put a prefix length in subnet")
	}
	e.key, e.subnet = address.String(), strings.TrimSpace(e.subnet)
	if e.subnet != "" {
		bits, err := strconv.Atoi(e.subnet)
		if err != nil || bits < 0 || bits > address.BitLen() {
			return e, fmt.Errorf("subnet is not a prefix length: give a number from 0 to %d", address.BitLen())
		}
		e.subnet = strconv.Itoa(bits)
	}
	return e, nil
}
