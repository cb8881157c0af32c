package catalog

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
)

// WireName returns the field's name in the API.
func (f *Field) WireName() string { return cmp.Or(f.wireName, f.Name) }

// ToWire returns a value in the form that a request needs.
func (f *Field) ToWire(v Value) any {
	switch {
	case f.toWire != nil:
		return f.toWire(v)
	case f.Type == Number:
		return v.Number
	case f.Type == Bool && v.Bool:
		return "1"
	case f.Type == Bool:
		return "0"
	case f.Type == Block:
		members := map[string]any{}
		for i := range f.Fields {
			member := &f.Fields[i]
			members[member.WireName()] = member.ToWire(v.Block[member.Name])
		}
		return members
	}
	return v.Text
}

// FromWire converts a record from the API to an object. It reads only the fields that the record has and for which keep returns
// true.
func (fields Fields) FromWire(record map[string]any, keep func(*Field) bool) (Object, error) {
	object := make(Object, len(fields))
	for i := range fields {
		field := &fields[i]
		raw, present := record[field.WireName()]
		if !present || !keep(field) {
			continue
		}
		if field.fromWire != nil {
			raw = field.fromWire(raw)
		}
		value, err := field.FromJSON(raw)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", field.WireName(), err)
		}
		object[field.Name] = value
	}
	return object, nil
}

var errWrongType = errors.New("the value has the wrong type")

// FromJSON converts a value that was decoded with json.Number. It is lenient because Fastly returns numbers and flags both as
// strings and as JSON's own types, and returns an unset value as null or "".
func (f *Field) FromJSON(raw any) (value Value, err error) {
	switch raw := raw.(type) {
	case nil:
		return Value{}, nil
	case string:
		return f.parse(raw)
	case json.Number:
		return f.parse(raw.String())
	case bool:
		if f.Type == Bool {
			return Value{Bool: raw}, nil
		}
	case []any:
		if f.Type == List || f.Type == Set {
			return textsFromJSON(raw)
		}
	case map[string]any:
		if f.Type == Block {
			value.Block, err = f.Fields.FromWire(raw, func(*Field) bool { return true })
			if len(value.Block) == 0 {
				value.Block = nil
			}
			return value, err
		}
	}
	return Value{}, errWrongType
}

func textsFromJSON(items []any) (value Value, err error) {
	for _, item := range items {
		text, isText := item.(string)
		if !isText {
			return Value{}, errWrongType
		}
		value.List = append(value.List, text)
	}
	return value, nil
}

func (f *Field) parse(text string) (value Value, err error) {
	switch {
	case f.Type == Text || text == "":
		value.Text = text
	case f.Type == Number:
		value.Number, err = strconv.Atoi(text)
	case f.Type == Bool:
		value.Bool, err = strconv.ParseBool(text)
	default:
		err = errWrongType
	}
	if err != nil {
		return Value{}, errWrongType
	}
	return value, nil
}
