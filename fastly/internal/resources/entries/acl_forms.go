package entries

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/aclmap"
	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// A service's ACL takes its entries in one of two forms: entry blocks, or the map that every container has.
// State holds only the form that is in use, because the size of the set is what makes Terraform slow.

const (
	blockName = "entry"

	// maxImportedBlocks is the most that an import stores as blocks. With more, the plan that follows would take minutes even if the configuration has the map.
	maxImportedBlocks = 1000
)

func entryOfACLKey(key string) entry {
	ip, subnet, negated := aclmap.Split(key)
	return entry{key: ip, subnet: subnet, negated: negated, mapKey: key}
}

// keyInMap keeps the spelling of an entry that came from a map.
func (e entry) keyInMap() string {
	if e.mapKey != "" {
		return e.mapKey
	}
	return aclmap.Key(e.key, e.subnet, e.negated)
}

func (t *containerType) takesBlocks() bool { return t.blockSchema != nil }

// arguments returns the names of the arguments that can hold the entries.
func (t *containerType) arguments() []string {
	if t.takesBlocks() {
		return []string{blockName, t.attribute}
	}
	return []string{t.attribute}
}

// hasBlocks is also true if the blocks are not known yet.
func (t *containerType) hasBlocks(object cty.Value) bool {
	if !t.takesBlocks() {
		return false
	}
	blocks := crud.RawAttribute(object, blockName)
	return !blocks.IsNull() && (!blocks.IsKnown() || blocks.LengthInt() > 0)
}

// usesACLMap reports whether a configuration, plan or state has the map where it could have blocks.
func (t *containerType) usesACLMap(object cty.Value) bool {
	return t.takesBlocks() && !t.hasBlocks(object) && !crud.RawAttribute(object, t.attribute).IsNull()
}

// argumentIn returns the name of the argument that holds the entries of a configuration, plan or state.
func (t *containerType) argumentIn(object cty.Value) string {
	if t.takesBlocks() && !t.usesACLMap(object) {
		return blockName
	}
	return t.attribute
}

func (t *containerType) changesForm(state, plan cty.Value) bool {
	return t.hasBlocks(state) && t.usesACLMap(plan) || t.usesACLMap(state) && t.hasBlocks(plan)
}

func suggestMap(ctx context.Context, plan cty.Value) {
	if blocks := plan.GetAttr(blockName); blocks.IsKnown() && !blocks.IsNull() && blocks.LengthInt() >= aclmap.ManyBlocks {
		shim.WarnOncePerPlan(ctx, "Large ACLs are faster with the entries argument", fmt.Sprintf(
			"This resource has %d entry blocks, and Terraform is slow with that many. The entries argument takes the same entries as a map, such as "+
				`{ "192.0.2.0/24" = "a comment", "!192.0.2.99" = "" }. Changing to it writes nothing to Fastly.`, blocks.LengthInt()))
	}
}

// planForm makes the changes to a plan that the two forms need.
func (t *containerType) planForm(ctx context.Context, state, plan cty.Value) {
	switch ignoresEdits := t.ignoresEdits(state, plan); {
	case ignoresEdits && t.changesForm(state, plan):
		t.planConversion(ctx, state, plan)
	case !ignoresEdits && t.usesACLMap(state) && t.usesACLMap(plan):
		shim.CallFrom(ctx).SetAttribute(t.attribute, t.keepSpellings(t.indexedEntriesIn(state), plan.GetAttr(t.attribute)))
	}
}

// keepSpellings gives each unchanged entry of a planned map the key that it has in state, so that another spelling plans nothing.
// A changed entry keeps its configured key, because that is where Terraform marks a sensitive comment.
func (t *containerType) keepSpellings(prior entries, planned cty.Value) cty.Value {
	// The SDK plans the whole map as unknown if any comment is, so the plan during the apply is free to choose the keys.
	if !planned.IsWhollyKnown() || planned.IsNull() || planned.LengthInt() == 0 {
		return planned
	}
	comments := planned.AsValueMap()
	result := make(map[string]cty.Value, len(comments))
	for key, comment := range comments {
		e := t.normalize(entryOfACLKey(key))
		held, found := prior[e.identity()]
		if !found {
			held, found = prior[otherSpellingOfAddress(e.identity())]
		}
		if found && held.negated == e.negated && held.value == crud.KnownString(comment) {
			key = held.mapKey
		}
		result[key] = comment
	}
	return cty.MapVal(result)
}

// planConversion plans the entries in state in the other form, for a resource that ignores edits to them.
func (t *containerType) planConversion(ctx context.Context, state, plan cty.Value) {
	argument, prior := t.argumentIn(plan), t.indexedEntriesIn(state)
	if !plan.GetAttr(argument).IsKnown() {
		// The configuration may turn out to have no entries, and then state stays as it is.
		shim.PlanUnknown(ctx, blockName)
		shim.PlanUnknown(ctx, t.attribute)
		return
	}
	shim.CallFrom(ctx).SetAttribute(argument, func(planned cty.Value) cty.Value {
		if argument == blockName {
			return plannedBlocks(prior, planned.Type().ElementType())
		}
		comments := map[string]cty.Value{}
		for _, e := range prior {
			comments[e.keyInMap()] = cty.StringVal(e.value)
		}
		return cty.MapVal(comments)
	}(plan.GetAttr(argument)))
}

func plannedBlocks(all entries, blockType cty.Type) cty.Value {
	if len(all) == 0 {
		return cty.ListValEmpty(blockType)
	}
	return cty.ListVal(crud.Map(slices.Collect(maps.Values(all)), func(e entry) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{
			"id": cty.UnknownVal(cty.String), "ip": cty.StringVal(e.key), "subnet": cty.StringVal(e.subnet),
			"negated": cty.BoolVal(e.negated), "comment": cty.StringVal(e.value),
		})
	}))
}

// convert applies what planConversion planned. It reads the ACL only for the IDs that blocks have.
func (t *containerType) convert(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	plan := d.GetRawPlan()
	held := t.indexedEntriesIn(plan)
	c, err := t.open(ctx, client, t.ContainerIn(plan), held)
	if err == nil {
		err = c.load(ctx)
	}
	if err != nil {
		crud.KeepPriorState(d)
		return err
	}
	return t.setEntries(d, plan, c.withIDs(held))
}

// validateACLMap calls refuse for each fault in the entries map of a service's ACL.
func (t *containerType) validateACLMap(config cty.Value, refuse func(attribute, format string, arguments ...any)) {
	comments := config.GetAttr(t.attribute)
	if !comments.IsKnown() || comments.IsNull() {
		return
	}
	if t.hasBlocks(config) && config.GetAttr(blockName).IsKnown() {
		refuse(t.attribute, "It cannot be combined with %s blocks. Move the blocks into the map, or remove %s.", blockName, t.attribute)
	}
	keys := map[string]string{}
	for elements := comments.ElementIterator(); elements.Next(); {
		name, comment := elements.Element()
		key := name.AsString()
		addresses, err := aclmap.Range(key)
		switch other, repeated := keys[addresses.String()]; {
		case err != nil:
			refuse(t.attribute, "%s: %v.", crud.Quote(key), err)
		case repeated:
			refuse(t.attribute, "%s: it is the same range as %s, so remove one of the two.", crud.Quote(key), crud.Quote(other))
		case comment.IsNull():
			// The SDK would drop the key, and an ACL would silently lack an entry.
			refuse(t.attribute, `%s: its comment is null. Write "" for an entry that has no comment.`, crud.Quote(key))
		}
		keys[addresses.String()] = key
	}
}
