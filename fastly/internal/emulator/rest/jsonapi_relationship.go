package rest

import (
	"slices"
)

// Relationship declares one relationship that replies show for an entity.
type Relationship struct {
	Name, TypeName string
	Many           bool
	// Derive computes the IDs of a relationship that the entity does not store itself.
	Derive func(*Account, *Entity) []string
}

func (r Relationship) idsFor(a *Account, e *Entity) []string {
	if r.Derive != nil {
		return r.Derive(a, e)
	}
	return e.Related[r.Name]
}

// ToOne declares a to-one relationship that is named after its type.
func ToOne(typeName string) Relationship { return Relationship{Name: typeName, TypeName: typeName} }

// ToMany declares a to-many relationship that is named after the plural of its type.
func ToMany(typeName string) Relationship {
	return Relationship{Name: typeName + "s", TypeName: typeName, Many: true}
}

// InverseOf declares a to-many relationship that lists the entities of the given type whose named
// relationship points to this entity.
func InverseOf(typeName, relationshipName string) Relationship {
	r := ToMany(typeName)
	r.Derive = func(a *Account, e *Entity) []string { return a.IDsReferringTo(typeName, relationshipName, e.ID) }
	return r
}

// ReferringTo returns the entities of the given type that have id in the named relationship.
func (a *Account) ReferringTo(typeName, relationship, id string) []*Entity {
	return slices.DeleteFunc(a.Entities(typeName).InCreationOrder(), func(e *Entity) bool { return !slices.Contains(e.Related[relationship], id) })
}

// IDsReferringTo returns the IDs of the entities that ReferringTo returns.
func (a *Account) IDsReferringTo(typeName, relationship, id string) []string {
	return MapSlice(a.ReferringTo(typeName, relationship, id), func(e *Entity) string { return e.ID })
}

// AnyRefersTo reports whether any entity of the given type has id in the named relationship.
func (a *Account) AnyRefersTo(typeName, relationship, id string) bool {
	return len(a.ReferringTo(typeName, relationship, id)) > 0
}
