package entries

import (
	"context"
	"errors"
	"net/netip"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/contents"
)

var computeACLEntries = &containerType{
	ContainerType: contents.ContainerType{Noun: "the Compute ACL", IDArgument: "compute_acl_id"},
	description:   "The entries of a Compute ACL.",
	idFormat:      "{compute_acl_id}/entries",
	path:          func(c contents.Container) string { return api.Path("resources", "acls", c.ID, "entries") },
	attribute:     "entries", manageArgument: "manage_entries",
	entriesSchema: func() *schema.Schema {
		return &schema.Schema{
			Type: schema.TypeMap, Required: true, Elem: &schema.Schema{Type: schema.TypeString},
			Description: "The entries, as a map from an IP range in CIDR notation to its action, `ALLOW` or `BLOCK`.",
		}
	},
	normalizeKey: func(e entry) (entry, error) {
		prefix, err := netip.ParsePrefix(strings.TrimSpace(e.key))
		if err != nil {
			return e, errors.New("its key is not in CIDR notation: write one like 192.0.2.0/24 or 2001:db8::/32")
		}
		e.key = prefix.Masked().String()
		return e, nil
	},
	normalizeValue: func(action string) (string, error) {
		if action = strings.ToUpper(strings.TrimSpace(action)); action != "ALLOW" && action != "BLOCK" {
			return action, errors.New("its value must be ALLOW or BLOCK")
		}
		return action, nil
	},
	list: func(ctx context.Context, client *api.Client, path string) ([]entry, error) {
		type rule struct{ Prefix, Action string }
		rules, err := api.List[rule](ctx, client, api.Request{Path: path}, api.CursorPaging)
		return crud.Map(rules, func(r rule) entry { return entry{key: r.Prefix, value: r.Action} }), err
	},
	batchMember: "entries",
	operation: func(c change) api.Record {
		if c.op == opDelete {
			return api.Record{"op": c.op, "prefix": c.key}
		}
		return api.Record{"op": c.op, "prefix": c.key, "action": c.value}
	},
}
