package emulator

import (
	"maps"
)

// record holds an object's values as canonical text. An absent name is null.
type record map[string]string

// schema is the fields of one sort of object.
type schema []field

func (s schema) defaults() record {
	values := record{}
	for _, f := range s {
		if f.hasDefault {
			values[f.name] = f.fallback
		}
	}
	return values
}

// merge lays what was sent over a copy of prior, or over the defaults if prior is nil.
// Unknown members are ignored.
func (s schema) merge(prior record, sent params) (record, error) {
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

func (s schema) validate(values record) error {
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

// apply is merge, then validate.
func (s schema) apply(prior record, sent params) (record, error) {
	values, err := s.merge(prior, sent)
	if err != nil {
		return nil, err
	}
	return values, s.validate(values)
}

func (s schema) render(values record) wire {
	out := make(wire, len(s))
	for _, f := range s {
		if !f.isUnreported {
			out[f.name] = f.render(values)
		}
	}
	return out
}
