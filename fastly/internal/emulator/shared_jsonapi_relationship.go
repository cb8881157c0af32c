package emulator

import (
	"slices"
)

// relationship is how one of an entity's relationships is shown.
type relationship struct {
	name, wireType string
	many           bool
	// derive finds the IDs where the entity does not hold them.
	derive func(*account, *entity) []string
}

func (r relationship) of(a *account, e *entity) []string {
	if r.derive != nil {
		return r.derive(a, e)
	}
	return e.related[r.name]
}

func toOne(wireType string) relationship { return relationship{name: wireType, wireType: wireType} }

func toMany(wireType string) relationship {
	return relationship{name: wireType + "s", wireType: wireType, many: true}
}

// referredBy is the far side of a relationship that entities of wireType hold.
func referredBy(wireType, relationshipName string) relationship {
	r := toMany(wireType)
	r.derive = func(a *account, e *entity) []string { return a.referrers(wireType, relationshipName, e.id) }
	return r
}

// referrers lists the entities of a type whose relationship holds id.
func (a *account) referrers(wireType, relationship, id string) (ids []string) {
	for _, e := range a.entities(wireType).inOrder() {
		if slices.Contains(e.related[relationship], id) {
			ids = append(ids, e.id)
		}
	}
	return ids
}

// anyRefersTo reports whether any entity of the given type has id in the named relationship.
func (a *account) anyRefersTo(wireType, relationship, id string) bool {
	return len(a.referrers(wireType, relationship, id)) > 0
}
