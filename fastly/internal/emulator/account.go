package emulator

import (
	mathrand "math/rand/v2"
	"time"
)

// account is everything that the emulator holds.
type account struct {
	customerID   string
	services     map[string]*service
	listed       *pagedSet[*service] // the services not deleted
	rateLimiters map[string]*version // their item path names no service
	disorder     *mathrand.Rand

	stores      map[string]*store
	generation  int                // of the last KV value written
	domains     map[string]*object // the versionless ones
	users       *pagedSet[*object]
	collections map[string]*pagedSet[*entity] // by JSON:API type
}

func newAccount(now time.Time) *account {
	a := &account{
		customerID:   newID(),
		services:     map[string]*service{},
		listed:       newPagedSet[*service](),
		rateLimiters: map[string]*version{},
		disorder:     mathrand.New(mathrand.NewPCG(1, 2)), // seeded, so that a failure can be repeated
		stores:       map[string]*store{},
		domains:      map[string]*object{},
		users:        newPagedSet[*object](),
		collections:  map[string]*pagedSet[*entity]{},
	}
	a.addOwner(now)
	a.addConfigurations(now)
	return a
}

// shuffled reorders a list in place: the API promises no order.
func shuffled[T any](a *account, elements []T) []T {
	a.disorder.Shuffle(len(elements), func(i, j int) { elements[i], elements[j] = elements[j], elements[i] })
	return elements
}
