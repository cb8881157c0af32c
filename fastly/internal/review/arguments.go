package review

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// Schemas returns the schema of one of the provider's resource types, or nil for a type that it lacks.
type Schemas func(resourceType string) map[string]*schema.Schema

// argumentsKind is the kind of the change that has a resource's own arguments. A nested block has its path as its kind.
const argumentsKind = "arguments"

// level is a resource, or one nested block of it, on both sides of a change.
type level struct {
	// path is as in a.b, and label as in a[0].b[1]. Both are empty for the resource.
	path, label   string
	schema        map[string]*schema.Schema
	before, after planjson.Value
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

// listArguments adds the changes to a resource's arguments, from its schema. What the schema lacks is read from the values.
// It leaves out the paths in listed, which have been described as a service's objects or as contents.
func (r *resource) listArguments(listed map[string]bool) {
	r.Detailed = true
	for _, side := range r.marks.sides {
		r.marks.addPaths("", side)
	}
	r.listLevel(level{schema: r.schemas(r.Type), before: r.before, after: r.after}, listed)
}

func (r *resource) listLevel(at level, listed map[string]bool) {
	kind := &catalog.Kind{Name: argumentsKind, Shape: catalog.TopLevel}
	change := model.Change{Kind: kind, Action: model.Update, Before: catalog.Object{}, After: catalog.Object{}}
	var nested []level
	for _, name := range memberNames(at) {
		old, next, bothExist := at.before.Member(name), at.after.Member(name), at.before.Exists() && at.after.Exists()
		if bothExist && isIdentical(old, next) {
			continue // Nearly all are.
		}
		declared, path := at.schema[name], join(at.path, name)
		switch isBlock := holdsBlocks(declared, old) || holdsBlocks(declared, next); {
		case path == "id" || isReadOnly(declared) || listed[path] && (!isBlock || next.IsUnknown()):
		case bothExist && sameValue(old, next):
		case slices.Contains(manageArguments, path) && isImported(r.before): // The import stored the old value, which nobody chose.
		case isBlock && !next.IsUnknown():
			for _, pair := range pairBlocks(level{path, join(at.label, name), nestedSchema(declared), old, next}, declared) {
				if !listed[path] || pair.before.Exists() && pair.after.Exists() {
					nested = append(nested, pair)
				}
			}
		case !isEmpty(old) || !isEmpty(next) || declared != nil && declared.Required:
			field := fieldOf(name, declared, old, next)
			kind.Fields = append(kind.Fields, field)
			change.Before[name], change.After[name] = valueOf(field, old), valueOf(field, next)
		}
	}
	for i := range kind.Fields {
		change.Fields = append(change.Fields, &kind.Fields[i])
	}
	if at.before.IsNull() {
		change.Action, change.Before = model.Create, nil
	} else if at.after.IsNull() {
		change.Action, change.After = model.Delete, nil
	}
	if kind.Fields != nil || at.path != "" && nested == nil && change.Action != model.Update {
		r.Changes = append(r.Changes, r.describeLevel(at, change))
	}
	for _, pair := range nested {
		r.listLevel(pair, listed)
	}
}

func (r *resource) describeLevel(at level, change model.Change) report.Change {
	described := report.Describe(change, func(_ model.Change, name string) report.Hidden {
		switch old := at.before.Member(name); {
		case r.marks.hasPath(join(at.path, name)):
			return report.Sensitive
		case r.showsText || catalog.IsIdentifier(name) || r.isHarmless(name, at.schema[name], old, at.after.Member(name)):
			return ""
		}
		return report.OldText
	})
	described.Kind, described.Label = cmp.Or(at.path, argumentsKind), cmp.Or(at.label, argumentsKind)
	for i := range described.Fields {
		field := &described.Fields[i]
		if declared := at.schema[field.Name]; declared != nil && declared.Type == schema.TypeFloat {
			field.Before, field.After = asFloat(field.Before), asFloat(field.After)
		}
		// A nested block has no identity from one refresh to the next, so its whole type counts.
		argument, _, _ := strings.Cut(join(at.path, field.Name), ".")
		if r.wasChangedOutside(argument) {
			field.UndoesOutside, described.UndoesOutside = change.Action == model.Update, true
		}
	}
	return described
}

// wasChangedOutside is for the types that are described from their schemas alone. The others compare objects.
func (r *resource) wasChangedOutside(argument string) bool {
	changed, isKnown := r.changedOutside[argument]
	if !isKnown && r.changedOutside != nil {
		changed = r.hasDrift() && r.after.Exists() && !sameValue(r.beforeRefresh.Member(argument), r.afterRefresh.Member(argument))
		r.changedOutside[argument] = changed
	}
	return changed
}

// isHarmless reports whether the plan proves that old text holds no secret from Fastly. That is so of an address, of what is read from
// a certificate, of a value that the schema documents, and of text that the configuration has.
func (r *resource) isHarmless(name string, declared *schema.Schema, old, next planjson.Value) bool {
	if certificatesIn(old) != nil {
		return true
	}
	configured := map[string]bool{}
	for _, text := range textsOf(next) {
		configured[text] = true
	}
	return !slices.ContainsFunc(textsOf(old), func(text string) bool {
		_, notAddress := netip.ParseAddr(text)
		_, notPrefix := netip.ParsePrefix(text)
		isDocumented := declared != nil && strings.Contains(declared.Description, "`"+text+"`")
		return notAddress != nil && notPrefix != nil && !isDocumented && !configured[text] && !r.marks.configuration.HasConstant(name, text)
	})
}

func asFloat(value any) any {
	if text, isText := value.(string); isText {
		number, _ := strconv.ParseFloat(text, 64) // No value reads as 0, as it does for a whole number.
		return number
	}
	return value
}

func memberNames(at level) []string {
	old, next := at.before.Keys(), at.after.Keys()
	if slices.Equal(old, next) {
		return old
	}
	return model.SortedSet(old, next)
}

func isReadOnly(declared *schema.Schema) bool {
	return declared != nil && declared.Computed && !declared.Optional
}

func nestedSchema(declared *schema.Schema) map[string]*schema.Schema {
	if declared != nil {
		if block, isBlock := declared.Elem.(*schema.Resource); isBlock {
			return block.SchemaMap()
		}
	}
	return nil
}

// holdsBlocks takes an object that the schema lacks for a map, whose keys are text and may be secret.
func holdsBlocks(declared *schema.Schema, value planjson.Value) bool {
	if declared != nil {
		return nestedSchema(declared) != nil
	}
	return slices.ContainsFunc(value.Elements(), planjson.Value.IsObject)
}

// pairBlocks matches the old blocks of one type with the new ones, and leaves out those that stay the same, so that an insertion is one change.
func pairBlocks(all level, declared *schema.Schema) (pairs []level) {
	old, next := all.before.Elements(), all.after.Elements()
	partners, taken := map[int]int{}, map[int]bool{}
	match := func(keyOf func(planjson.Value) string) {
		waiting := map[string][]int{}
		for i, block := range old {
			if !taken[i] {
				key := keyOf(block)
				waiting[key] = append(waiting[key], i)
			}
		}
		for j, block := range next {
			if _, has := partners[j]; !has {
				if key := keyOf(block); len(waiting[key]) > 0 {
					partners[j], taken[waiting[key][0]], waiting[key] = waiting[key][0], true, waiting[key][1:]
				}
			}
		}
	}
	match(canonical)
	unchanged := maps.Clone(partners)
	if onlyMoves := len(taken) == len(old) && len(old) == len(next); onlyMoves && (declared == nil || declared.Type == schema.TypeList) {
		clear(partners)
		clear(taken)
		clear(unchanged)
	}
	// Blocks that must have a name are told apart by it, and others by their order.
	name := all.schema[catalog.NameField]
	match(func(block planjson.Value) string {
		if name == nil || !name.Required {
			return ""
		}
		return block.Member(catalog.NameField).Text()
	})
	add := func(index int, before, after planjson.Value) {
		label := fmt.Sprintf("%s[%d]", all.label, index)
		if declared != nil && declared.MaxItems == 1 {
			label = all.label
		}
		pairs = append(pairs, level{all.path, label, all.schema, before, after})
	}
	for i, block := range old {
		if !taken[i] {
			add(i, block, planjson.Value{})
		}
	}
	for j, block := range next {
		_, isUnchanged := unchanged[j]
		if i, has := partners[j]; !has {
			add(j, planjson.Value{}, block)
		} else if !isUnchanged || old[i].Exists() != block.Exists() {
			add(j, old[i], block)
		}
	}
	return pairs
}

// fieldOf declares an argument as the catalog would, so that it is described as the arguments of a service's blocks are.
func fieldOf(name string, declared *schema.Schema, old, next planjson.Value) catalog.Field {
	// No value equals this default, so all that an object has is shown when it comes or goes.
	field := catalog.Field{Name: name, Default: catalog.Unknown}
	if declared != nil && (declared.Sensitive || declared.WriteOnly) {
		field.Secrecy = catalog.Sensitive
	}
	switch {
	case declared != nil && declared.Type == schema.TypeFloat:
		field.Allowed = []string{} // The catalog has only whole numbers, so this one is text that is not free.
	case declared != nil && declared.Type == schema.TypeInt:
		field.Type = catalog.Number
	case old.IsBool() || next.IsBool():
		field.Type = catalog.Bool
	case old.IsNumber() || next.IsNumber():
		field.Allowed = []string{}
	case len(old.Elements())+len(next.Elements()) > 2*maxListed:
		// A long list is text with a line for each element, so that it gets a diff.
	case old.IsList() || next.IsList() || old.IsObject() || next.IsObject() || certificatesIn(old) != nil || certificatesIn(next) != nil:
		field.Type = catalog.List
	}
	return field
}

func valueOf(field catalog.Field, value planjson.Value) catalog.Value {
	texts := textsOf(value)
	switch {
	case value.HasUnknown():
		return catalog.Unknown
	case field.Type == catalog.List || texts == nil:
		return catalog.Value{List: texts}
	case value.IsList():
		return catalog.Value{Text: strings.Join(texts, "\n") + "\n"}
	}
	number, _ := strconv.Atoi(texts[0]) // Only the member that suits the field's type is read.
	return catalog.Value{Text: texts[0], Number: number, Bool: texts[0] == "true"}
}

// textsOf returns what is known of a value: itself, the elements of a list, each key of a map with its value, or each certificate in PEM text.
func textsOf(value planjson.Value) (texts []string) {
	switch {
	case value.IsNull() || value.IsUnknown():
	case value.IsBool():
		return []string{strconv.FormatBool(value.True())}
	case value.IsNumber():
		return []string{strconv.FormatFloat(value.Number(), 'f', -1, 64)}
	case certificatesIn(value) != nil:
		return describeCertificates(certificatesIn(value))
	case value.Text() != "":
		return []string{value.Text()}
	}
	for _, element := range value.Elements() {
		texts = append(texts, textsOf(element)...)
	}
	for key, member := range value.Members() {
		if !member.IsNull() {
			texts = append(texts, key+" = "+strings.Join(textsOf(member), ", "))
		}
	}
	return texts
}

func isEmpty(value planjson.Value) bool { return canonical(value) == "" }

func isIdentical(old, next planjson.Value) bool { return !next.HasUnknown() && old.Equal(next) }

func sameValue(old, next planjson.Value) bool {
	return !next.HasUnknown() && canonical(old) == canonical(next)
}

// canonical gives equal values the same text. The SDK does not tell null from false, 0 or an empty value, so all of those give "".
func canonical(value planjson.Value) string {
	return string(appendCanonical(make([]byte, 0, 512), value))
}

func appendCanonical(to []byte, value planjson.Value) []byte {
	switch {
	case value.IsNull():
		return to
	case value.IsUnknown():
		return append(to, unknownValue...)
	case !value.IsList() && !value.IsObject():
		if text := strings.Join(textsOf(value), "\n"); value.Text() != "" || text != "" && text != "0" && text != "false" {
			return appendCounted(to, text)
		}
	}
	for _, element := range value.Elements() {
		to = append(appendCanonical(append(to, '['), element), ']')
	}
	for key, member := range value.Members() {
		start := len(to)
		to = append(appendCounted(to, key), '{')
		opened := len(to)
		if to = appendCanonical(to, member); len(to) > opened {
			to = append(to, '}')
		} else {
			to = to[:start]
		}
	}
	return to
}

// appendCounted puts its length before a text, so that nothing in the text can be taken for its end.
func appendCounted(to []byte, text string) []byte {
	return append(append(strconv.AppendInt(to, int64(len(text)), 10), ':'), text...)
}

// listOtherArguments adds what the description of a service, a pinned resource or contents leaves out:
// the arguments that only Terraform reads, and those that this provider lacks.
func (r *resource) listOtherArguments() {
	if !r.before.Exists() || !r.after.Exists() {
		return
	}
	key := listedKey{resourceType: r.Type}
	if planjson.IsService(r.Type) {
		key.serviceType = r.state(r.after).Type
	}
	if r.plan.listedPaths[key] == nil {
		r.plan.listedPaths[key] = listedPaths(key.resourceType, key.serviceType)
	}
	r.listArguments(r.plan.listedPaths[key])
}

type listedKey struct {
	resourceType string
	serviceType  catalog.ServiceType
}

// listedPaths returns the paths of the arguments that are described as objects or as contents.
func listedPaths(resourceType string, serviceType catalog.ServiceType) map[string]bool {
	listed := map[string]bool{}
	var add func(path string, fields catalog.Fields)
	add = func(path string, fields catalog.Fields) {
		for _, field := range fields {
			listed[join(path, field.Name)] = field.Role != catalog.StateOnly && field.Role != catalog.AssignedID
			add(join(path, field.Name), field.Fields)
		}
	}
	for _, kind := range planjson.PinnedKinds(resourceType) {
		add("", kind.Fields)
	}
	if planjson.IsService(resourceType) {
		listed[model.DomainsArgument] = true
		for _, kind := range catalog.For(serviceType) {
			if kind.Shape == catalog.TopLevel {
				add("", kind.Fields)
			} else {
				listed[kind.Name] = true
				add(kind.Name, kind.Fields)
			}
		}
	}
	if contents, has := containers[resourceType]; has {
		add("", contents.kind.Fields)
		maps.Copy(listed, contentArguments)
	}
	return listed
}

// contentArguments are the arguments that a container's read function reads, apart from the fields of its kind.
var contentArguments = map[string]bool{
	"items": true, "entries": true, "key": true, "entry": true, "entry.ip": true, "entry.subnet": true, "entry.negated": true, "entry.comment": true,
}
