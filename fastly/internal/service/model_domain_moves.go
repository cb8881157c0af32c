package service

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

// A domain can be in the active version of only one service. To move it, the service that gives it has to activate a
// version without it before the service that receives it can add it. Terraform knows nothing of that and applies the two
// at the same time, so they meet here.

// GiverWait is how long a receiver waits for a giver while no other service is being applied. It is a variable because
// the test harness shortens it.
var GiverWait = 15 * time.Second

// domainMoves is what the resources of one Terraform run know of each other's domains, by canonical name.
type domainMoves struct {
	// activations is held for reading while a giver activates, so that a receiver that fails can wait for the outcome.
	activations sync.RWMutex

	mutex   sync.Mutex
	changed chan struct{} // This is closed and replaced whenever working or givenUp changes.
	working int           // This counts the services that are being applied and are not waiting.
	// givenUp has the ID of the service that had the domain, and refused the name of the service that failed to take it.
	givenUp, refused map[string]string
	// In a plan, removed has the domain blocks that leave production, drafted those that are added to a version which
	// is not activated, and linked the versionless domains that get a service.
	removed, drafted, linked map[string]bool
}

// movesByClient has one domainMoves for each configured provider.
var movesByClient sync.Map

func (e Engine) domainMoves() *domainMoves {
	moves, _ := movesByClient.LoadOrStore(e.Client, &domainMoves{
		changed: make(chan struct{}), givenUp: map[string]string{}, refused: map[string]string{},
		removed: map[string]bool{}, drafted: map[string]bool{}, linked: map[string]bool{},
	})
	return moves.(*domainMoves)
}

func (m *domainMoves) update(change func()) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	change()
	close(m.changed)
	m.changed = make(chan struct{})
}

// startWork counts a service as being applied until the function that it returns is called.
func (m *domainMoves) startWork() (done func()) {
	m.update(func() { m.working++ })
	return func() { m.update(func() { m.working-- }) }
}

// await returns once a giver has given the domain up, or once none is likely to.
func (m *domainMoves) await(ctx context.Context, domain string) {
	m.update(func() { m.working-- })
	defer m.update(func() { m.working++ })
	for {
		m.mutex.Lock()
		free, idle, changed := m.givenUp[domain] != "", m.working == 0, m.changed
		m.mutex.Unlock()
		if free {
			return
		}
		var timeout <-chan time.Time
		if idle {
			timeout = time.After(GiverWait)
		}
		select {
		case <-changed:
		case <-timeout:
			return
		case <-ctx.Done():
			return
		}
	}
}

// checkNoneRefused fails if a service of this run has failed to take one of the domains.
func (m *domainMoves) checkNoneRefused(domains []string) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	var found problems
	for _, domain := range domains {
		if receiver, failed := m.refused[domain]; failed {
			found.add(fmt.Sprintf("domain %q", domain), "service %q failed to take it, so this service keeps it and its active version: "+
				"correct the error of that service, and apply again", receiver)
		}
	}
	return found.err()
}

// giveUp runs the step that takes domains out of a service's production, unless their receiver has already failed.
func (m *domainMoves) giveUp(serviceID string, domains []string, step func() error) error {
	if len(domains) == 0 {
		return step()
	}
	m.activations.RLock()
	defer m.activations.RUnlock()
	if err := m.checkNoneRefused(domains); err != nil {
		return err
	}
	if err := step(); err != nil {
		return err
	}
	m.update(func() {
		for _, domain := range domains {
			m.givenUp[domain] = serviceID
		}
	})
	return nil
}

// refuse records that a receiver has failed to take domains. It returns those that are already given up, by the ID of their giver.
func (m *domainMoves) refuse(receiver string, domains []string) (byGiver map[string][]string) {
	m.activations.Lock()
	defer m.activations.Unlock()
	byGiver = map[string][]string{}
	m.update(func() {
		for _, domain := range slices.Sorted(slices.Values(domains)) {
			m.refused[domain] = receiver
			if giver := m.givenUp[domain]; giver != "" {
				byGiver[giver] = append(byGiver[giver], domain)
			}
		}
	})
	return byGiver
}
