package check

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// value is a value in Terraform's JSON. A plan writes it as two trees of the same shape: one has what is known, and the
// other has true in the place of what is not.
type value struct{ known, unknown any }

func (v value) isUnknown() bool { return v.unknown == true }

func (v value) isNull() bool { return v.known == nil && !v.isUnknown() }

// hasUnknown reports whether the value, or one of its elements, is unknown.
func (v value) hasUnknown() bool {
	return v.isUnknown() || slices.ContainsFunc(v.elements(), value.isUnknown)
}

func (v value) member(name string) value {
	known, _ := v.known.(map[string]any)
	unknown, _ := v.unknown.(map[string]any)
	return value{known[name], unknown[name]}
}

func (v value) elements() []value {
	known, _ := v.known.([]any)
	unknown, _ := v.unknown.([]any)
	elements := make([]value, max(len(known), len(unknown)))
	for i, element := range known {
		elements[i].known = element
	}
	for i, element := range unknown {
		elements[i].unknown = element
	}
	return elements
}

func (v value) text() string {
	text, _ := v.known.(string)
	return text
}

func (v value) texts() (texts []string) {
	for _, element := range v.elements() {
		texts = append(texts, element.text())
	}
	return texts
}

// objects converts the blocks of one kind.
func (v value) objects(fields catalog.Fields) (objects []catalog.Object) {
	if v.hasUnknown() {
		return []catalog.Object{catalog.UnknownObject()}
	}
	for _, element := range v.elements() {
		objects = append(objects, element.object(fields))
	}
	return objects
}

func (v value) object(fields catalog.Fields) catalog.Object {
	object := catalog.Object{}
	for i := range fields {
		if member := v.member(fields[i].Name); !member.isNull() {
			object[fields[i].Name] = member.as(&fields[i])
		}
	}
	return object
}

func (v value) as(field *catalog.Field) catalog.Value {
	switch {
	case v.hasUnknown():
		return catalog.Unknown
	case field.Type == catalog.Block:
		if blocks := v.objects(field.Fields); blocks != nil {
			return catalog.Value{Block: blocks[0]}
		}
	}
	number, _ := v.known.(float64)
	return catalog.Value{Text: v.text(), Number: int(number), Bool: v.known == true, List: v.texts()}
}
