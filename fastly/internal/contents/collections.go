package contents

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// collection declares a resource that manages the entries of one container.
type collection struct {
	container   string // as in "the dictionary"
	description string
	idShape     string
	// parents are the arguments that name the container.
	parents func() crud.Attributes
	path    func(d *schema.ResourceData) string

	attribute  string
	entries    func() *schema.Schema
	inBlocks   bool // and not in a map
	maxEntries int  // 0 for no limit
	// flag is the official provider's switch between seeding the container and owning all of it.
	flag            string
	flagAfterImport bool

	tidyKey   func(entry) (entry, error)
	tidyValue func(string) (string, error)

	list func(ctx context.Context, client *api.Client, path string) ([]entry, error)
	// batchMember holds the operations in a batch's body.
	batchMember string
	operation   func(change) api.Record
}

var dictionaryItems = &collection{
	container:   "the dictionary",
	description: "The items of a service's dictionary. They change at once, with no new version. Those of a write-only dictionary are written but never refreshed.",
	idShape:     "{service_id}/{dictionary_id}",
	parents: func() crud.Attributes {
		return crud.Attributes{"service_id": crud.Fixed("ID of the service."), "dictionary_id": crud.Fixed("ID of the dictionary.")}
	},
	path: func(d *schema.ResourceData) string {
		return api.Path("service", crud.Text(d, "service_id"), "dictionary", crud.Text(d, "dictionary_id"), "items")
	},
	attribute: "items", maxEntries: 25_000, flag: "manage_items", flagAfterImport: true,
	entries: func() *schema.Schema {
		return &schema.Schema{Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}, Description: "Up to 25,000 items. " + itemLimits}
	},
	tidyKey: checkItemKey, tidyValue: checkItemValue,
	list: func(ctx context.Context, client *api.Client, path string) ([]entry, error) {
		items, err := api.ListNumbered[item](ctx, client, path, 1000)
		return crud.Each(items, item.entry), err
	},
	batchMember: "items", operation: itemOperation,
}

var configStoreEntries = &collection{
	container:   "the config store",
	description: "The entries of a config store.",
	idShape:     "{store_id}/entries",
	parents: func() crud.Attributes {
		return crud.Attributes{"store_id": crud.Required("ID of the config store. Changing it replaces the resource.")}
	},
	path: func(d *schema.ResourceData) string {
		return configStores.path + api.Path(crud.Text(d, "store_id"), "items")
	},
	attribute: "entries", flag: "manage_entries",
	entries: func() *schema.Schema {
		return &schema.Schema{Type: schema.TypeMap, Required: true, Elem: &schema.Schema{Type: schema.TypeString}, Description: "The entries. " + itemLimits}
	},
	tidyKey: checkItemKey, tidyValue: checkItemValue,
	list: func(ctx context.Context, client *api.Client, path string) ([]entry, error) {
		var items []item
		err := client.Get(ctx, path, &items)
		return crud.Each(items, item.entry), err
	},
	batchMember: "items", operation: itemOperation,
}

const (
	maxKeyLength   = 256
	maxValueLength = 8000
	itemLimits     = "A key has up to 256 characters and a value up to 8,000."
)

type item struct {
	Key   string `json:"item_key"`
	Value string `json:"item_value"`
}

func (i item) entry() entry { return entry{key: i.Key, value: i.Value} }

func checkItemKey(e entry) (entry, error) {
	switch length := utf8.RuneCountInString(e.key); {
	case length == 0 || length > maxKeyLength:
		return e, fmt.Errorf("its key has %d characters: give it 1 to %d", length, maxKeyLength)
	case reservedKey(e.key):
		return e, errors.New("Terraform's plugin SDK cannot hold a key that is this one character: make it longer") //nolint:staticcheck // Starts with a name.
	}
	return e, nil
}

func checkItemValue(value string) (string, error) {
	if length := utf8.RuneCountInString(value); length > maxValueLength {
		return value, fmt.Errorf("its value has %d characters: shorten it to %d", length, maxValueLength)
	}
	return value, nil
}

func itemOperation(c change) api.Record {
	if c.op == opDelete {
		return api.Record{"op": opDelete, "item_key": c.key}
	}
	return api.Record{"op": "upsert", "item_key": c.key, "item_value": c.value}
}

var aclEntries = &collection{
	container:   "the ACL",
	description: "The entries of a service's ACL. They change at once, with no new version.",
	idShape:     "{service_id}/{acl_id}",
	parents: func() crud.Attributes {
		return crud.Attributes{"service_id": crud.Fixed("ID of the service."), "acl_id": crud.Fixed("ID of the ACL.")}
	},
	path: func(d *schema.ResourceData) string {
		return api.Path("service", crud.Text(d, "service_id"), "acl", crud.Text(d, "acl_id"), "entries")
	},
	attribute: "entry", inBlocks: true, flag: "manage_entries", flagAfterImport: true,
	entries: func() *schema.Schema {
		return &schema.Schema{
			Type: schema.TypeSet, Optional: true, MaxItems: 10_000, Set: hashACLEntry,
			Description: "An address or a range, told from the others by `ip` and `subnet`. Up to 10,000.",
			Elem: &schema.Resource{Schema: crud.Attributes{
				"id":      crud.ComputedText("ID of the entry."),
				"ip":      {Type: schema.TypeString, Required: true, Description: "IPv4 or IPv6 address, with no prefix length."},
				"subnet":  crud.Optional("Prefix length in bits. Without it the entry is one address."),
				"negated": crud.Switch("Excludes the range from the ACL."),
				"comment": crud.Optional("A note for people."),
			}},
		}
	},
	tidyKey:   tidyAddress,
	tidyValue: func(comment string) (string, error) { return comment, nil },
	list: func(ctx context.Context, client *api.Client, path string) ([]entry, error) {
		listed, err := api.ListNumbered[aclEntry](ctx, client, path, 100)
		return crud.Each(listed, aclEntry.entry), err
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

// hashACLEntry is wider than the SDK's 32 bits, under which one ACL of 10,000 in a hundred would lose an entry.
func hashACLEntry(element any) int {
	block, _ := element.(map[string]any)
	hash := fnv.New64a()
	for _, name := range []string{"ip", "subnet", "comment"} {
		text, _ := block[name].(string)
		_, _ = fmt.Fprintf(hash, "%q", text)
	}
	_, _ = fmt.Fprint(hash, block["negated"] == true)
	return int(hash.Sum64() >> 1)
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

var computeACLEntries = &collection{
	container:   "the Compute ACL",
	description: "The entries of a Compute ACL.",
	idShape:     "{compute_acl_id}/entries",
	parents: func() crud.Attributes {
		return crud.Attributes{"compute_acl_id": crud.Required("ID of the Compute ACL. Changing it replaces the resource.")}
	},
	path: func(d *schema.ResourceData) string {
		return computeACLs.path + api.Path(crud.Text(d, "compute_acl_id"), "entries")
	},
	attribute: "entries", flag: "manage_entries",
	entries: func() *schema.Schema {
		return &schema.Schema{
			Type: schema.TypeMap, Required: true, Elem: &schema.Schema{Type: schema.TypeString},
			Description: "`ALLOW` or `BLOCK`, by range in CIDR notation.",
		}
	},
	tidyKey: func(e entry) (entry, error) {
		prefix, err := netip.ParsePrefix(strings.TrimSpace(e.key))
		if err != nil {
			return e, errors.New("its key is not in CIDR notation: write one like 192.0.2.0/24 or 2001:db8::/32")
		}
		e.key = prefix.Masked().String()
		return e, nil
	},
	tidyValue: func(action string) (string, error) {
		if action = strings.ToUpper(strings.TrimSpace(action)); action != "ALLOW" && action != "BLOCK" {
			return action, errors.New("its value is no action: use ALLOW or BLOCK")
		}
		return action, nil
	},
	list: func(ctx context.Context, client *api.Client, path string) ([]entry, error) {
		type rule struct{ Prefix, Action string }
		rules, err := api.ListByCursor[rule](ctx, client, path, nil)
		return crud.Each(rules, func(r rule) entry { return entry{key: r.Prefix, value: r.Action} }), err
	},
	batchMember: "entries",
	operation: func(c change) api.Record {
		if c.op == opDelete {
			return api.Record{"op": c.op, "prefix": c.key}
		}
		return api.Record{"op": c.op, "prefix": c.key, "action": c.value}
	},
}
