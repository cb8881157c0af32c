package entries

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
	"terraform-provider-fastly/fastly/internal/shim"
)

const maxValidationErrors = 10

// validate names an entry by its position, because its key may be sensitive and Terraform does not say.
func (t *resourceType) validate(ctx context.Context, _ schema.ValidateResourceConfigFuncRequest, response *schema.ValidateResourceConfigFuncResponse) {
	config := shim.CallFrom(ctx).Config
	refuse := func(attribute, format string, arguments ...any) {
		if len(response.Diagnostics) < maxValidationErrors {
			response.Diagnostics = append(response.Diagnostics, diag.Diagnostic{
				Severity: diag.Error, Summary: "Invalid " + attribute, Detail: fmt.Sprintf(format, arguments...), AttributePath: cty.GetAttrPath(attribute),
			})
		}
	}
	if t.ManagedMode == ownership.OwnsAll && config.GetBool(t.ManageArgument, false) {
		const conflict = "%s = true deletes the keys that are not in the configuration, but %s keeps them: remove one of the two."
		if config.GetString(ownershipArgument, "") == declared {
			refuse(ownershipArgument, conflict, t.ManageArgument, `ownership = "declared"`)
		}
		if config.GetBool(skipDelete, false) {
			refuse(skipDelete, conflict, t.ManageArgument, "skip_delete = true")
		}
	}
	if t.form.LargeArguments() == nil {
		return
	}
	argument := t.form.Arguments()[0]
	all, _ := t.form.Read(config)
	_, isACL := t.form.(aclForm)
	if isACL && usesMap(config) {
		argument = aclMap
	}
	if isACL && len(config.KnownBlocks(aclBlocks)) > 0 && config.Get(aclMap).IsKnown() && !config.Get(aclMap).IsNull() {
		refuse(aclMap, "It cannot be combined with %s blocks. Move the blocks into the map, or remove %s.", aclBlocks, aclMap)
	}
	if t.maxEntries > 0 && len(all) > t.maxEntries {
		refuse(argument, "It has %d keys, and %s can hold at most %d. Remove some, or move them to another one.", len(all), t.Noun, t.maxEntries)
	}

	position := func(e contents.Entry) string { return positionInMap(config, argument, cmp.Or(e.MapKey, e.Key)) }
	if argument == aclBlocks {
		slices.SortStableFunc(all, func(a, b contents.Entry) int { return cmp.Compare(a.Identity(), b.Identity()) })
		position = func(e contents.Entry) string {
			return fmt.Sprintf("entry block %d of %d, in order of ip", slices.Index(all, e)+1, len(all))
		}
	}
	seen := make(contents.Entries, len(all))
	for _, e := range all {
		name, err := t.checkEntry(e, argument == aclMap && isACL)
		if other, repeated := seen[name]; err == nil && repeated {
			err = errors.New("it is the same range as " + position(other) + ", so remove one of the two")
		}
		if seen[name] = e; err != nil && len(response.Diagnostics) < maxValidationErrors {
			refuse(argument, "%s: %v.", position(e), err)
		}
	}
	if comments := config.Get(aclMap); isACL && comments.IsKnown() && !comments.IsNull() {
		for key, comment := range comments.AsValueMap() {
			// Other maps drop such a key, and an ACL would silently lack an entry.
			if comment.IsNull() && len(response.Diagnostics) < maxValidationErrors {
				refuse(aclMap, `%s: its comment is null. Write "" for an entry that has no comment.`, positionInMap(config, aclMap, key))
			}
		}
	}
}

// checkEntry returns the name that no other entry of the resource may have.
func (t *resourceType) checkEntry(e contents.Entry, inACLMap bool) (name string, err error) {
	if inACLMap {
		addresses, err := catalog.ACLRange(e.MapKey)
		return addresses.String(), err
	}
	normalized, err := t.NormalizeKey(e)
	if err == nil && !e.IsOpaque && t.NormalizeValue != nil {
		_, err = t.NormalizeValue(e.Value)
	}
	return normalized.Identity(), err
}

// positionInMap returns an expression for terraform console.
func positionInMap(config shim.Attributes, argument, key string) string {
	position := 0
	for other := range config.Get(argument).AsValueMap() {
		if other < key {
			position++
		}
	}
	return fmt.Sprintf("keys(%s)[%d]", argument, position)
}
