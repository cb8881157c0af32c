// Package ledger is where the resources of one plan meet. Each records what it claims and what it releases, and is told
// what the others have recorded, so whichever of two is planned second sees their conflict. Nothing waits.
//
// A ledger belongs to one configured provider. Terraform configures the provider anew for each alias, and again for the
// apply, so a ledger never speaks for those. It may add a refusal to a check that reads Fastly, but cannot replace one.
package ledger

import "sync"

// Role is what a resource does with a name.
type Role int

const (
	// Claim says that the resource has the name, or needs it, once its plan is applied.
	Claim Role = iota
	// Release says that the resource gives the name up.
	Release
	// Write says that the resource has already written the name at Fastly.
	Write
)

// Scope is a set of names, such as the keys of one dictionary. Kind says what the names are, and ID whose.
type Scope struct{ Kind, ID string }

// These are the scopes that more than one package uses.
var (
	// Destroyed has a Release for the ID of each resource whose destroy is planned.
	Destroyed = Scope{Kind: "destroyed resource"}
	// Replaced has a Release for the ID of each resource that the plan replaces, or that a refresh found to be gone.
	Replaced = Scope{Kind: "replaced resource"}
	// Created has a Claim for the name of each resource type of which the plan creates an object.
	Created = Scope{Kind: "created type"}
	// LiveContainers has the IDs of dictionaries, ACLs and dynamic snippets. A service claims one that it removes while
	// its active VCL still uses it, and the resource that would empty it releases it.
	LiveContainers = Scope{Kind: "live container"}
)

// Keys is the scope of the keys in one dictionary, ACL, dynamic snippet or store.
func Keys(containerID string) Scope { return Scope{Kind: "key", ID: containerID} }

// Earlier has those of the given names that were already recorded, by role and in the order given.
type Earlier struct{ Claimed, Released, Written []string }

type record struct {
	scope Scope
	name  string
}

// Ledger is safe for concurrent use. Its zero value is empty.
type Ledger struct {
	mutex sync.Mutex
	roles map[record][Write + 1]bool
}

// Record adds names in a role, and returns what was recorded for them before. The names must differ from each other.
func (l *Ledger) Record(role Role, scope Scope, names ...string) Earlier {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	earlier := l.find(scope, names)
	if l.roles == nil {
		l.roles = map[record][Write + 1]bool{}
	}
	for _, name := range names {
		roles := l.roles[record{scope, name}]
		roles[role] = true
		l.roles[record{scope, name}] = roles
	}
	return earlier
}

// Find returns what has been recorded for names. Its answer depends on the order of the plans, unless the resource that
// records is a dependency of the one that asks, or each of the two records before it looks for the other.
func (l *Ledger) Find(scope Scope, names ...string) Earlier {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.find(scope, names)
}

func (l *Ledger) find(scope Scope, names []string) (earlier Earlier) {
	for _, name := range names {
		roles := l.roles[record{scope, name}]
		if roles[Claim] {
			earlier.Claimed = append(earlier.Claimed, name)
		}
		if roles[Release] {
			earlier.Released = append(earlier.Released, name)
		}
		if roles[Write] {
			earlier.Written = append(earlier.Written, name)
		}
	}
	return earlier
}
