package entries

import (
	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// aclForm holds the entries of a service's ACL as blocks or as a map. State has only the one that is in use, because the
// size of the set is what makes Terraform slow.
type aclForm struct{}

const (
	aclBlocks = "entry"
	aclMap    = "entries"
)

func (aclForm) arguments() []string        { return []string{aclBlocks, aclMap} }
func (f aclForm) largeArguments() []string { return f.arguments() }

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

func (aclForm) read(value shim.Attributes) (known []entry, hasUnknownKeys bool) {
	if usesMap(value) {
		known, hasUnknownKeys = mapForm(aclMap).read(value)
		for i, e := range known {
			known[i].key, known[i].subnet, known[i].negated = catalog.SplitACLKey(e.key)
			known[i].mapKey = e.key
		}
		return known, hasUnknownKeys
	}
	for _, block := range value.KnownBlocks(aclBlocks) {
		if !block.IsKnown() || block.AnyUnknown("ip", "subnet") {
			hasUnknownKeys = true
			continue
		}
		known = append(known, entry{
			key: block.GetString("ip", ""), subnet: block.GetString("subnet", ""), value: block.GetString("comment", ""),
			negated: block.GetBool("negated", false), id: block.GetString("id", ""), isOpaque: block.AnyUnknown("comment", "negated"),
		})
	}
	return known, hasUnknownKeys || !value.Get(aclBlocks).IsKnown()
}

// write gives a block that has no ID an unknown one, which only a plan does.
func (aclForm) write(call *shim.Call, like shim.Attributes, all entries) {
	blocks, comments := cty.ListValEmpty(call.AttributeType(aclBlocks).ElementType()), cty.NullVal(cty.Map(cty.String))
	if usesMap(like) {
		comments = mapOf(all, entry.keyInMap)
	} else if len(all) > 0 {
		blocks = cty.ListVal(crud.Map(all.identities(), func(name string) cty.Value {
			e := all[name]
			block := map[string]cty.Value{
				"id": cty.StringVal(e.id), "ip": cty.StringVal(e.key), "subnet": cty.StringVal(e.subnet), "negated": cty.BoolVal(e.negated), "comment": cty.StringVal(e.value),
			}
			if e.id == "" && !call.Planned.Exists() && call.Config.Exists() {
				block["id"] = cty.UnknownVal(cty.String)
			}
			if e.isOpaque {
				block["negated"], block["comment"] = cty.UnknownVal(cty.Bool), cty.UnknownVal(cty.String)
			}
			return cty.ObjectVal(block)
		}))
	}
	call.SetAttribute(aclBlocks, blocks)
	call.SetAttribute(aclMap, comments)
}

// keyInMap keeps the spelling of an entry that came from a map.
func (e entry) keyInMap() string {
	if e.mapKey != "" {
		return e.mapKey
	}
	return catalog.ACLKey(e.key, e.subnet, e.negated)
}
