package entries

import (
	"context"
	"errors"
	"net/netip"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

var computeACLEntries = &collection{
	container:   "the Compute ACL",
	description: "The entries of a Compute ACL.",
	idShape:     "{compute_acl_id}/entries",
	parents: func() crud.Attributes {
		return crud.Attributes{"compute_acl_id": crud.RequiredString("ID of the Compute ACL. Changing it replaces the resource.")}
	},
	path: func(d *schema.ResourceData) string {
		return computeACLs.path + api.Path(crud.GetString(d, "compute_acl_id"), "entries")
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
