package emulator

import (
	mathrand "math/rand/v2"
	"time"
)

// account holds all the data of the one Fastly account that a Server emulates. Server.mu guards it.
type account struct {
	customerID string
	services   map[string]*service
	// undeletedServices holds the services that lists and searches show. A deleted service stays in
	// services, because it can still be read by its ID.
	undeletedServices *pagedSet[*service]
	// rateLimiterVersions finds a rate limiter's version by the limiter's ID, because the path of a single
	// rate limiter names no service.
	rateLimiterVersions map[string]*version
	shuffler            *mathrand.Rand

	stores           map[string]*store
	lastKVGeneration int
	users            *pagedSet[*object]
	// entitiesByType holds the JSON:API collections, by the name of their type.
	entitiesByType map[string]*pagedSet[*entity]
	// restCollections holds the objects of each restCollection, by its path.
	restCollections map[string]*pagedSet[*object]
	// recentlyUsedByRule holds the IDs of the lists and signals whose next deletion is refused even if no rule names them.
	recentlyUsedByRule map[string]bool
	// addedTLSConfigurations holds the IDs of Options.TLSConfigurations.
	addedTLSConfigurations []string
}

func newAccount(now time.Time, tlsConfigurationIDs []string) *account {
	a := &account{
		customerID:          newID(),
		services:            map[string]*service{},
		undeletedServices:   newPagedSet[*service](),
		rateLimiterVersions: map[string]*version{},
		// The seed is fixed, so that a failure that depends on the order of a list can be repeated.
		shuffler:           mathrand.New(mathrand.NewPCG(1, 2)),
		stores:             map[string]*store{},
		users:              newPagedSet[*object](),
		entitiesByType:     map[string]*pagedSet[*entity]{},
		restCollections:    map[string]*pagedSet[*object]{},
		recentlyUsedByRule: map[string]bool{},
	}
	a.addOwner(now)
	a.addTLSConfigurations(now, tlsConfigurationIDs)
	return a
}

// shuffled reorders a list in place. The API promises no order, so a client must not come to rely on one.
func shuffled[T any](a *account, elements []T) []T {
	a.shuffler.Shuffle(len(elements), func(i, j int) { elements[i], elements[j] = elements[j], elements[i] })
	return elements
}
