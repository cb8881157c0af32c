package emulator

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

// field declares one field of an object. The methods that set an option return a changed copy, so that a
// declaration can chain them.
type field struct {
	name         string
	shape        shape
	defaultValue string
	hasDefault   bool

	isRequired           bool
	isImmutable          bool
	isReadOnly           bool
	isOmittedFromReplies bool
	emptyIsNull          bool
	emptyRefused         bool
	isEchoedAsNumber     bool

	normalize func(string) string
	check     func(name, value string) error
	target    *reference
}

func text(name string) field          { return field{name: name} }
func number(name string) field        { return field{name: name, shape: asNumber} }
func numberString(name string) field  { return field{name: name, shape: asNumberString} }
func boolean(name string) field       { return field{name: name, shape: asBoolean} }
func booleanString(name string) field { return field{name: name, shape: asBooleanString} }
func list(name string) field          { return field{name: name, shape: asList} }

// texts declares string fields that are null until they are set.
func texts(names ...string) schema { return mapSlice(names, text) }

// withDefault sets the value that the field has when a create leaves it out or a write sends null.
func (f field) withDefault(value string) field { f.defaultValue, f.hasDefault = value, true; return f }

func (f field) required() field  { f.isRequired = true; return f }
func (f field) immutable() field { f.isImmutable = true; return f }
func (f field) readOnly() field  { f.isReadOnly = true; return f }

// omittedFromReplies marks a field that a request may set, according to Fastly's API reference, but that no
// recorded reply contains.
func (f field) omittedFromReplies() field { f.isOmittedFromReplies = true; return f }

// emptyAsNull makes the field store an empty string as null.
func (f field) emptyAsNull() field { f.emptyIsNull = true; return f }

// keepsEmpty undoes emptyAsNull, which oneOf and refersTo imply.
func (f field) keepsEmpty() field { f.emptyIsNull = false; return f }

// neverEmpty makes the field refuse an empty string, so that only a JSON null clears it.
func (f field) neverEmpty() field { f.emptyRefused = true; return f }

// echoedAsNumber makes the reply to a write give the field as a number if it was sent as a JSON number.
// Reads still give a string.
func (f field) echoedAsNumber() field { f.isEchoedAsNumber = true; return f }

func (f field) normalizedBy(normalize func(string) string) field { f.normalize = normalize; return f }

func (f field) trimmed() field { return f.normalizedBy(trimEnd) }

func trimEnd(value string) string { return strings.TrimRightFunc(value, unicode.IsSpace) }

func (f field) checkedBy(check func(name, value string) error) field { f.check = check; return f }

func (f field) oneOf(allowed ...string) field {
	return f.emptyAsNull().checkedBy(func(name, value string) error {
		values := []string{value}
		if f.shape == asList {
			values = decodeList(value)
		}
		for _, one := range values {
			if !slices.Contains(allowed, one) {
				return badRequest("Invalid value '%s' for '%s': must be one of %s", one, name, strings.Join(allowed, ", "))
			}
		}
		return nil
	})
}

// matching makes the field refuse, with the given message, a value that does not match the pattern.
func (f field) matching(pattern, message string) field {
	compiled := regexp.MustCompile(pattern)
	return f.checkedBy(func(_, value string) error {
		if !compiled.MatchString(value) {
			return badRequest("%s", message)
		}
		return nil
	})
}

func (f field) between(lowest, highest int) field {
	return f.checkedBy(func(name, value string) error {
		if n := atoi(value); n < lowest || n > highest {
			return badRequest("'%s' must be between %d and %d", name, lowest, highest)
		}
		return nil
	})
}

func (f field) maxLength(limit int) field {
	return f.checkedBy(func(name, value string) error {
		if utf8.RuneCountInString(value) > limit {
			return badRequest("'%s' is longer than %d characters", name, limit)
		}
		return nil
	})
}

func (f field) lengthBetween(shortest, longest int) field {
	return f.checkedBy(func(name, value string) error {
		if length := utf8.RuneCountInString(value); length < shortest || length > longest {
			return badRequest("'%s' must have %d to %d characters", name, shortest, longest)
		}
		return nil
	})
}

// parse converts the text that was sent to its canonical form, and reports whether it is valid for the
// field's shape.
func (f field) parse(sent string) (string, bool) {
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
		return encodeList(elements), err == nil
	case asObject:
		var members params
		return sent, json.Unmarshal([]byte(sent), &members) == nil
	default:
		return sent, true
	}
}

func (f field) assign(values fieldValues, sent param) error {
	switch {
	case sent.null && f.hasDefault:
		values[f.name] = f.defaultValue
	case f.emptyRefused && sent.isEmptyString():
		return badRequest("'%s' cannot be empty", f.name)
	case f.isClearedBy(sent):
		delete(values, f.name)
	default:
		value, ok := f.parse(sent.text)
		if !ok {
			return badRequest("Invalid value '%s' for '%s'", sent.text, f.name)
		}
		if f.normalize != nil {
			value = f.normalize(value)
		}
		values[f.name] = value
	}
	return nil
}

// isClearedBy reports whether the sent value makes the field null. An empty string does so for every
// shape but text, because it is not a number, a boolean, a list or an object.
func (f field) isClearedBy(sent param) bool {
	if sent.text != "" {
		return false
	}
	return sent.null || f.emptyIsNull || f.shape != asText
}

func (f field) isEmpty(value string) bool {
	if f.shape == asList && value == "[]" {
		return true
	}
	return value == ""
}

func (f field) render(values fieldValues) any {
	value, set := values[f.name]
	switch {
	case f.shape == asList:
		return decodeList(value)
	case !set:
		return nil
	case f.shape == asNumber:
		return atoi(value)
	case f.shape == asBoolean:
		return value == "1"
	case f.shape == asObject:
		return json.RawMessage(value)
	default:
		return value
	}
}

// atoi reads a number that field.parse has already accepted, so it need not return an error. Null reads as
// 0.
func atoi(canonical string) int {
	n, _ := strconv.Atoi(canonical)
	return n
}

func encodeList(elements []string) string {
	return string(mustJSON(append([]string{}, elements...)))
}

// decodeList reads a list that field.parse has already accepted. Null reads as an empty list.
func decodeList(canonical string) []string {
	elements := []string{}
	if canonical != "" {
		if err := json.Unmarshal([]byte(canonical), &elements); err != nil {
			panic(fmt.Errorf("stored list: %w", err))
		}
	}
	return elements
}
