package report

import (
	"path"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// detail says how much of a change is described.
type detail int

const (
	// briefDetail has no free text, because Terraform does not tell a provider which values are sensitive.
	briefDetail detail = iota
	// fullDetail adds the text values of updates.
	fullDetail
	// commandDetail adds the values of the objects that come and go, and says why a value is hidden.
	commandDetail
)

// Hides says whether a field of a changed object is sensitive, or may be. The field may be the name.
type Hides func(change model.Change, field string) Hidden

// These two are answers of a Hides, for a value of any type in a set that Terraform marks as a whole.
// A Field has them as PossiblySensitive and OldText.
const (
	// Unproved is for a value that the plan does not prove to have no mark.
	Unproved Hidden = "unproved"
	// OldUnproved is Unproved for the old value alone.
	OldUnproved Hidden = "old_unproved"
)

// inField returns the reason as a Field has it.
func (h Hidden) inField() Hidden {
	switch h {
	case Unproved:
		return PossiblySensitive
	case OldUnproved:
		return OldText
	}
	return h
}

// noteHidden records why something is hidden, if --show-text would show it.
func (c *Change) noteHidden(reason Hidden) {
	c.HidesUnmarkedText = c.HidesUnmarkedText || reason == OldText || reason == PossiblySensitive
	c.HidesUnproved = c.HidesUnproved || reason == OldUnproved || reason == Unproved
}

// HidesNothing is for changes that have no marks. Credentials are hidden all the same.
func HidesNothing(model.Change, string) Hidden { return "" }

// HidesAllText is for two versions, all of whose text is from Fastly.
func HidesAllText(_ model.Change, field string) Hidden {
	if field == catalog.NameField {
		return ""
	}
	return PossiblySensitive
}

// Describe returns all that may be shown of a change.
func Describe(change model.Change, hides Hides) Change {
	d := describer{change, commandDetail, hides, &lastEdit{}}
	described := d.describe()
	described.digest = d.digest(d.fieldsToShow())
	return described
}

// DescribeAlone is Describe for a change that no other resource can repeat, which spares its digest.
func DescribeAlone(change model.Change, hides Hides) Change {
	return describer{change, commandDetail, hides, &lastEdit{}}.describe()
}

type describer struct {
	model.Change
	detail detail
	hides  Hides
	edit   *lastEdit
}

func (d describer) describe() Change {
	described := Change{Action: actions[d.Action], Kind: d.Kind.Name, Fields: []Field{}}
	isNamed := d.Kind.HasNames() && d.Action != model.Undecided && !d.Object().IsUnknown()
	var name Hidden
	if isNamed {
		name = d.hides(d.Change, catalog.NameField)
	}
	switch object := d.Object(); {
	case object.IsUnknown():
		described.Label = d.Kind.Name + " " + unknownValue
		if d.Kind.Path != "" || d.Kind.Versionless {
			described.Label = d.Kind.Name + " blocks " + unknownValue
		}
	case name == Sensitive:
		described.Label = d.Kind.Name + " (sensitive name)"
	case d.Action != model.Undecided && catalog.HasPlaceholder(object.Name()):
		described.Label = d.Kind.Name + " (old name hidden)"
	case name.inField() == OldText:
		described.noteHidden(name)
		described.Label = d.Kind.Name + " (old name hidden)"
	case name != "":
		described.noteHidden(name)
		described.Label = d.Kind.Name + " (name hidden)"
	case isNamed:
		described.Name = catalog.HideURLPasswords(object.Name())
		described.Label = model.Label(d.Kind, catalog.Object{catalog.NameField: {Text: described.Name}})
	case d.Kind.Name == catalog.Package && d.After["filename"].Text != "" && d.hides(d.Change, "filename") != Sensitive:
		described.Label = d.Kind.Name + " " + Quote(path.Base(d.After["filename"].Text))
	case d.Kind.Name == catalog.Package && object.Name() != "":
		described.Label = d.Kind.Name + " " + Quote(object.Name())
	default:
		described.Label = model.Label(d.Kind, object)
	}
	for _, field := range d.fieldsToShow() {
		before, after := d.Before[field.Name], d.After[field.Name]
		var fields []Field
		hidden := d.hides(d.Change, field.Name)
		if d.Kind.Name == catalog.Products && hidden != Sensitive {
			fields = d.product(field, before, after, hidden)
		} else if field.Type == catalog.Block && d.detail == commandDetail && hidden != Sensitive && !after.Unknown {
			fields = d.settings(field, before, after, hidden)
		} else {
			fields = []Field{d.field(field, before, after, hidden)}
		}
		for _, each := range fields {
			each.Immediate = field.Role == catalog.Immediate && field.Name != model.VersionCommentField && d.Before != nil && d.After != nil
			if each.Hidden == hidden.inField() && (each.Hidden != OldText || !before.HasPlaceholder()) {
				described.noteHidden(hidden)
			}
			described.Fields = append(described.Fields, each)
		}
	}
	// Of an object that comes or goes, a list of fields that are all hidden says nothing.
	if (d.Before == nil || d.After == nil) && !slices.ContainsFunc(described.Fields, func(field Field) bool { return field.Hidden != Sensitive && field.Hidden != OldText }) {
		described.Fields = slices.DeleteFunc(described.Fields, func(field Field) bool { return field.Lines == nil })
	}
	return described
}

// fieldsToShow returns the fields that differ or, for an object that comes or goes, those that do not have their defaults.
func (d describer) fieldsToShow() (fields []*catalog.Field) {
	if d.Action != model.Create && d.Action != model.Delete {
		return d.Fields
	}
	for i := range d.Kind.Fields {
		field := &d.Kind.Fields[i]
		stored := (field.Name != catalog.NameField || !d.Kind.HasNames()) && (field.Role == catalog.Versioned || field.Role == catalog.Immediate || field.IsInline())
		wanted := d.detail == commandDetail || d.Action == model.Create && isPublicText(field)
		if stored && wanted && d.Object().Has(field.Name) && !field.Equal(field.Default, d.Object()[field.Name]) {
			fields = append(fields, field)
		}
	}
	return fields
}

// isPublicText is true of a shield code, a director's members, which are names, and a package's hash.
func isPublicText(field *catalog.Field) bool {
	return field.Name == catalog.Shield || field.IsMembership || field.Name == model.PackageHash
}

func (d describer) field(field *catalog.Field, before, after catalog.Value, hidden Hidden) Field {
	described := Field{Name: field.Name, Unknown: after.Unknown}
	isFreeText := field.Type != catalog.Number && field.Type != catalog.Bool && field.Allowed == nil && !isPublicText(field)
	// What comes from Fastly can have a secret only in free text, but a user can mark a value of any type.
	isFromFastly := hidden == OldText || hidden == PossiblySensitive
	if hidden = hidden.inField(); isFromFastly && (!isFreeText || field.RefersTo != "") || hidden == OldText && (before.Empty() || field.IsChoice(before)) {
		hidden = ""
	}
	if hidden == "" && before.HasPlaceholder() {
		hidden = OldText
	}
	isCredential := field.HoldsSecret(before) || field.HoldsSecret(after)
	hasLines := field.IsVCL || d.detail == commandDetail && !isCredential && hidden != Sensitive && (strings.Contains(before.Text, "\n") || strings.Contains(after.Text, "\n"))
	if hasLines && !after.Unknown {
		before, after = field.Canonical(before), field.Canonical(after)
		described.Lines = countLines(d.edit.between(before.Text, after.Text))
	}
	switch {
	case isCredential && d.detail == commandDetail:
		described.Hidden = credential
	case hidden == OldText && d.After != nil && !after.Unknown:
		if described.Hidden = hidden; hasLines {
			described.Diff = withoutOldLines(unified(d.edit.between(catalog.HideURLPasswords(before.Text), catalog.HideURLPasswords(after.Text))))
		} else {
			described.After = plainValue(field, after)
		}
	case hidden != "":
		described.Hidden = hidden
	case isCredential || after.Unknown || isFreeText && d.detail == briefDetail:
	case hasLines:
		described.Diff = unified(d.edit.between(catalog.HideURLPasswords(before.Text), catalog.HideURLPasswords(after.Text)))
	default:
		if d.Before != nil {
			described.Before = plainValue(field, before)
		}
		if d.After != nil {
			described.After = plainValue(field, after)
		}
	}
	return described
}

func plainValue(field *catalog.Field, value catalog.Value) any {
	switch field.Type {
	case catalog.Number:
		return value.Number
	case catalog.Bool:
		return value.Bool
	case catalog.List, catalog.Set:
		texts := []string{}
		for _, text := range value.List {
			texts = append(texts, catalog.HideURLPasswords(text))
		}
		return texts
	case catalog.Text:
		if field.RefersTo == catalog.Condition && strings.HasPrefix(value.Text, catalog.InlinePrefix) {
			return "(an inline condition)"
		}
		// A reference to another object never counts as a credential, but that object's name may have a URL.
		return catalog.HideURLPasswords(value.Text)
	}
	return nil
}

// product describes a product that is switched on or off, and its settings.
func (d describer) product(product *catalog.Field, before, after catalog.Value, hidden Hidden) (fields []Field) {
	switch on := model.IsOn(after); {
	case !on && !model.IsOff(after):
		return []Field{{Name: product.Name, Unknown: true}}
	case !on || !model.IsOn(before):
		fields = []Field{{Name: product.Name, After: on, isProduct: true}}
		if !on || d.detail != commandDetail {
			return fields
		}
		d.Before, before = nil, catalog.Value{}
	}
	return append(fields, d.settings(product, before, after, hidden)...)
}

// settings describes the arguments of a nested block that differ.
func (d describer) settings(block *catalog.Field, before, after catalog.Value, hidden Hidden) (fields []Field) {
	for i := range block.Fields {
		setting := &block.Fields[i]
		if old, wanted := before.Block[setting.Name], after.Block[setting.Name]; setting.Name != catalog.Enabled && !setting.Equal(old, wanted) {
			hidden := hidden
			if hidden == OldText && !setting.IsFreeText() {
				hidden = ""
			}
			described := d.field(setting, old, wanted, hidden)
			described.Name = block.Name + "." + setting.Name
			fields = append(fields, described)
		}
	}
	return fields
}
