package catalog

import (
	"errors"
	"math"
	"regexp"
	"strings"
)

// The words in which fields are declared. Each returns a changed copy.

func text(name, doc string) Field   { return Field{Name: name, Doc: doc, Type: Text} }
func number(name, doc string) Field { return Field{Name: name, Doc: doc, Type: Number} }
func list(name, doc string) Field   { return Field{Name: name, Doc: doc, Type: List} }
func set(name, doc string) Field    { return Field{Name: name, Doc: doc, Type: Set} }

// flag defaults to false.
func flag(name, doc string) Field { return Field{Name: name, Doc: doc, Type: Flag, HasDefault: true} }

func block(name, doc string, fields ...Field) Field {
	return Field{Name: name, Doc: doc, Type: Block, Fields: fields}
}

func assignedID(name, doc string) Field {
	return Field{Name: name, Doc: doc, Role: Assigned, wire: "id"}
}

// pem is equal to itself with other line ends, or without its last newline.
func pem(name, doc string) Field { return text(name, doc+", in PEM format.").spelled(trimmedLines) }

// code is sent as it is, and is equal to itself with other line ends: a checkout on Windows makes no version.
func code(doc string) Field { return Field{Name: "content", Doc: doc, Code: true}.spelled(unixLines) }

var name = text(NameField, "Name, unique among the service's blocks of this kind.").required().checked(func(v Value) error {
	if strings.TrimSpace(v.Text) == "" || v.Text == "." || v.Text == ".." {
		return errors.New(`may not be blank, "." or "..": choose another`)
	}
	return nil
})

var identifierPattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_\s]*$`)

// identifier is the name of something that VCL refers to.
var identifier = name.checked(func(v Value) error {
	if !identifierPattern.MatchString(v.Text) {
		return errors.New("must start with a letter, and hold only unaccented letters, digits, underscores and spaces")
	}
	return nil
})

func (f Field) required() Field                    { f.Required = true; return f }
func (f Field) as(role Role) Field                 { f.Role = role; return f }
func (f Field) only(t ServiceType) Field           { f.Only = t; return f }
func (f Field) sensitive() Field                   { f.Secrecy = Sensitive; return f }
func (f Field) unmarkedSecret() Field              { f.Secrecy = Unmarked; return f }
func (f Field) sticky() Field                      { f.Sticky = true; return f }
func (f Field) immutable() Field                   { f.Immutable = true; return f }
func (f Field) exclusive() Field                   { f.Exclusive = true; return f }
func (f Field) omitEmpty() Field                   { f.OmitEmpty = true; return f }
func (f Field) cleared(how Clearing) Field         { f.Clearing = how; return f.omitEmpty() }
func (f Field) names(kind string) Field            { f.Target = kind; return f }
func (f Field) sentAs(wire string) Field           { f.wire = wire; return f }
func (f Field) between(low, high int) Field        { f.Range = &Range{low, high}; return f }
func (f Field) atLeast(low int) Field              { return f.between(low, math.MaxInt) }
func (f Field) atMostLong(length int) Field        { f.MaxLength = length; return f }
func (f Field) oneOf(allowed ...string) Field      { f.Allowed = allowed; return f.omitEmpty() }
func (f Field) checked(by func(Value) error) Field { f.check = by; return f }
func (f Field) compute(by func(Field) Field) Field { f.onCompute = by; return f }
func (f Field) with(change func(*Field)) Field     { change(&f); return f }
func (f Field) orText(value string) Field          { return f.or(Value{Text: value}) }
func (f Field) orNumber(value int) Field           { return f.or(Value{Number: value}) }
func (f Field) orTrue() Field                      { return f.or(Value{Flag: true}) }
func (f Field) orEmpty() Field                     { return f.or(Value{}) }
func (f Field) or(value Value) Field               { f.Default, f.HasDefault = value, true; return f }
func (f Field) noDefault() Field                   { f.Default, f.HasDefault = Value{}, false; return f }
func (f Field) orEnv(variable string) Field        { f.Env = variable; return f.orEmpty() }

// spelled makes texts equal when canonical gives the same for both.
func (f Field) spelled(canonical func(string) string) Field {
	f.canonical = func(v Value) Value { return Value{Text: canonical(v.Text)} }
	return f
}

// anyCase takes a word in any case, and sends it in lower case.
func (f Field) anyCase() Field {
	f.toWire = func(v Value) any { return strings.ToLower(v.Text) }
	return f.spelled(strings.ToLower)
}

// serverDefault makes the value that Fastly gives an empty field equal to an empty one.
func (f Field) serverDefault(value string) Field {
	return f.omitEmpty().spelled(func(text string) string {
		if text == value {
			return ""
		}
		return text
	})
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func trimmedLines(text string) string { return strings.TrimSpace(unixLines(text)) }
