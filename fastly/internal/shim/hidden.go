package shim

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Terraform puts the sensitive marks of the plan on whatever state an apply returns, even one that failed. An old secret that
// was being moved or removed would then have no mark, and the next plan would print it.
//
// So a failed update that changed nothing returns no state, and Terraform keeps the old one with its marks. Any other returns
// a placeholder for each text that the plan does not have in the same place, and keeps the texts in private state until an
// apply succeeds. A resource's own code never sees a placeholder. They are numbered, because a digest of a short secret
// could be reversed.

// PlaceholderPrefix starts each text that stands for one that may be a secret.
const PlaceholderPrefix = catalog.PlaceholderPrefix

// placedText is a text of a resource's value, and its path. The elements of a set share one path, because they share one mark.
type placedText struct{ Path, Text string }

func placeholder(index int) string { return fmt.Sprintf("%sold text %d)", PlaceholderPrefix, index+1) }

// stateAfterFailure returns what Terraform should store, which is null if neither state nor private state has changed.
func (c *Call) stateAfterFailure(state, prior, planned *tfprotov5.DynamicValue, priorPrivate []byte) *tfprotov5.DynamicValue {
	value := c.decode(state, c.types.whole)
	if !present(value) || !c.Prior.Exists() {
		return state
	}
	if bytes.Equal(priorPrivate, c.private) && value.RawEquals(c.decode(prior, c.types.whole)) {
		return c.encode(cty.NullVal(c.types.whole), c.types.whole)
	}
	seen := map[placedText]bool{}
	c.rewriteTexts(planned, func(text placedText) string {
		seen[text] = true
		return text.Text
	})
	c.rewriteTexts(state, func(text placedText) string {
		if !seen[text] {
			seen[text], c.hidden = true, append(c.hidden, text)
		}
		return text.Text
	})
	return c.hide(state)
}

// hide is also for the result of a refresh, which reads the same texts from Fastly again.
func (c *Call) hide(state *tfprotov5.DynamicValue) *tfprotov5.DynamicValue {
	if c.hidden == nil {
		return state
	}
	placeholders := map[placedText]string{}
	for i, text := range c.hidden {
		placeholders[text] = placeholder(i)
	}
	return c.rewriteTexts(state, func(text placedText) string {
		return cmp.Or(placeholders[text], text.Text)
	})
}

// reveal undoes hide.
func (c *Call) reveal(state *tfprotov5.DynamicValue) *tfprotov5.DynamicValue {
	if c.hidden == nil {
		return state
	}
	originals := map[string]string{}
	for i, text := range c.hidden {
		originals[placeholder(i)] = text.Text
	}
	return c.rewriteTexts(state, func(text placedText) string {
		if original, isHidden := originals[text.Text]; isHidden {
			return original
		}
		return text.Text
	})
}

// withPlaceholders names the arguments and blocks that have a placeholder.
func (c *Call) withPlaceholders(config *tfprotov5.DynamicValue) (names []string) {
	if config == nil || !bytes.Contains(config.MsgPack, []byte(PlaceholderPrefix)) {
		return nil
	}
	for name, raw := range c.split(config) {
		if bytes.Contains(raw, []byte(PlaceholderPrefix)) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// placeholdersAsUnknown lets a placeholder pass for a key, a URL or the like. Terraform validates a configuration before it applies
// ignore_changes, so only the plan can tell whether the placeholder would be sent.
func (c *Call) placeholdersAsUnknown(config *tfprotov5.DynamicValue) *tfprotov5.DynamicValue {
	for _, name := range c.withPlaceholders(config) {
		if argument := c.declared().SchemaMap()[name]; argument != nil && (argument.Type == schema.TypeString || argument.Sensitive) {
			unknown := c.encode(cty.UnknownVal(c.AttributeType(name)), c.AttributeType(name))
			config = c.copyAttributes(config, encodedObject{name: unknown.MsgPack}, []string{name})
		}
	}
	return config
}

// refusePlaceholders keeps a placeholder from reaching Fastly.
func (c *Call) refusePlaceholders(request *tfprotov5.PlanResourceChangeRequest, sentOnDemand string) {
	mayStay := func(name string) bool { return name == sentOnDemand && c.split(request.PriorState) != nil }
	if names := slices.DeleteFunc(c.withPlaceholders(request.Config), mayStay); len(names) > 0 {
		c.refusePlaceholderIn(strings.Join(names, " and "))
	}
}

// RefusePlaceholder refuses the plan if a string argument has a placeholder.
func (c *Call) RefusePlaceholder(name string) {
	if strings.Contains(c.Config.GetString(name, ""), PlaceholderPrefix) {
		c.refusePlaceholderIn(name)
	}
}

func (c *Call) refusePlaceholderIn(arguments string) {
	c.Refuse("A placeholder is in "+arguments,
		"Text that starts with "+strconv.Quote(PlaceholderPrefix)+" stands for text that may be a secret, and this plan would send it to Fastly. "+
			"If export wrote this configuration, set the argument's variable to the real value. If Terraform generated it, "+
			"put there the value that Fastly has, from a sensitive variable if it is a secret. Otherwise, it comes from the state of a failed apply: "+
			"apply that resource once with the argument in its configuration, and not in ignore_changes.")
}

// rewriteTexts replaces each text that a configuration can mark, the keys of maps included.
func (c *Call) rewriteTexts(encoded *tfprotov5.DynamicValue, replace func(placedText) string) *tfprotov5.DynamicValue {
	value := c.decode(encoded, c.types.whole)
	if !present(value) {
		return encoded
	}
	r := rewriter{replace: replace, fingerprints: map[string]bool{}}
	for _, kind := range c.kinds {
		for i := range kind.Fields {
			if field := &kind.Fields[i]; field.Secrecy == catalog.Fingerprinted {
				r.fingerprints[field.Name] = true
			}
		}
	}
	return c.encode(r.rewrite(value, "", &schema.Schema{Elem: c.declared()}), c.types.whole)
}

type rewriter struct {
	replace func(placedText) string
	// fingerprints names the attributes for which state holds a hash, and not the text.
	fingerprints map[string]bool
}

// rewrite is given the schema of the argument or the block that the value is, or is an element of.
func (r rewriter) rewrite(value cty.Value, path string, declared *schema.Schema) cty.Value {
	switch valueType := value.Type(); {
	case !present(value):
	case valueType == cty.String && value.AsString() != "":
		return cty.StringVal(r.replace(placedText{path, value.AsString()}))
	case valueType.IsObjectType():
		attributes := value.AsValueMap()
		members := declared.Elem.(*schema.Resource).SchemaMap()
		for _, name := range slices.Sorted(maps.Keys(attributes)) {
			if member := members[name]; member != nil && r.takesMarks(name, member) {
				attributes[name] = r.rewrite(attributes[name], path+"."+name, member)
			}
		}
		return cty.ObjectVal(attributes)
	case valueType.IsMapType() && value.LengthInt() > 0:
		elements, rewritten := value.AsValueMap(), map[string]cty.Value{}
		for _, key := range slices.Sorted(maps.Keys(elements)) {
			rewritten[r.replace(placedText{path, key})] = r.rewrite(elements[key], path+"."+key, declared)
		}
		return cty.MapVal(rewritten)
	case valueType.IsListType() && value.LengthInt() > 0:
		elements := value.AsValueSlice()
		for i, element := range elements {
			elementPath := path
			if declared.Type != schema.TypeSet {
				elementPath += "." + strconv.Itoa(i)
			}
			elements[i] = r.rewrite(element, elementPath, declared)
		}
		return cty.ListVal(elements)
	}
	return value
}

// takesMarks is false for what only the provider sets, such as an ID, and for what is hidden whatever the configuration says.
func (r rewriter) takesMarks(name string, attribute *schema.Schema) bool {
	return (attribute.Optional || attribute.Required) && !attribute.Sensitive && !r.fingerprints[name]
}
