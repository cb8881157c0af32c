package version

import (
	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// body returns the form that makes a change, which is a create if it has no Before. Empty fields are sent too, so that
// false, 0 and "" reach Fastly.
func (keys Keyring) body(change model.Change) api.Record {
	record := api.Record{}
	for field := range model.EachField(change.Kind.Fields) {
		value := change.After[field.Name]
		empty := field.Type != catalog.Bool && field.IsEmpty(value)
		if field.Secrecy == catalog.Fingerprinted && !empty {
			// Without the key the field is left out, and Fastly keeps the key that it has.
			if value.Text = keys[value.Text]; value.Text == "" {
				continue
			}
		}
		switch {
		case !isSent(change, field, empty):
		case empty && field.Clearing == catalog.SendNull:
			record[field.WireName()] = nil
		default:
			record[field.WireName()] = field.ToWire(value)
		}
	}
	return record
}

func isSent(change model.Change, field *catalog.Field, empty bool) bool {
	creating := change.Before == nil
	switch {
	case field.Role == catalog.Immediate:
		// A dynamic snippet takes its first content with the create. Later content has a request of its own.
		return creating && !empty
	case !isInForm(field), empty && conflictsWithSetField(change, field):
		return false
	case creating:
		return !empty || !field.OmitEmpty
	}
	return !isFixedAtCreation(field) && (!empty || !wasAlreadyEmpty(change, field))
}

// isInForm returns false for IDs, of what exists only in state, and for a director's backends, which have requests of their own.
func isInForm(field *catalog.Field) bool {
	return field.Role == catalog.Versioned && !field.IsMembership
}

// conflictsWithSetField is true if the field that this one excludes has a value. Fastly refuses a request that has both.
func conflictsWithSetField(change model.Change, field *catalog.Field) bool {
	return field.Excludes != "" && !change.Kind.Fields.Get(field.Excludes).IsEmpty(change.After[field.Excludes])
}

// isFixedAtCreation returns true for the fields that an update never changes. A new name is a new object.
func isFixedAtCreation(field *catalog.Field) bool {
	return field.Immutable || field.Name == catalog.NameField
}

// wasAlreadyEmpty is true if there is nothing to clear. Fastly may refuse an empty value, so it is not sent without need.
// A kind without names is always sent whole, because a version has its settings whether or not they were read.
func wasAlreadyEmpty(change model.Change, field *catalog.Field) bool {
	return change.Kind.HasNames() && field.IsEmpty(change.Before[field.Name])
}
