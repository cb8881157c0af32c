package entries

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
	"terraform-provider-fastly/fastly/internal/shim"
)

// maxImportedBlocks is the most that an import stores as blocks. With more, the plan that follows would take minutes even if the configuration has the map.
const maxImportedBlocks = 1000

var aclEntries = &resourceType{
	Type: container.Type{
		Noun: "the ACL", IDArgument: "acl_id", Collection: "acl",
		Path: func(c container.Ref) string { return api.ACLEntriesPath(c.Service, c.ID) },
	},
	description: "The entries of a service's ACL. Changes take effect at once, without a new service version.",
	idFormat:    "{service_id}/{acl_id}", form: aclForm{}, attributes: aclAttributes, maxEntries: api.MaxACLEntries,
	Rule: ownership.Entries, manageAfterImport: true,
	cleansText: true,
	Spelling: contents.Spelling{
		NormalizeKey:   normalizeAddress,
		NormalizeValue: func(comment string) (string, error) { return strings.TrimSuffix(catalog.PlainFile(comment), "\r"), nil },
		Meaning: func(identity string) string {
			addresses, _ := catalog.ACLRange(identity)
			return addresses.String()
		},
	},
	list: func(ctx context.Context, r *remote, _ []string) ([]contents.Entry, error) {
		listed, err := r.client.ACLEntries(ctx, r.Path(r.in))
		return crud.Map(listed, entryOfACL), err
	},
	send: patch{"entries", aclOperation}.send, importer: importACL, checkPlan: suggestMap,
}

func aclAttributes() crud.Attributes {
	return crud.Attributes{
		aclMap: crud.OptionalStrings(schema.TypeMap, "The entries, as a map from an IP address or a CIDR range to its comment, which may be `\"\"`. A leading `!` negates an entry. "+
			"No two keys may stand for the same range. There can be up to 10,000. It cannot be combined with `entry` blocks, and is much faster for a large ACL. "+
			"A configuration with neither form leaves the entries as they are, so write `entries = {}` to delete the last one."),
		aclBlocks: {
			Type: schema.TypeSet, Optional: true, MaxItems: api.MaxACLEntries,
			Description: "An IP address or range. Each entry must have a different combination of `ip` and `subnet`. There can be up to 10,000, but use `entries` for more than a few hundred.",
			Elem: &schema.Resource{Schema: crud.Attributes{
				"id":      crud.ComputedString("ID of the entry."),
				"ip":      {Type: schema.TypeString, Required: true, Description: "An IPv4 or IPv6 address, without a prefix length."},
				"subnet":  crud.OptionalString("The prefix length in bits. Without it, the entry matches a single address."),
				"negated": crud.OptionalBool("Excludes the address or range from the ACL instead of including it."),
				"comment": crud.OptionalString("A free-form comment on the entry."),
			}},
		},
	}
}

func aclOperation(_ context.Context, op operation) api.Record {
	record := api.Record{"op": op.verb}
	if op.verb != opCreate {
		record["id"] = op.ID
	}
	if op.verb != opDelete {
		record["ip"], record["comment"], record["negated"] = op.Key, op.Value, map[bool]int{true: 1}[op.Negated]
		if bits, err := strconv.Atoi(op.Subnet); err == nil {
			record["subnet"] = bits
		}
	}
	return record
}

// importACL chooses the form by the import ID and the ACL's size, because Terraform does not show an import the configuration.
func importACL(ctx context.Context, t *resourceType, client *api.Client, d *schema.ResourceData) error {
	id, asksForMap := strings.CutSuffix(d.Id(), catalog.ACLMapImportSuffix)
	d.SetId(id)
	if err := crud.SplitID(d, t.idFormat); err != nil {
		return fmt.Errorf("%w, or %s to import the entries map", err, t.idFormat+catalog.ACLMapImportSuffix)
	}
	all, err := t.importAll(ctx, client, d)
	var like shim.Attributes
	if asksForMap || len(all) > maxImportedBlocks {
		like.Value = cty.ObjectVal(map[string]cty.Value{aclMap: cty.MapValEmpty(cty.String)})
	}
	t.form.Write(shim.CallFrom(ctx), like, all)
	return err
}

func suggestMap(ctx context.Context, _ *resourceType, _ change, _ any) error {
	if count := len(shim.CallFrom(ctx).Config.KnownBlocks(aclBlocks)); count >= catalog.ManyACLBlocks {
		shim.WarnOncePerPlan(ctx, "Large ACLs are faster with the entries argument", fmt.Sprintf(
			"This resource has %d entry blocks, and Terraform is slow with that many. The entries argument takes the same entries as a map, such as "+
				`{ "192.0.2.0/24" = "a comment", "!192.0.2.99" = "" }. Changing to it writes nothing to Fastly.`, count))
	}
	return nil
}

func entryOfACL(a api.ACLEntry) contents.Entry {
	e := contents.Entry{ID: a.ID, Key: a.IP, Value: a.Comment, Negated: a.Negated != 0}
	if a.Subnet != nil {
		e.Subnet = strconv.Itoa(int(*a.Subnet))
	}
	return e
}

func normalizeAddress(e contents.Entry) (_ contents.Entry, err error) {
	e.Key, e.Subnet, err = catalog.NormalizeACLEntry(e.Key, e.Subnet)
	return e, err
}

// aclForm holds the entries of a service's ACL as blocks or as a map. State has only the one that is in use, because the
// size of the set is what makes Terraform slow.
type aclForm struct{}

const (
	aclBlocks = "entry"
	aclMap    = "entries"
)

func (aclForm) Arguments() []string        { return []string{aclBlocks, aclMap} }
func (f aclForm) LargeArguments() []string { return f.Arguments() }

// hasBlocks is also true if the blocks are not known yet.
func hasBlocks(value shim.Attributes) bool {
	return !value.Get(aclBlocks).IsKnown() || len(value.KnownBlocks(aclBlocks)) > 0
}

func usesMap(value shim.Attributes) bool { return !hasBlocks(value) && !value.Get(aclMap).IsNull() }

// hasNoOneForm is true of a configuration that has neither form or both. Terraform gives a provider such a configuration when
// ignore_changes lists one form, and state and the file have different ones. So it cannot be taken as a wish to change any entry.
func hasNoOneForm(config shim.Attributes) bool {
	blocks, comments := config.Get(aclBlocks), config.Get(aclMap)
	if !blocks.IsKnown() || !comments.IsKnown() {
		return false
	}
	if hasBlocks(config) {
		return !comments.IsNull() && comments.LengthInt() > 0
	}
	return comments.IsNull()
}

func (aclForm) Read(value shim.Attributes) (known []contents.Entry, hasUnknownKeys bool) {
	if usesMap(value) {
		known, hasUnknownKeys = contents.MapForm(aclMap).Read(value)
		for i, e := range known {
			known[i].Key, known[i].Subnet, known[i].Negated = catalog.SplitACLKey(e.Key)
			known[i].MapKey = e.Key
		}
		return known, hasUnknownKeys
	}
	for _, block := range value.KnownBlocks(aclBlocks) {
		if !block.IsKnown() || block.AnyUnknown("ip", "subnet") {
			hasUnknownKeys = true
			continue
		}
		known = append(known, contents.Entry{
			Key: block.GetString("ip", ""), Subnet: block.GetString("subnet", ""), Value: block.GetString("comment", ""),
			Negated: block.GetBool("negated", false), ID: block.GetString("id", ""), IsOpaque: block.AnyUnknown("comment", "negated"),
		})
	}
	return known, hasUnknownKeys || !value.Get(aclBlocks).IsKnown()
}

// Write gives a block that has no ID an unknown one, which only a plan does.
func (aclForm) Write(call *shim.Call, like shim.Attributes, all contents.Entries) {
	blocks, comments := cty.ListValEmpty(call.AttributeType(aclBlocks).ElementType()), cty.NullVal(cty.Map(cty.String))
	if usesMap(like) {
		comments = contents.MapOf(all, keyInMap)
	} else if len(all) > 0 {
		blocks = cty.ListVal(crud.Map(all.Identities(), func(name string) cty.Value {
			e := all[name]
			block := map[string]cty.Value{
				"id": cty.StringVal(e.ID), "ip": cty.StringVal(e.Key), "subnet": cty.StringVal(e.Subnet), "negated": cty.BoolVal(e.Negated), "comment": cty.StringVal(e.Value),
			}
			if e.ID == "" && !call.Planned.Exists() && call.Config.Exists() {
				block["id"] = cty.UnknownVal(cty.String)
			}
			if e.IsOpaque {
				block["negated"], block["comment"] = cty.UnknownVal(cty.Bool), cty.UnknownVal(cty.String)
			}
			return cty.ObjectVal(block)
		}))
	}
	call.SetAttribute(aclBlocks, blocks)
	call.SetAttribute(aclMap, comments)
}

// keyInMap keeps the spelling of an entry that came from a map.
func keyInMap(e contents.Entry) string {
	if e.MapKey != "" {
		return e.MapKey
	}
	return catalog.ACLKey(e.Key, e.Subnet, e.Negated)
}
