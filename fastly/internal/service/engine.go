package service

import (
	"maps"
	"sync"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// Engine plans, refreshes and applies the services of one Fastly account.
type Engine struct {
	Client *api.Client
	// Warn tells the user about something that does not stop the operation.
	Warn func(title, detail string)
	// ListChanges renders changes for the errors and warnings of Review, Create and Update. Package report has it, and imports this one.
	ListChanges func([]model.Change) string
	// Ledger has what the other resources of the plan claim and release. It is nil outside a resource's call.
	Ledger *ledger.Ledger
	// Account is nil outside a resource's call.
	Account *AccountCache
	// Replaces is the ID of the service that the plan of a create replaces, if any.
	Replaces string
	// ProductUsers lets an export skip the products that are off. It is nil otherwise.
	ProductUsers ProductUsers
}

// AccountCache is what the services of one configured provider share. Its zero value is empty.
type AccountCache struct {
	pops           readOnce[[]pop]
	classicDomains readOnce[map[string][]string]

	mutex  sync.Mutex
	writes plannedWrites
	// failedCreates has, by ID, each service that was refreshed after its create failed, and has not been planned as an update.
	// Terraform refreshes a tainted service, and then plans its replacement as it would a new one, with no state.
	failedCreates map[string]model.State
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
func (a *AccountCache) NoteRefreshed(current model.State) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.writes.limit = a.writes.limit.Merge(current.Private.WriteLimit)
	if a.failedCreates == nil {
		a.failedCreates = map[string]model.State{}
	}
	if current.Private.CreateFailed || current.Private.Unfinished.IsFirstVersion() {
		a.failedCreates[current.ID] = current
	}
}

func (a *AccountCache) failedCreatesNamed(name string) map[string]model.State {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	named := maps.Clone(a.failedCreates)
	maps.DeleteFunc(named, func(_ string, failed model.State) bool { return failed.Name() != name })
	return named
}
