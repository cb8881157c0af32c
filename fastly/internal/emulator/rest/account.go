package rest

import (
	"maps"
	mathrand "math/rand/v2"
	"reflect"
	"strings"
)

// Account holds the data of the one Fastly account that a server emulates. The server's lock guards it.
type Account struct {
	CustomerID string
	shuffler   *mathrand.Rand
	// entitiesByType holds the JSON:API collections, by the name of their type.
	entitiesByType map[string]*PagedSet[*Entity]
	// collections holds the objects of each Collection, by its path.
	collections map[string]*PagedSet[*Object]
	// areas holds what AreaData has made, by its type.
	areas map[reflect.Type]any
}

// NewAccount returns an account that holds nothing.
func NewAccount() *Account {
	return &Account{
		CustomerID: NewID(),
		// The seed is fixed, so that a failure that depends on the order of a list can be repeated.
		shuffler:       mathrand.New(mathrand.NewPCG(1, 2)),
		entitiesByType: map[string]*PagedSet[*Entity]{},
		collections:    map[string]*PagedSet[*Object]{},
		areas:          map[reflect.Type]any{},
	}
}

// AreaData returns the account's one value of type T, which create makes on first use. An area keeps here what does
// not fit a collection. Its type T is unexported, so no other area can reach the data.
func AreaData[T any](a *Account, create func() *T) *T {
	key := reflect.TypeFor[T]()
	if a.areas[key] == nil {
		a.areas[key] = create()
	}
	return a.areas[key].(*T)
}

// RemoveObjectsUnder removes every collection whose path starts with prefix.
func (a *Account) RemoveObjectsUnder(prefix string) {
	maps.DeleteFunc(a.collections, func(path string, _ *PagedSet[*Object]) bool { return strings.HasPrefix(path, prefix) })
}

// Shuffled reorders a list in place. The API promises no order, so a client must not come to rely on one.
func Shuffled[T any](a *Account, elements []T) []T {
	a.shuffler.Shuffle(len(elements), func(i, j int) { elements[i], elements[j] = elements[j], elements[i] })
	return elements
}

// Objects returns the objects at a path that has no wildcards.
func (a *Account) Objects(path string) *PagedSet[*Object] {
	if a.collections[path] == nil {
		a.collections[path] = NewPagedSet[*Object]()
	}
	return a.collections[path]
}

// Entities returns the collection with the given JSON:API type, and creates it on first use.
func (a *Account) Entities(typeName string) *PagedSet[*Entity] {
	if a.entitiesByType[typeName] == nil {
		a.entitiesByType[typeName] = NewPagedSet[*Entity]()
	}
	return a.entitiesByType[typeName]
}
