package service

import (
	"errors"
	"maps"
	"net/http"
	"sync"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/ledger"
)

// Engine plans, refreshes and applies the services of one Fastly account.
type Engine struct {
	Client *api.Client
	// Warn tells the user about something that does not stop the operation.
	Warn func(title, detail string)
	// ListChanges renders changes for the errors and warnings of Review, Create and Update. Package report has it, and imports this one.
	ListChanges func([]Change) string
	// Ledger has what the other resources of the plan claim and release. It is nil outside a resource's call.
	Ledger *ledger.Ledger
	// Account is set for a plan.
	Account *AccountCache
	// Replaces is the ID of the service that the plan of a create replaces, if any.
	Replaces string
	// ProductUsers lets an export skip the products that are off. It is nil otherwise.
	ProductUsers ProductUsers
}

// ErrNotConfigured is what every request fails with until the provider has its arguments.
var ErrNotConfigured = errors.New("the provider is not configured")

// CannotRead is true for an error that says that this plan has no access, so that a check has to be left to the apply.
func CannotRead(err error) bool {
	return errors.Is(err, ErrNotConfigured) || errors.Is(err, api.ErrNoToken) || refused(err, http.StatusUnauthorized, http.StatusForbidden)
}

// AccountCache is what the services of one configured provider share. Its zero value is empty.
type AccountCache struct {
	pops           readOnce[[]pop]
	classicDomains readOnce[map[string][]string]

	mutex  sync.Mutex
	writes plannedWrites
	// failedCreates has, by ID, each service that was refreshed after its create failed, and has not been planned as an update.
	// Terraform refreshes a tainted service, and then plans its replacement as it would a new one, with no state.
	failedCreates map[string]State
}

// readOnce keeps the result of the first read that succeeds.
type readOnce[T any] struct {
	mutex sync.Mutex
	value T
	done  bool
}

func (r *readOnce[T]) get(read func() (T, error)) (_ T, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.done {
		r.value, err = read()
		r.done = err == nil
	}
	return r.value, err
}

// NoteRefreshed keeps what the plans of other services need of a state.
func (a *AccountCache) NoteRefreshed(current State) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.writes.limit = a.writes.limit.Merge(current.Private.WriteLimit)
	if a.failedCreates == nil {
		a.failedCreates = map[string]State{}
	}
	if current.Private.CreateFailed || current.Private.Unfinished.isFirstVersion() {
		a.failedCreates[current.ID] = current
	}
}

func (a *AccountCache) failedCreatesNamed(name string) map[string]State {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	named := maps.Clone(a.failedCreates)
	maps.DeleteFunc(named, func(_ string, failed State) bool { return failed.Name() != name })
	return named
}
