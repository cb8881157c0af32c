package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// marks says which values of one resource are sensitive. A mark on any side counts for all of them: state has no marks after
// an import, and Terraform 1.5 drops a mark from the new value when the old one keeps it.
type marks struct {
	// sides are the resource's values before and after the change, and before and after the refresh.
	sides   []planjson.Value
	fields  map[place]bool
	reasons map[place]string // reasons explains each object that Terraform marks only because it marks its whole collection.
	// inSets says why objects and fields of marked sets are hidden, and paths has the arguments that have a mark in any block.
	inSets map[place]report.Hidden
	paths  map[string]bool
	// configuration is nil for a resource that does not change.
	configuration *planjson.Arguments
}

// place is a field of an object. With no field, it is the object, and with no key either, every object of the kind.
type place struct{ kind, key, field string }

// inlineConditions stands for those fields of an object that Fastly holds as conditions.
const inlineConditions = "inline conditions"

func newMarks(sides ...planjson.Value) marks {
	return marks{sides: sides, fields: map[place]bool{}, reasons: map[place]string{}, inSets: map[place]report.Hidden{}, paths: map[string]bool{}}
}

// hasAttribute reports whether an attribute of the resource has a mark in it.
func (m marks) hasAttribute(name string) bool {
	return slices.ContainsFunc(m.sides, func(side planjson.Value) bool { return side.Member(name).HasSensitive() })
}

func (m marks) hasWhole(attribute string) bool {
	return slices.ContainsFunc(m.sides, func(side planjson.Value) bool { return side.Member(attribute).IsSensitive() })
}

// addPaths reads the marks of a resource by argument. It ignores positions, because a block may have another one on another side.
func (m marks) addPaths(path string, value planjson.Value) {
	if value.IsSensitive() {
		m.paths[path] = true
	} else if value.HasSensitive() {
		for _, element := range value.Elements() {
			m.addPaths(path, element)
		}
		for _, name := range value.Keys() {
			m.addPaths(join(path, name), value.Member(name))
		}
	}
}

// hasPath reports whether there is a mark on an argument, on a block that it is in, or on a part of it.
func (m marks) hasPath(path string) bool {
	for marked := range m.paths {
		if marked == "" || strings.HasPrefix(path+".", marked+".") || strings.HasPrefix(marked, path+".") {
			return true
		}
	}
	return false
}

func (m marks) addField(kind, key string, field *catalog.Field) {
	m.fields[place{kind, key, field.Name}] = true
	if field.IsInline() {
		m.fields[place{kind, key, inlineConditions}] = true
	}
}

// addAttributes reads the marks of a kind whose fields are attributes of the resource itself.
func (m marks) addAttributes(kind *catalog.Kind) {
	for i := range kind.Fields {
		if field := &kind.Fields[i]; m.hasAttribute(field.Name) {
			for _, side := range m.sides {
				m.addField(kind.Name, kind.Key(side.Object(kind.Fields)), field)
			}
		}
	}
}

// addBlocks reads the marks of one kind of block. Terraform marks single values in a list, but a set only as a whole.
func (m marks) addBlocks(kind *catalog.Kind) {
	// Marks go by position in the configuration, and a name may be elsewhere in state, or in the other form.
	if kind.Name == catalog.Domain && (m.hasAttribute(model.DomainsArgument) || m.hasAttribute(kind.Name)) {
		m.reasons[place{kind: kind.Name}] = "No domains are named, because Terraform marks some of them as sensitive."
		return
	}
	if !m.hasAttribute(kind.Name) {
		return
	}
	storedAs := kind.Name
	if kind.Shape == catalog.Ordered {
		storedAs = catalog.Header
	}
	var inSet func(catalog.Object, *catalog.Field) planjson.Mark
	if m.hasWhole(kind.Name) {
		inSet = m.configuration.SetMarks(kind)
	}
	for position, side := range m.sides {
		for _, block := range side.Member(kind.Name).Elements() {
			object := block.Object(kind.Fields)
			key := kind.Key(object)
			for i := range kind.Fields {
				field, mark := &kind.Fields[i], planjson.Unmarked
				if inSet == nil && block.Member(field.Name).HasSensitive() {
					m.addField(storedAs, key, field)
				} else if inSet != nil && object.Has(field.Name) {
					mark = inSet(object, field)
				}
				switch {
				case mark == planjson.Unproved:
					m.addUnproved(place{storedAs, key, field.Name}, position == plannedSide)
					if field.IsInline() {
						m.addUnproved(place{storedAs, key, inlineConditions}, position == plannedSide)
					}
				case mark == planjson.Marked && field.Name == catalog.NameField:
					m.reasons[place{storedAs, key, ""}] = fmt.Sprintf(markedSet, kind.Name)
				case mark == planjson.Marked:
					m.addField(storedAs, key, field)
					m.inSets[place{storedAs, key, ""}] = report.Sensitive
				}
			}
		}
	}
}

// plannedSide is the position in sides of the value after the change.
const plannedSide = 1

func (m marks) addUnproved(at place, isPlanned bool) {
	if isPlanned {
		m.inSets[at] = report.Unproved
	} else if m.inSets[at] == "" {
		m.inSets[at] = report.OldUnproved
	}
}

const markedSet = "Terraform marks all %s blocks as sensitive if one value is, so whatever may be that value is hidden."

// isEmpty is true of most resources, which spares finding the place of each of their changes.
func (m marks) isEmpty() bool { return len(m.fields)+len(m.reasons)+len(m.inSets) == 0 }

// explain says why a change has hidden values, if that is not for a mark of their own.
func (m marks) explain(change model.Change) string {
	if m.isEmpty() {
		return ""
	}
	if object, _ := placeOf(change); m.inSets[object] == report.Sensitive {
		return cmp.Or(m.reasonForWhole(change), fmt.Sprintf(markedSet, object.kind))
	}
	return m.reasonForWhole(change)
}

// unproved says which of a field's values the plan does not prove to have no mark, if any.
func (m marks) unproved(change model.Change, field string) report.Hidden {
	if m.isEmpty() {
		return ""
	}
	object, isInline := placeOf(change)
	if object.field = field; isInline && field != catalog.NameField {
		object.field = inlineConditions
	}
	if m.inSets[object] == report.OldUnproved && change.Before == nil {
		return ""
	}
	return m.inSets[object]
}

// placeOf returns the object that has a change's marks, which for an inline condition is the block that it is written in.
func placeOf(change model.Change) (object place, isInline bool) {
	if kind, key, isInline := catalog.InlineOwner(change.Object().Name()); isInline && change.Kind.Name == catalog.Condition {
		return place{kind, key, ""}, true
	}
	return place{change.Kind.Name, change.Kind.Key(change.Object()), ""}, false
}

func (m marks) reasonForWhole(change model.Change) string {
	object, _ := placeOf(change)
	return cmp.Or(m.reasons[object], m.reasons[place{kind: object.kind}])
}

// hides reports whether a field is marked. The field may be the name.
func (m marks) hides(change model.Change, field string) bool {
	if m.isEmpty() {
		return false
	}
	object, isInline := placeOf(change)
	nameIsHidden := change.Kind.HasNames() && m.fields[place{object.kind, object.key, catalog.NameField}]
	switch reference := change.Kind.Fields.Get(field); {
	case m.reasonForWhole(change) != "":
		return true
	case field == catalog.NameField && change.Kind.HasNames():
		return nameIsHidden
	case nameIsHidden && reference.RefersTo == catalog.Condition:
		return true // A reference to an inline condition has the object's name in it.
	case isInline:
		field = inlineConditions
	}
	return m.fields[place{object.kind, object.key, field}]
}

// Only text from the configuration has marks. Any old text may have come from Fastly, by this plan's refresh or an earlier
// one, and so may hold a secret that nothing marks. It is shown only on request, unless the plan proves it harmless.

// hides is a report.Hides.
func (r *resource) hides(change model.Change, field string) report.Hidden {
	switch unproved := r.marks.unproved(change, field); {
	case r.marks.hides(change, field):
		return report.Sensitive
	case !r.showsText && unproved != "":
		return unproved
	case r.showsText, field == catalog.NameField && change.Kind.HasNames() && (change.After != nil || !r.hasKeysFromFastly):
		return ""
	case field == catalog.NameField && change.Kind.HasNames():
		return report.OldText
	case catalog.IsIdentifier(field):
		return ""
	case r.carriesOldText && !r.isDeclared(change.Kind, field, change.Object()):
		return report.PossiblySensitive
	case r.isDeclared(change.Kind, field, change.Before):
		return ""
	}
	return report.OldText
}

// isDeclared reports whether an object's text is the field's default, or a constant of the configuration, and so no secret from Fastly.
func (r *resource) isDeclared(kind *catalog.Kind, field string, object catalog.Object) bool {
	text, declared := object[field].Text, kind.Fields.Get(field)
	return text != "" && (declared != nil && text == declared.Default.Text || r.marks.configuration.HasConstant(field, text))
}

const (
	fromFastlyNote = "Text that may have come from Fastly is hidden, because nothing marks a secret in it. To see it, add --show-text."
	unprovedNote   = "Terraform marks blocks that can have credentials as a whole, and the plan does not prove that the values hidden in them have no mark of their own. " +
		"It cannot trace an old value, a local or a dynamic block. To see them, add --show-text."
)

// noteHiddenText says why values are hidden that are not known to be marked, and how to see them.
func noteHiddenText(result *report.Report) {
	var fromFastly, unproved bool
	for _, resource := range result.Resources {
		for _, change := range resource.Changes {
			fromFastly, unproved = fromFastly || change.HidesUnmarkedText, unproved || change.HidesUnproved
		}
	}
	if fromFastly {
		result.Notes = append(result.Notes, fromFastlyNote)
	}
	if unproved {
		result.Notes = append(result.Notes, unprovedNote)
	}
}

// allowForPlaceholders is for the state that a failed apply left, which cannot be compared with the plan in full.
func (r *resource) allowForPlaceholders() {
	if r.StateOnly || !r.before.HasPlaceholder() {
		return
	}
	r.note("An earlier apply failed, so state has placeholders for some old text. Each is listed as a change, though it may be the same as the new text.")
	for i, danger := range r.dangers {
		if r.Action == update && danger.Type != report.ReleasesDraft || danger.Type == report.WeakerProtection || danger.Type == report.WiderAccess {
			r.dangers[i].Message = "Possibly, because a failed apply left placeholders in state: " + strings.ToLower(danger.Message[:1]) + danger.Message[1:]
		}
	}
}
