package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Type is the type of a field's value.
type Type int

// The types of value.
const (
	Text Type = iota
	Number
	Bool
	List  // of text, in order
	Set   // of text
	Block // at most one nested block
)

// Role says where a field's value lives.
type Role int

// The roles of a field.
const (
	Versioned       Role = iota // in a version at Fastly
	Immediate                   // at Fastly, outside any version
	AssignedID                  // Fastly chooses it: an ID
	StateOnly                   // in state only
	InlineCondition             // a statement, from which the provider makes a condition
)

// Secrecy says how a field's value is kept from view.
type Secrecy int

// Every level but Public keeps the value out of all that the provider prints.
const (
	Public                  Secrecy = iota
	SensitiveUnlessOfficial         // as Sensitive, except on the official resource types, whose schema does not mark it
	Sensitive                       // Terraform hides it too
	Fingerprinted                   // plan and state hold a hash of it
)

// Clearing says how an update empties a field.
type Clearing int

// The ways to clear a field.
const (
	SendEmpty Clearing = iota
	SendNull
	Recreate // the API may refuse an empty value, but deleting and creating always works in a draft
)

// Range is inclusive.
type Range struct{ Min, Max int }

// Field declares one attribute of a kind.
type Field struct {
	Name    string
	Doc     string
	Type    Type
	Role    Role
	Secrecy Secrecy
	Only    ServiceType // "" for both
	Fields  Fields      // of a Block

	Required        bool
	Default         Value
	HasDefault      bool
	Env             string // a variable that comes before Default
	KeptWhenOmitted bool   // left out, it keeps the value that it had
	KeptWhenEmpty   bool   // so does an empty value

	Allowed   []string
	Range     *Range
	MaxLength int // in characters
	IsVCL     bool

	RefersTo         string // the kind whose object this names
	ConditionType    string // which type of condition that has to be
	CopiesReferenced bool   // Fastly copies the target on save, so its change needs another
	IsMembership     bool   // the names are links with requests of their own

	Immutable         bool
	Unique            bool   // no two objects may hold the same value, even for a moment
	Excludes          string // the field that this one resets, and may not be sent with
	Clearing          Clearing
	OmitEmpty         bool // left out of a create when empty
	DefaultedByFastly bool // Fastly replaces an empty value with one of its own
	ChangesOnClone    bool // an ID that every clone changes

	// ConditionField names the field that will refer to an Inline field's condition; "" while that is unknown.
	ConditionField func(Object) string
	// ConflictsWith are the references that may not be set beside an Inline field.
	ConflictsWith []string

	wireName  string
	check     func(Value) error
	canonical func(Value) Value
	toWire    func(Value) any
	fromWire  func(any) any
	onCompute func(Field) Field
}

// Fields are in the order of their declaration.
type Fields []Field

// Get returns nil for a name that is not declared.
func (fields Fields) Get(name string) *Field {
	for i := range fields {
		if fields[i].Name == name {
			return &fields[i]
		}
	}
	return nil
}

// IsSecret is true of a value that is never printed or exported.
func (f *Field) IsSecret() bool { return f.Secrecy != Public }

// EffectiveDefault is the value of a field that the configuration leaves out.
func (f *Field) EffectiveDefault() Value {
	if f.Env != "" {
		return Value{Text: cmp.Or(os.Getenv(f.Env), f.Default.Text)}
	}
	return f.Default
}

// Canonical returns the one spelling of all those that mean the same to Fastly.
func (f *Field) Canonical(v Value) Value {
	if v.Unknown {
		return v
	}
	// Terraform keeps all text in this form, whatever Fastly holds.
	v.Text = norm.NFC.String(v.Text)
	if f.canonical != nil {
		v = f.canonical(v)
	}
	if f.Type == Set {
		v.List = slices.Compact(slices.Sorted(slices.Values(v.List)))
	}
	return v
}

// HasCanonicalForm is true if different values can be Equal.
func (f *Field) HasCanonicalForm() bool { return f.canonical != nil }

// Equal is false if either value is unknown.
func (f *Field) Equal(a, b Value) bool {
	if a.Unknown || b.Unknown || (a.Block == nil) != (b.Block == nil) {
		return false
	}
	for i := range f.Fields {
		if member := &f.Fields[i]; !member.Equal(a.Block[member.Name], b.Block[member.Name]) {
			return false
		}
	}
	same := func(a, b Value) bool {
		return a.Text == b.Text && a.Number == b.Number && a.Bool == b.Bool && slices.Equal(a.List, b.List)
	}
	return same(a, b) || same(f.Canonical(a), f.Canonical(b))
}

// IsEmpty is true of any spelling of the empty value.
func (f *Field) IsEmpty(v Value) bool { return f.Canonical(v).Empty() }

// Format spells a number, a flag or a text.
func (f *Field) Format(v Value) string {
	switch f.Type {
	case Number:
		return strconv.Itoa(v.Number)
	case Bool:
		return strconv.FormatBool(v.Bool)
	case List, Set:
		return strings.Join(v.List, ", ")
	default:
		return v.Text
	}
}

// maxCodeBytes is Fastly's 1 MB, read generously so that the plan never refuses what the API would take.
const maxCodeBytes = 1 << 20

// Check says what is wrong with a configured value, without repeating it.
func (f *Field) Check(v Value) error {
	switch {
	case v.Unknown || f.Type == Text && v.Text == "" && !f.Required && f.Default.Empty():
		return nil
	case f.Allowed != nil && !slices.Contains(f.Allowed, f.Format(f.Canonical(v))):
		return errors.New("must be one of " + strings.Join(f.Allowed, ", "))
	case f.Range != nil && v.Number < f.Range.Min:
		return fmt.Errorf("must be at least %d", f.Range.Min)
	case f.Range != nil && v.Number > f.Range.Max:
		return fmt.Errorf("must be at most %d", f.Range.Max)
	case f.MaxLength > 0 && len([]rune(v.Text)) > f.MaxLength:
		return fmt.Errorf("has %d characters and Fastly takes %d: shorten it", len([]rune(v.Text)), f.MaxLength)
	case f.IsVCL && len(v.Text) > maxCodeBytes:
		return fmt.Errorf("has %d bytes and Fastly takes %d: split it", len(v.Text), maxCodeBytes)
	case f.check != nil:
		return f.check(v)
	}
	return nil
}
