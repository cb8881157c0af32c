package emulator

import (
	"fmt"
	"slices"
	"strings"
)

// reference says that a field names another object of the same version.
type reference struct {
	kind *kind
	// conditionType is set when the target is a condition.
	conditionType string
	// refusesEmptyOnCreate makes a create refuse an empty condition name.
	refusesEmptyOnCreate bool
	// detachedByEmpty lets an update send an empty condition name, which it otherwise may not.
	detachedByEmpty bool
}

// referenceTarget identifies an object that other objects may refer to by name.
type referenceTarget struct {
	kind *kind
	name string
}

// refersTo declares that the field holds the name of an object of the target kind, in the same version.
func (f field) refersTo(target *kind) field {
	f.target = &reference{kind: target}
	return f.emptyAsNull()
}

// conditionField declares request_condition, cache_condition or response_condition.
func conditionField(conditionType string) field {
	f := text(conditionType + "_condition")
	f.target = &reference{kind: conditionKind, conditionType: conditionType}
	return f
}

func nonEmptyConditionField(conditionType string) field {
	f := conditionField(conditionType)
	f.target.refusesEmptyOnCreate = true
	return f
}

// detachable lets an update detach the field's condition by sending an empty name.
func (f field) detachable() field {
	target := *f.target
	target.detachedByEmpty, f.target = true, &target
	return f
}

func (k *kind) checkReferences(w *objectWrite) error {
	for _, f := range k.fields {
		if f.target != nil && w.params.has(f.name) {
			if err := f.target.check(w, f.name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reference) check(w *objectWrite, fieldName string) error {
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

// mayBeEmpty reports whether a write may send the field as an empty string or as null. Conditions have
// stricter rules than other references, because an update is not known to detach most of them (see doc.go).
func (r *reference) mayBeEmpty(w *objectWrite, fieldName string) bool {
	switch {
	case r.conditionType == "":
		return true
	case w.params[fieldName].null:
		detachesCondition := w.prior != nil && w.prior.values[fieldName] != ""
		return !detachesCondition
	case w.prior != nil:
		return r.detachedByEmpty
	default:
		return !r.refusesEmptyOnCreate
	}
}

// countReferences adds change to the count of each object that o refers to. The counts save a delete from
// scanning every object that could refer to the deleted one.
func (v *version) countReferences(k *kind, o *object, change int) {
	for _, f := range k.fields {
		if f.target != nil && o.values[f.name] != "" {
			v.referenceCounts[referenceTarget{f.target.kind, o.values[f.name]}] += change
		}
	}
}

// missingTargets returns an error message for each deleted object that others still refer to.
func (v *version) missingTargets() (messages []string) {
	for target, count := range v.referenceCounts {
		if count > 0 && !v.hasName(target.kind, target.name) {
			messages = append(messages, fmt.Sprintf("No %s named '%s'", target.kind.namespace, target.name))
		}
	}
	slices.Sort(messages)
	return messages
}

func (k *kind) checkUnused(v *version, o *object) error {
	if v.referenceCounts[referenceTarget{k, o.name()}] > 0 {
		return badRequest("%s '%s' is still in use", k.modelName, o.name())
	}
	return nil
}
