package emulator

import (
	"slices"
)

// relationship declares one relationship that replies show for an entity.
type relationship struct {
	name, typeName string
	many           bool
	// derive computes the IDs of a relationship that the entity does not store itself.
	derive func(*account, *entity) []string
}

func (r relationship) idsFor(a *account, e *entity) []string {
	if r.derive != nil {
		return r.derive(a, e)
	}
	return e.related[r.name]
}

func toOne(typeName string) relationship { return relationship{name: typeName, typeName: typeName} }

func toMany(typeName string) relationship {
	return relationship{name: typeName + "s", typeName: typeName, many: true}
}

// inverseOf declares a to-many relationship that lists the entities of the given type whose named
// relationship points to this entity.
func inverseOf(typeName, relationshipName string) relationship {
	r := toMany(typeName)
	r.derive = func(a *account, e *entity) []string { return a.idsReferringTo(typeName, relationshipName, e.id) }
	return r
}

// referringTo returns the entities of the given type that have id in the named relationship.
func (a *account) referringTo(typeName, relationship, id string) []*entity {
	return slices.DeleteFunc(a.entities(typeName).inCreationOrder(), func(e *entity) bool { return !slices.Contains(e.related[relationship], id) })
}

func (a *account) idsReferringTo(typeName, relationship, id string) []string {
	return mapSlice(a.referringTo(typeName, relationship, id), func(e *entity) string { return e.id })
}

// anyRefersTo reports whether any entity of the given type has id in the named relationship.
func (a *account) anyRefersTo(typeName, relationship, id string) bool {
	return len(a.referringTo(typeName, relationship, id)) > 0
}
