package emulator

import "strings"

// reference says that a field names another object of the same version.
type reference struct {
	kind *kind
	// conditionType is set when the target is a condition.
	conditionType string
	// strict refuses an empty condition name on create too.
	strict bool
}

// usage identifies an object that others may name.
type usage struct {
	kind *kind
	name string
}

func (f field) naming(target *kind) field {
	f.target = &reference{kind: target}
	return f.nullable()
}

// condition declares request_condition, cache_condition or response_condition.
func condition(conditionType string) field {
	f := text(conditionType + "_condition")
	f.target = &reference{kind: conditionKind, conditionType: conditionType}
	return f
}

func strictCondition(conditionType string) field {
	f := condition(conditionType)
	f.target.strict = true
	return f
}

func (k *kind) checkReferences(w *write) error {
	for _, f := range k.fields {
		if f.target != nil && w.params.has(f.name) {
			if err := f.target.check(w, f.name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reference) check(w *write, fieldName string) error {
	sent := w.params[fieldName]
	if sent.text == "" && r.mayBeEmpty(w, fieldName) {
		return nil
	}
	target := w.version.objects[r.kind][sent.text]
	if target == nil {
		return badRequest("No %s named '%s'", r.kind.namespace, sent.text)
	}
	if r.conditionType != "" && !strings.EqualFold(target.values["type"], r.conditionType) {
		return badRequest("Condition '%s' is not a %s condition", sent.text, r.conditionType)
	}
	return nil
}

func (r *reference) mayBeEmpty(w *write, fieldName string) bool {
	switch {
	case r.conditionType == "":
		return true
	case w.params[fieldName].null:
		detachesCondition := w.prior != nil && w.prior.values[fieldName] != ""
		return !detachesCondition
	default:
		return w.prior == nil && !r.strict
	}
}

// countUses keeps a tally, so that a deletion need not scan every object that could refer to it.
func (v *version) countUses(k *kind, o *object, change int) {
	for _, f := range k.fields {
		if f.target != nil && o.values[f.name] != "" {
			v.uses[usage{f.target.kind, o.values[f.name]}] += change
		}
	}
}

func (k *kind) checkUnused(v *version, o *object) error {
	if v.uses[usage{k, o.name()}] > 0 {
		return badRequest("%s '%s' is still in use", k.model, o.name())
	}
	return nil
}
