package service

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// reference says that a field names another object of the same version.
type reference struct {
	field string
	kind  *kind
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

// toCondition declares the reference that request_condition, cache_condition or response_condition holds.
func toCondition(conditionType string) reference {
	return reference{field: conditionType + "_condition", kind: conditionKind, conditionType: conditionType}
}

func (r reference) nonEmptyOnCreate() reference { r.refusesEmptyOnCreate = true; return r }
func (r reference) detachable() reference       { r.detachedByEmpty = true; return r }

func (k *kind) checkReferences(w *objectWrite) error {
	for _, r := range k.references {
		if w.Params.Has(r.field) {
			if err := r.check(w); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r reference) check(w *objectWrite) error {
	sent := w.Params[r.field]
	if sent.Text == "" && r.mayBeEmpty(w) {
		return nil
	}
	target := w.version.objects[r.kind][sent.Text]
	if target == nil {
		return rest.BadRequest("No %s named '%s'", r.kind.namespace, sent.Text)
	}
	if r.conditionType != "" && !strings.EqualFold(target.Values["type"], r.conditionType) {
		return rest.BadRequest("Condition '%s' is not a %s condition", sent.Text, r.conditionType)
	}
	return nil
}

// mayBeEmpty reports whether a write may send the field as an empty string or as null. Conditions have
// stricter rules than other references, because an update is not known to detach most of them (see doc.go).
func (r reference) mayBeEmpty(w *objectWrite) bool {
	switch {
	case r.conditionType == "":
		return true
	case w.Params[r.field].Null:
		detachesCondition := w.prior != nil && w.prior.Values[r.field] != ""
		return !detachesCondition
	case w.prior != nil:
		return r.detachedByEmpty
	default:
		return !r.refusesEmptyOnCreate
	}
}

// countReferences adds change to the count of each object that o refers to. The counts save a delete from
// scanning every object that could refer to the deleted one.
func (v *version) countReferences(k *kind, o *rest.Object, change int) {
	for _, r := range k.references {
		if name := o.Values[r.field]; name != "" {
			v.referenceCounts[referenceTarget{r.kind, name}] += change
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

func (k *kind) checkUnused(v *version, o *rest.Object) error {
	if v.referenceCounts[referenceTarget{k, o.Name()}] > 0 {
		return rest.BadRequest("%s '%s' is still in use", k.modelName, o.Name())
	}
	return nil
}
