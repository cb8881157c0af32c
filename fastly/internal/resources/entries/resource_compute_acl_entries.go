package entries

import (
	"context"
	"errors"
	"net/netip"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
)

var computeACLEntries = &resourceType{
	Type: container.Type{
		Noun: "the Compute ACL", IDArgument: "compute_acl_id", StoreType: "fastly_compute_acl",
		Path: func(c container.Ref) string { return api.Path("resources", "acls", c.ID, "entries") },
	},
	description: "The entries of a Compute ACL.",
	idFormat:    "{compute_acl_id}/entries", form: contents.MapForm("entries"),
	attributes: contents.MapAttribute("entries", contents.Required, "The entries, as a map from an IP range in CIDR notation to its action, `ALLOW` or `BLOCK`."),
	Rule:       ownership.Entries,
	Spelling: contents.Spelling{
		NormalizeKey: func(e contents.Entry) (contents.Entry, error) {
			prefix, err := netip.ParsePrefix(catalog.TrimSpace(e.Key))
			if err != nil {
				return e, errors.New("its key is not in CIDR notation: write one like 192.0.2.0/24 or 2001:db8::/32")
			}
			e.Key = prefix.Masked().String()
			return e, nil
		},
		NormalizeValue: func(action string) (string, error) {
			if action = strings.ToUpper(catalog.TrimSpace(action)); action != "ALLOW" && action != "BLOCK" {
				return action, errors.New("its value must be ALLOW or BLOCK")
			}
			return action, nil
		},
	},
	list: func(ctx context.Context, r *remote, _ []string) ([]contents.Entry, error) {
		type rule struct{ Prefix, Action string }
		rules, err := api.List[rule](ctx, r.client, api.Request{Path: r.Path(r.in)}, api.CursorPaging)
		return crud.Map(rules, func(found rule) contents.Entry { return contents.Entry{Key: found.Prefix, Value: found.Action} }), err
	},
	send: patch{"entries", func(_ context.Context, op operation) api.Record {
		if op.verb == opDelete {
			return api.Record{"op": op.verb, "prefix": op.Key}
		}
		return api.Record{"op": op.verb, "prefix": op.Key, "action": op.Value}
	}}.send,
	isDelayed: true, cleansText: true,
}
