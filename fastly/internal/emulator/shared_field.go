package emulator

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// shape is how a value looks in a reply.
type shape int

const (
	asText    shape = iota
	asNumber        // 5
	asDigits        // "5"
	asBoolean       // true
	asFlag          // "1"
	asList          // ["a"]
	asObject        // {"a": 1}
)

// field declares one member of an object. Its methods return a changed copy, so that they chain.
type field struct {
	name       string
	shape      shape
	fallback   string
	hasDefault bool

	isRequired    bool
	isImmutable   bool
	isReadOnly    bool
	isUnreported  bool
	emptyIsNull   bool
	emptyRefused  bool
	echoesNumbers bool

	normalize func(string) string
	check     func(name, value string) error
	target    *reference
}

func text(name string) field    { return field{name: name} }
func number(name string) field  { return field{name: name, shape: asNumber} }
func digits(name string) field  { return field{name: name, shape: asDigits} }
func boolean(name string) field { return field{name: name, shape: asBoolean} }
func flag(name string) field    { return field{name: name, shape: asFlag} }
func list(name string) field    { return field{name: name, shape: asList} }

// texts declares plain strings that are null until set.
func texts(names ...string) schema {
	var fields schema
	for _, name := range names {
		fields = append(fields, text(name))
	}
	return fields
}

// or sets the value that the field has when left out or sent as null.
func (f field) or(value string) field { f.fallback, f.hasDefault = value, true; return f }

func (f field) required() field  { f.isRequired = true; return f }
func (f field) immutable() field { f.isImmutable = true; return f }
func (f field) readOnly() field  { f.isReadOnly = true; return f }

// unreported marks a field that the reference accepts and no recorded reply holds.
func (f field) unreported() field { f.isUnreported = true; return f }

// nullable stores an empty string as null.
func (f field) nullable() field { f.emptyIsNull = true; return f }

// neverEmpty refuses an empty string, so that only a null clears the field.
func (f field) neverEmpty() field { f.emptyRefused = true; return f }

// echoed makes a write's reply repeat a JSON number as a number, though reads give digits.
func (f field) echoed() field { f.echoesNumbers = true; return f }

func (f field) normalized(normalize func(string) string) field { f.normalize = normalize; return f }

func (f field) trimmed() field { return f.normalized(trimEnd) }

func trimEnd(value string) string { return strings.TrimRightFunc(value, unicode.IsSpace) }

func (f field) checked(check func(name, value string) error) field { f.check = check; return f }

func (f field) oneOf(allowed ...string) field {
	return f.nullable().checked(func(name, value string) error {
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

func (f field) between(lowest, highest int) field {
	return f.checked(func(name, value string) error {
		if n := atoi(value); n < lowest || n > highest {
			return badRequest("'%s' must be between %d and %d", name, lowest, highest)
		}
		return nil
	})
}

func (f field) maxLength(limit int) field {
	return f.checked(func(name, value string) error {
		if utf8.RuneCountInString(value) > limit {
			return badRequest("'%s' is longer than %d characters", name, limit)
		}
		return nil
	})
}

// parse turns what was sent into canonical text.
func (f field) parse(sent string) (string, bool) {
	switch f.shape {
	case asNumber, asDigits:
		n, err := strconv.Atoi(sent)
		return strconv.Itoa(n), err == nil
	case asBoolean, asFlag:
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

func (f field) assign(values record, sent param) error {
	switch {
	case sent.null && f.hasDefault:
		values[f.name] = f.fallback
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

func (f field) render(values record) any {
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

// atoi reads a number that parse has already accepted; null reads as 0.
func atoi(canonical string) int {
	n, _ := strconv.Atoi(canonical)
	return n
}

func encodeList(elements []string) string {
	return string(mustJSON(append([]string{}, elements...)))
}

// decodeList reads a list that parse has already accepted; null reads as empty.
func decodeList(canonical string) []string {
	elements := []string{}
	if canonical != "" {
		if err := json.Unmarshal([]byte(canonical), &elements); err != nil {
			panic(fmt.Errorf("stored list: %w", err))
		}
	}
	return elements
}
