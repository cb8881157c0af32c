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

// boolean defaults to false.
func boolean(name, doc string) Field {
	return Field{Name: name, Doc: doc, Type: Bool, HasDefault: true}
}

func block(name, doc string, fields ...Field) Field {
	return Field{Name: name, Doc: doc, Type: Block, Fields: fields}
}

func assignedID(name, doc string) Field {
	return Field{Name: name, Doc: doc, Role: AssignedID, wireName: "id"}
}

// pem is equal to itself with other line ends, or without its last newline.
func pem(name, doc string) Field { return text(name, doc+", in PEM format.").comparedAs(trimmedLines) }

// vclContent is sent as it is, and is equal to itself with other line ends: a checkout on Windows makes no version.
func vclContent(doc string) Field {
	return Field{Name: "content", Doc: doc, IsVCL: true}.comparedAs(unixLines)
}

var name = text(NameField, "Name, unique among the service's blocks of this kind.").required().validatedBy(func(v Value) error {
	if strings.TrimSpace(v.Text) == "" || v.Text == "." || v.Text == ".." {
		return errors.New(`may not be blank, "." or "..": choose another`)
	}
	return nil
})

var identifierPattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_\s]*$`)

// identifier is the name of something that VCL refers to.
var identifier = name.validatedBy(func(v Value) error {
	if !identifierPattern.MatchString(v.Text) {
		return errors.New("must start with a letter, and hold only unaccented letters, digits, underscores and spaces")
	}
	return nil
})

func (f Field) required() Field                             { f.Required = true; return f }
func (f Field) withRole(role Role) Field                    { f.Role = role; return f }
func (f Field) onlyOn(t ServiceType) Field                  { f.Only = t; return f }
func (f Field) sensitive() Field                            { f.Secrecy = Sensitive; return f }
func (f Field) sensitiveUnlessOfficial() Field              { f.Secrecy = SensitiveUnlessOfficial; return f }
func (f Field) keptWhenOmitted() Field                      { f.KeptWhenOmitted = true; return f }
func (f Field) immutable() Field                            { f.Immutable = true; return f }
func (f Field) unique() Field                               { f.Unique = true; return f }
func (f Field) omitEmpty() Field                            { f.OmitEmpty = true; return f }
func (f Field) clearedBy(how Clearing) Field                { f.Clearing = how; return f.omitEmpty() }
func (f Field) refersTo(kind string) Field                  { f.RefersTo = kind; return f }
func (f Field) sentAs(wire string) Field                    { f.wireName = wire; return f }
func (f Field) between(low, high int) Field                 { f.Range = &Range{low, high}; return f }
func (f Field) atLeast(low int) Field                       { return f.between(low, math.MaxInt) }
func (f Field) maxLength(length int) Field                  { f.MaxLength = length; return f }
func (f Field) oneOf(allowed ...string) Field               { f.Allowed = allowed; return f.omitEmpty() }
func (f Field) validatedBy(by func(Value) error) Field      { f.check = by; return f }
func (f Field) changedOnCompute(by func(Field) Field) Field { f.onCompute = by; return f }
func (f Field) with(change func(*Field)) Field              { change(&f); return f }
func (f Field) defaultText(value string) Field              { return f.defaultValue(Value{Text: value}) }
func (f Field) defaultNumber(value int) Field               { return f.defaultValue(Value{Number: value}) }
func (f Field) defaultTrue() Field                          { return f.defaultValue(Value{Bool: true}) }
func (f Field) defaultEmpty() Field                         { return f.defaultValue(Value{}) }
func (f Field) defaultValue(value Value) Field              { f.Default, f.HasDefault = value, true; return f }
func (f Field) noDefault() Field                            { f.Default, f.HasDefault = Value{}, false; return f }
func (f Field) defaultFromEnv(variable string) Field        { f.Env = variable; return f.defaultEmpty() }

// comparedAs makes texts equal when canonical gives the same for both.
func (f Field) comparedAs(canonical func(string) string) Field {
	f.canonical = func(v Value) Value { return Value{Text: canonical(v.Text)} }
	return f
}

// anyCase takes a word in any case, and sends it in lower case.
func (f Field) anyCase() Field {
	f.toWire = func(v Value) any { return strings.ToLower(v.Text) }
	return f.comparedAs(strings.ToLower)
}

// serverDefault makes the value that Fastly gives an empty field equal to an empty one.
func (f Field) serverDefault(value string) Field {
	return f.omitEmpty().comparedAs(func(text string) string {
		if text == value {
			return ""
		}
		return text
	})
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func trimmedLines(text string) string { return strings.TrimSpace(unixLines(text)) }
