package rest

import (
	"maps"
)

// Values holds an object's values by field name, each as text in the canonical form that Field.parse
// gives it. A field that is absent from the map is null.
type Values map[string]string

// Schema lists the fields of one type of object.
type Schema []Field

// Defaults returns the values that a create starts from.
func (s Schema) Defaults() Values {
	values := Values{}
	for _, f := range s {
		if f.hasDefault {
			values[f.Name] = f.defaultValue
		}
	}
	return values
}

// Merge returns a copy of prior with the sent fields changed. If prior is nil, it starts from the defaults.
// It ignores fields that the schema does not declare, as the API does.
func (s Schema) Merge(prior Values, sent Params) (Values, error) {
	values := maps.Clone(prior)
	if prior == nil {
		values = s.Defaults()
	}
	for _, f := range s {
		if !sent.Has(f.Name) || f.isReadOnly {
			continue
		}
		if err := f.assign(values, sent[f.Name]); err != nil {
			return nil, err
		}
		if f.isImmutable && prior != nil && values[f.Name] != prior[f.Name] {
			return nil, BadRequest("'%s' cannot be changed", f.Name)
		}
	}
	return values, nil
}

// Validate returns the error of the first field that is missing or fails its check.
func (s Schema) Validate(values Values) error {
	for _, f := range s {
		value := values[f.Name]
		if f.Check != nil && (value != "" || f.isRequired) {
			if err := f.Check(f.Name, value); err != nil {
				return err
			}
		}
		if f.isRequired && f.isEmpty(value) {
			return BadRequest("'%s' is required", f.Name)
		}
	}
	return nil
}

// MergeAndValidate is Merge followed by Validate.
func (s Schema) MergeAndValidate(prior Values, sent Params) (Values, error) {
	values, err := s.Merge(prior, sent)
	if err != nil {
		return nil, err
	}
	return values, s.Validate(values)
}

// Render returns the fields as a reply gives them.
func (s Schema) Render(values Values) JSON {
	out := make(JSON, len(s))
	for _, f := range s {
		if !f.isOmittedFromReplies {
			out[f.Name] = f.Render(values)
		}
	}
	return out
}
