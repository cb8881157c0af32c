package emulator

import (
	"maps"
)

// fieldValues holds an object's values by field name, each as text in the canonical form that field.parse
// gives it. A field that is absent from the map is null.
type fieldValues map[string]string

// schema lists the fields of one type of object.
type schema []field

func (s schema) defaults() fieldValues {
	values := fieldValues{}
	for _, f := range s {
		if f.hasDefault {
			values[f.name] = f.defaultValue
		}
	}
	return values
}

// merge returns a copy of prior with the sent fields changed. If prior is nil, it starts from the defaults.
// It ignores fields that the schema does not declare, as the API does.
func (s schema) merge(prior fieldValues, sent params) (fieldValues, error) {
	values := maps.Clone(prior)
	if prior == nil {
		values = s.defaults()
	}
	for _, f := range s {
		if !sent.has(f.name) || f.isReadOnly {
			continue
		}
		if err := f.assign(values, sent[f.name]); err != nil {
			return nil, err
		}
		if f.isImmutable && prior != nil && values[f.name] != prior[f.name] {
			return nil, badRequest("'%s' cannot be changed", f.name)
		}
	}
	return values, nil
}

func (s schema) validate(values fieldValues) error {
	for _, f := range s {
		value := values[f.name]
		if f.check != nil && (value != "" || f.isRequired) {
			if err := f.check(f.name, value); err != nil {
				return err
			}
		}
		if f.isRequired && f.isEmpty(value) {
			return badRequest("'%s' is required", f.name)
		}
	}
	return nil
}

func (s schema) mergeAndValidate(prior fieldValues, sent params) (fieldValues, error) {
	values, err := s.merge(prior, sent)
	if err != nil {
		return nil, err
	}
	return values, s.validate(values)
}

func (s schema) render(values fieldValues) jsonObject {
	out := make(jsonObject, len(s))
	for _, f := range s {
		if !f.isOmittedFromReplies {
			out[f.name] = f.render(values)
		}
	}
	return out
}
