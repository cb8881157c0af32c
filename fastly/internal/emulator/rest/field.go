package rest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// shape is the JSON form that a value has in a reply. The API gives some numbers and booleans as strings.
type shape int

const (
	asText          shape = iota
	asNumber              // 5
	asNumberString        // "5"
	asBoolean             // true
	asBooleanString       // "1"
	asList                // ["a"]
	asObject              // {"a": 1}
)

// Field declares one field of an object. The methods that set an option return a changed copy, so that a
// declaration can chain them.
type Field struct {
	Name         string
	shape        shape
	defaultValue string
	hasDefault   bool

	isRequired           bool
	isImmutable          bool
	isReadOnly           bool
	isOmittedFromReplies bool
	emptyIsNull          bool
	emptyRefused         bool
	IsEchoedAsNumber     bool

	normalize func(string) string
	Check     func(name, value string) error
}

// Text declares a string field.
func Text(name string) Field { return Field{Name: name} }

// Number declares an integer field.
func Number(name string) Field { return Field{Name: name, shape: asNumber} }

// NumberString declares an integer field that replies give as a string.
func NumberString(name string) Field { return Field{Name: name, shape: asNumberString} }

// Boolean declares a boolean field.
func Boolean(name string) Field { return Field{Name: name, shape: asBoolean} }

// BooleanString declares a boolean field that replies give as "0" or "1".
func BooleanString(name string) Field { return Field{Name: name, shape: asBooleanString} }

// List declares a field that holds an array of strings.
func List(name string) Field { return Field{Name: name, shape: asList} }

// Texts declares string fields that are null until they are set.
func Texts(names ...string) Schema { return MapSlice(names, Text) }

// WithDefault sets the value that the field has when a create leaves it out or a write sends null.
func (f Field) WithDefault(value string) Field { f.defaultValue, f.hasDefault = value, true; return f }

// Required makes a write fail if it leaves the field null or empty.
func (f Field) Required() Field { f.isRequired = true; return f }

// Immutable makes an update fail if it changes the field.
func (f Field) Immutable() Field { f.isImmutable = true; return f }

// ReadOnly makes a write ignore the field.
func (f Field) ReadOnly() Field { f.isReadOnly = true; return f }

// OmittedFromReplies marks a field that a request may set, according to Fastly's API reference, but that no
// recorded reply contains.
func (f Field) OmittedFromReplies() Field { f.isOmittedFromReplies = true; return f }

// EmptyAsNull makes the field store an empty string as null.
func (f Field) EmptyAsNull() Field { f.emptyIsNull = true; return f }

// KeepsEmpty undoes EmptyAsNull, which OneOf implies.
func (f Field) KeepsEmpty() Field { f.emptyIsNull = false; return f }

// NeverEmpty makes the field refuse an empty string, so that only a JSON null clears it.
func (f Field) NeverEmpty() Field { f.emptyRefused = true; return f }

// EchoedAsNumber makes the reply to a write give the field as a number if it was sent as a JSON number.
// Reads still give a string.
func (f Field) EchoedAsNumber() Field { f.IsEchoedAsNumber = true; return f }

// NormalizedBy rewrites a value before it is checked and stored.
func (f Field) NormalizedBy(normalize func(string) string) Field { f.normalize = normalize; return f }

// Trimmed makes the field drop white space from the end of a value.
func (f Field) Trimmed() Field { return f.NormalizedBy(TrimEnd) }

// TrimEnd drops the white space at the end of a value.
func TrimEnd(value string) string { return strings.TrimRightFunc(value, unicode.IsSpace) }

// CheckedBy sets the field's one check, in place of any earlier one.
func (f Field) CheckedBy(check func(name, value string) error) Field { f.Check = check; return f }

// OneOf limits the value, or each element of a list, to those allowed.
func (f Field) OneOf(allowed ...string) Field {
	return f.EmptyAsNull().CheckedBy(func(name, value string) error {
		values := []string{value}
		if f.shape == asList {
			values = DecodeList(value)
		}
		for _, one := range values {
			if !slices.Contains(allowed, one) {
				return BadRequest("Invalid value '%s' for '%s': must be one of %s", one, name, strings.Join(allowed, ", "))
			}
		}
		return nil
	})
}

// Matching makes the field refuse, with the given message, a value that does not match the pattern.
func (f Field) Matching(pattern, message string) Field {
	compiled := regexp.MustCompile(pattern)
	return f.CheckedBy(func(_, value string) error {
		if !compiled.MatchString(value) {
			return BadRequest("%s", message)
		}
		return nil
	})
}

// Between limits a number to a range that includes both ends.
func (f Field) Between(lowest, highest int) Field {
	return f.CheckedBy(func(name, value string) error {
		if n := Atoi(value); n < lowest || n > highest {
			return BadRequest("'%s' must be between %d and %d", name, lowest, highest)
		}
		return nil
	})
}

// MaxLength limits the number of characters in a value.
func (f Field) MaxLength(limit int) Field {
	return f.CheckedBy(func(name, value string) error {
		if utf8.RuneCountInString(value) > limit {
			return BadRequest("'%s' is longer than %d characters", name, limit)
		}
		return nil
	})
}

// LengthBetween limits the number of characters in a value to a range that includes both ends.
func (f Field) LengthBetween(shortest, longest int) Field {
	return f.CheckedBy(func(name, value string) error {
		if length := utf8.RuneCountInString(value); length < shortest || length > longest {
			return BadRequest("'%s' must have %d to %d characters", name, shortest, longest)
		}
		return nil
	})
}

// parse converts the text that was sent to its canonical form, and reports whether it is valid for the
// field's shape.
func (f Field) parse(sent string) (string, bool) {
	switch f.shape {
	case asNumber, asNumberString:
		n, err := strconv.Atoi(sent)
		return strconv.Itoa(n), err == nil
	case asBoolean, asBooleanString:
		on, err := strconv.ParseBool(sent)
		if on {
			return "1", true
		}
		return "0", err == nil
	case asList:
		var elements []string
		err := json.Unmarshal([]byte(sent), &elements)
		return EncodeList(elements), err == nil
	case asObject:
		var members Params
		return sent, json.Unmarshal([]byte(sent), &members) == nil
	default:
		return sent, true
	}
}

func (f Field) assign(values Values, sent Param) error {
	switch {
	case sent.Null && f.hasDefault:
		values[f.Name] = f.defaultValue
	case f.emptyRefused && sent.IsEmptyString():
		return BadRequest("'%s' cannot be empty", f.Name)
	case f.isClearedBy(sent):
		delete(values, f.Name)
	default:
		value, ok := f.parse(sent.Text)
		if !ok {
			return BadRequest("Invalid value '%s' for '%s'", sent.Text, f.Name)
		}
		if f.normalize != nil {
			value = f.normalize(value)
		}
		values[f.Name] = value
	}
	return nil
}

// isClearedBy reports whether the sent value makes the field null. An empty string does so for every
// shape but text, because it is not a number, a boolean, a list or an object.
func (f Field) isClearedBy(sent Param) bool {
	if sent.Text != "" {
		return false
	}
	return sent.Null || f.emptyIsNull || f.shape != asText
}

func (f Field) isEmpty(value string) bool {
	if f.shape == asList && value == "[]" {
		return true
	}
	return value == ""
}

// Render returns the field's value in the form that a reply gives it.
func (f Field) Render(values Values) any {
	value, set := values[f.Name]
	switch {
	case f.shape == asList:
		return DecodeList(value)
	case !set:
		return nil
	case f.shape == asNumber:
		return Atoi(value)
	case f.shape == asBoolean:
		return value == "1"
	case f.shape == asObject:
		return json.RawMessage(value)
	default:
		return value
	}
}

// Atoi reads a number that Field.parse has already accepted, so it need not return an error. Null reads as
// 0.
func Atoi(canonical string) int {
	n, _ := strconv.Atoi(canonical)
	return n
}

// EncodeList returns the text in which Values holds a list.
func EncodeList(elements []string) string {
	return string(MustJSON(append([]string{}, elements...)))
}

// DecodeList reads a list that Field.parse has already accepted. Null reads as an empty list.
func DecodeList(canonical string) []string {
	elements := []string{}
	if canonical != "" {
		if err := json.Unmarshal([]byte(canonical), &elements); err != nil {
			panic(fmt.Errorf("stored list: %w", err))
		}
	}
	return elements
}

// ObjectField declares a field that holds a JSON object.
func ObjectField(name string) Field { return Field{Name: name, shape: asObject} }
