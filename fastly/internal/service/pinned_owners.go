package service

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// Two pinned resources can name one object: when a list shifts under count, when a resource gets a new address, and while a
// deposed object waits to be destroyed. Terraform runs the two in any order, and an apply calls only the resources that change.
// So the plan records here what each resource wants, and a refresh passes on to the apply, in private state, what it must know.

// PinnedPrivateState is the part of private state that only pinned resources have.
type PinnedPrivateState struct {
	// Owner tells one resource from another, because Terraform does not give a provider their addresses.
	Owner string `json:"owner,omitempty"`
	// ClaimedIn has the versions in which another resource keeps the object, so that this one must not delete it there.
	ClaimedIn []int `json:"claimed_in,omitempty"`
	// Reclaim is true if another resource is about to delete the object. This one then takes part in the apply, even with no
	// change, to keep the object or to create it again.
	Reclaim bool `json:"reclaim,omitempty"`
	// TookOver is true if creating the resource found the object already there, as it does under create_before_destroy.
	TookOver bool `json:"took_over,omitempty"`
}

func (s *PinnedPrivateState) ensureOwner() {
	if s.Owner == "" {
		s.Owner = rand.Text()
	}
}

// maxPlanWait bounds the wait for the plan of another resource, which never comes in a run with -refresh-only.
const maxPlanWait = 3 * time.Second

// objectName names an object in all versions of its service.
type objectName struct {
	service string
	reference
}

// pinnedObject returns the one object of a pinned resource, or nil for a state that has none.
func pinnedObject(blocks Blocks) (*catalog.Kind, catalog.Object) {
	for _, kind := range catalog.For(catalog.AnyType) {
		if object := blocks.One(kind.Name); object != nil {
			return kind, object
		}
	}
	return nil, nil
}

// identity returns the kind and name of the one object of a pinned resource.
func identity(blocks Blocks) reference {
	if kind, object := pinnedObject(blocks); object != nil {
		return reference{kind.Name, kind.Key(object)}
	}
	return reference{}
}

// intent is the plan of one resource. Prior is empty for a create, and config for a destroy.
type intent struct{ prior, config State }

func (i intent) owner() string { return i.prior.Private.Pinned.Owner }

func (i intent) destroys() bool { return i.config.Blocks == nil }

// claim returns the object that the resource will have. A service_id that is unknown is taken to stay the same.
func (i intent) claim() (name objectName, known bool) {
	name = objectName{i.config.ID, identity(i.config.Blocks)}
	if name.service == "" {
		name.service = i.prior.ID
	}
	kind, object := pinnedObject(i.config.Blocks)
	return name, object != nil && name.service != "" && (!kind.HasNames() || hasKnownName(kind, object))
}

// release returns the object that the resource gives up, or may give up if its name is unknown.
func (i intent) release() (name objectName, releases bool) {
	name = objectName{i.prior.ID, identity(i.prior.Blocks)}
	claimed, _ := i.claim()
	return name, i.prior.ID != "" && name != claimed
}

// releasedIn returns the version from which the released object is deleted, or 0 if that is unknown.
func (i intent) releasedIn() int {
	if claimed, _ := i.claim(); i.destroys() || claimed.service != i.prior.ID {
		return i.prior.Cloned
	}
	return i.config.Cloned
}

// mayBeSame compares two version numbers, either of which may be unknown.
func mayBeSame(a, b int) bool { return a == b || a == 0 || b == 0 }

// handover is an object that one resource gives up and another claims.
type handover struct{ from, to intent }

// owners records which resources have been refreshed and planned in this process. The zero value is ready for use.
type owners struct {
	mutex sync.Mutex
	// planned has a channel for each refreshed resource, which is closed once the resource is planned.
	planned          map[string]chan struct{}
	holders          map[objectName][]string
	claims, releases map[objectName][]intent
	gaveUpWaiting    bool
}

func (o *owners) lock() (unlock func()) {
	o.mutex.Lock()
	if o.planned == nil {
		o.planned, o.holders = map[string]chan struct{}{}, map[objectName][]string{}
		o.claims, o.releases = map[objectName][]intent{}, map[objectName][]intent{}
	}
	return o.mutex.Unlock
}

// recordRefresh returns the private state of a resource that has just been read. Of two resources that have one object in
// state, only the second to be refreshed can know of the other, so that one acts for both.
func (o *owners) recordRefresh(ctx context.Context, current State) PinnedPrivateState {
	private := current.Private.Pinned
	private.ensureOwner()
	private.ClaimedIn, private.Reclaim = nil, false
	name := objectName{current.ID, identity(current.Blocks)}

	for _, other := range o.addHolder(name, private.Owner) {
		if !o.awaitPlan(ctx, other) {
			private.ClaimedIn, private.Reclaim = append(private.ClaimedIn, current.Cloned), true
			continue
		}
		unlock := o.lock()
		for _, claim := range o.claims[name] {
			if claim.owner() == other {
				private.ClaimedIn = append(private.ClaimedIn, claim.config.Cloned)
			}
		}
		private.Reclaim = private.Reclaim || slices.ContainsFunc(o.releases[name], func(release intent) bool {
			// A destroy in a locked version fails while a later draft has the object and no resource has claimed it there.
			looksAtLaterDrafts := release.destroys() && release.releasedIn() < current.Cloned
			return release.owner() == other && (mayBeSame(release.releasedIn(), current.Cloned) || looksAtLaterDrafts)
		})
		unlock()
	}
	return private
}

// addHolder returns the resources that have the same object in state and were refreshed earlier.
func (o *owners) addHolder(name objectName, owner string) (earlier []string) {
	defer o.lock()()
	if o.planned[owner] == nil {
		o.planned[owner] = make(chan struct{})
	}
	if !slices.Contains(o.holders[name], owner) {
		o.holders[name] = append(o.holders[name], owner)
	}
	return slices.Clone(o.holders[name][:slices.Index(o.holders[name], owner)])
}

// awaitPlan reports whether a refreshed resource has been planned. Terraform plans a resource straight after its refresh, so
// the wait is short at any parallelism.
func (o *owners) awaitPlan(ctx context.Context, owner string) bool {
	unlock := o.lock()
	planned, gaveUp := o.planned[owner], o.gaveUpWaiting
	unlock()
	if !gaveUp {
		ctx, cancel := context.WithTimeout(ctx, maxPlanWait)
		defer cancel()
		select {
		case <-planned:
		case <-ctx.Done():
		}
	}
	defer o.lock()()
	o.gaveUpWaiting = o.gaveUpWaiting || !isClosed(planned)
	return isClosed(planned)
}

func isClosed(channel chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}

// recordPlan returns the resources planned so far that claim the same object, and the handovers that this plan completes.
func (o *owners) recordPlan(plan intent) (duplicates []intent, handovers []handover) {
	defer o.lock()()
	if planned := o.planned[plan.owner()]; planned != nil && !isClosed(planned) {
		close(planned)
	}
	if name, known := plan.claim(); known {
		for _, other := range o.claims[name] {
			certain := plan.config.ID != "" && plan.config.Cloned != 0 && other.config.version(other.config.Cloned) == plan.config.version(plan.config.Cloned)
			if other.owner() != plan.owner() && certain {
				duplicates = append(duplicates, other)
			}
		}
		for _, other := range o.releases[name] {
			handovers = append(handovers, handover{from: other, to: plan})
		}
		o.claims[name] = append(o.claims[name], plan)
	}
	if name, releases := plan.release(); releases {
		for _, other := range o.claims[name] {
			handovers = append(handovers, handover{from: plan, to: other})
		}
		o.releases[name] = append(o.releases[name], plan)
	}
	return duplicates, slices.DeleteFunc(handovers, func(h handover) bool {
		return h.from.owner() == h.to.owner() || !mayBeSame(h.from.releasedIn(), h.to.config.Cloned)
	})
}

// claimedByAnother reports whether another resource keeps the object of prior in a version.
func (o *owners) claimedByAnother(prior State, version int) bool {
	defer o.lock()()
	private := prior.Private.Pinned
	return slices.ContainsFunc(private.ClaimedIn, func(claimed int) bool { return mayBeSame(claimed, version) }) ||
		slices.ContainsFunc(o.claims[objectName{prior.ID, identity(prior.Blocks)}], func(claim intent) bool {
			return claim.owner() != private.Owner && claim.config.Cloned == version
		})
}

// WasRefreshed reports whether this process has refreshed the resource. That is never so when Terraform plans again during
// an apply.
func (p Pinned) WasRefreshed(prior State) bool {
	defer p.Cache.owners.lock()()
	return p.Cache.owners.planned[prior.Private.Pinned.Owner] != nil
}
