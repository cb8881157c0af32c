package review

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"terraform-provider-fastly/fastly/internal/planjson"
)

// wholePlan has what one resource needs to know of the others. Each part is worked out when it is first needed,
// so most plans are described with only a few resources decoded at a time, and none that does not change.
type wholePlan struct {
	// changes are those of Fastly's resources, and others counts the other providers' resources that change.
	changes []*planjson.ResourceChange
	others  int
	drifts  map[string]*planjson.Change
	// listedPaths is the same for all the resources of a type.
	listedPaths map[listedKey]map[string]bool

	configuration  *planjson.Outcome
	services       func() map[string]func() *resource
	domains        func() domains
	domainsByID    func() map[string]domain
	linksNewDomain func() bool
	markedKinds    func() map[string]bool
	tlsServers     func() map[string][]*resource
	listUses       func() map[string][]string
	// pinnedResources and pinnedServices are by the ID of the service.
	pinnedResources func() map[string][]*resource
	pinnedServices  map[string]pinnedService
}

// newWholePlan goes by a resource's type, because teams install this provider under addresses of their own.
func newWholePlan(plan *planjson.Document) *wholePlan {
	p := &wholePlan{configuration: planjson.ConfigurationOf(plan), drifts: map[string]*planjson.Change{}, listedPaths: map[listedKey]map[string]bool{}}
	for _, drift := range planjson.Managed(plan.ResourceDrift) {
		p.drifts[drift.Address+drift.DeposedKey] = drift.Change
	}
	for _, planned := range planjson.Managed(plan.ResourceChanges) {
		if strings.HasPrefix(planned.Type, typePrefix) {
			p.changes = append(p.changes, planned)
		} else if !planned.Change.Actions.NoOp() {
			p.others++
		}
	}
	p.services = sync.OnceValue(p.servicesByID)
	p.domains = fromResources(p, hasDomains, plannedDomains)
	p.domainsByID = fromResources(p, planjson.IsVersionlessDomain, domainsByID)
	p.linksNewDomain = fromResources(p, planjson.IsDomainLink, linksNewDomain)
	p.markedKinds = fromResources(p, isPinned, markedKindsOf)
	p.tlsServers = fromResources(p, serves, serversOfNames)
	p.listUses = fromResources(p, mayUseLists, usesOfLists)
	p.pinnedResources, p.pinnedServices = fromResources(p, isPinned, byPinnedService), map[string]pinnedService{}
	return p
}

// fromResources returns a function that works something out once, from the resources of the types that are wanted.
func fromResources[T any](p *wholePlan, wanted func(resourceType string) bool, workOut func(iter.Seq[*resource]) T) func() T {
	return sync.OnceValue(func() T {
		return workOut(func(yield func(*resource) bool) {
			for _, planned := range p.changes {
				if wanted(planned.Type) && !yield(p.decode(planned)) {
					return
				}
			}
		})
	})
}

func isPinned(resourceType string) bool { return planjson.PinnedKinds(resourceType) != nil }

func (p *wholePlan) decode(planned *planjson.ResourceChange) *resource {
	return newResource(p, planned, p.drifts[planned.Address+planned.DeposedKey])
}

// decodeChanged sends, in order, the resources that a report has. Another goroutine does all that needs no other resource,
// which is about half of the work. It stays only a little ahead, so that few are in memory at once. The caller has to receive them all.
func (p *wholePlan) decodeChanged(schemas Schemas) <-chan *resource {
	decoded := make(chan *resource, 2)
	go func() {
		defer close(decoded)
		instances := map[[2]string]int{}
		for _, planned := range p.changes {
			instances[[2]string{planned.Type, planned.Name}]++
		}
		for _, planned := range p.changes {
			if !planned.Change.Actions.NoOp() || planned.Change.Importing != nil || planned.PreviousAddress != "" {
				r := p.decode(planned)
				r.isAlone = instances[[2]string{planned.Type, planned.Name}] == 1
				p.join(r, schemas)
				r.checkVCL()
				decoded <- r
			}
		}
	}()
	return decoded
}

func (p *wholePlan) servicesByID() map[string]func() *resource {
	services := map[string]func() *resource{}
	for _, planned := range p.changes {
		if !planjson.IsService(planned.Type) {
			continue
		}
		if id := p.decode(planned).before.Member("id").Text(); id != "" {
			services[id] = sync.OnceValue(func() *resource { return p.decode(planned) })
		}
	}
	return services
}

// service returns the resource of the service with an ID, or nil.
func (p *wholePlan) service(id string) *resource {
	if decoded := p.services()[id]; decoded != nil {
		return decoded()
	}
	return nil
}

// join gives a resource that changes its schema and its configuration.
func (p *wholePlan) join(r *resource, schemas Schemas) {
	configured := &planjson.Resource{Module: r.module, Type: r.Type, Name: r.name, Value: r.after, Before: r.before}
	r.schemas, r.marks.configuration = schemas, p.configuration.Arguments(configured, r.isOfficial)
	r.writesOnce = slices.ContainsFunc(manageArguments, func(name string) bool { return r.marks.configuration.Constant(name) == false })
}
