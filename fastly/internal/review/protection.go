package review

import (
	"cmp"
	"iter"
	"strings"
	"sync"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/harm"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// warnOfWeakerBlocks applies the rules in harm/blocks.go to the changes of a service or a pinned resource.
func (r *resource) warnOfWeakerBlocks(changes []model.Change, prior, planned model.State) {
	from, to := harm.NewVersion(prior.Expanded), harm.NewVersion(planned.Expanded)
	if !planjson.IsService(r.Type) {
		// The conditions of a pinned resource may be other resources.
		service := r.plan.pinnedService(r.pinnedServiceID())
		from, to = service.before, service.after
	}
	undecided := map[*catalog.Kind]bool{}
	for i, findings := range harm.InChanges(changes, from, to) {
		r.warnOfFindings(changes[i], findings)
		kind := changes[i].Kind
		if changes[i].Action != model.Undecided || undecided[kind] {
			continue
		}
		undecided[kind] = true
		kept := model.ByKey(kind, planned.Blocks[kind.Name])
		for _, block := range prior.Blocks[kind.Name] {
			if !kind.HasNames() || kept[kind.Key(block)] == nil {
				r.warnOfFindings(model.Change{Kind: kind, Before: block}, harm.IfReplaced(kind, block))
			}
		}
	}
}

// warnOfWiderACL applies the rules in harm/acl.go to contents. A new ACL has no traffic to harm.
func (r *resource) warnOfWiderACL(c container, change model.Change) {
	if !strings.HasSuffix(r.Type, "_acl_entries") || r.Action == create && r.after.Member(c.idArgument).IsUnknown() {
		return
	}
	r.warnOfFindings(change, harm.InACLEntry(change))
}

// stillCovers returns a test of whether the addresses of a deleted ACL entry stay in the ACL, as when the entry is widened.
func (r *resource) stillCovers(after contents) func(deleted catalog.Object) bool {
	acl := sync.OnceValue(func() harm.ACL {
		all := harm.ACL{}
		for i := range after.count {
			all.Add(after.at(i))
		}
		return all
	})
	return func(deleted catalog.Object) bool {
		return strings.HasSuffix(r.Type, "_acl_entries") && acl().Covers(deleted)
	}
}

func (r *resource) warnOfFindings(change model.Change, findings []harm.Finding) {
	for _, finding := range findings {
		r.warn(finding.Danger, "%s: %s.", r.label(change), finding.Clause())
	}
}

// pinnedService has the blocks of all the pinned resources of one service.
type pinnedService struct{ before, after harm.Version }

func (r *resource) pinnedServiceID() string {
	return cmp.Or(r.before.Member("service_id").Text(), r.after.Member("service_id").Text())
}

func byPinnedService(resources iter.Seq[*resource]) map[string][]*resource {
	byService := map[string][]*resource{}
	for r := range resources {
		byService[r.pinnedServiceID()] = append(byService[r.pinnedServiceID()], r)
	}
	return byService
}

// pinnedService decodes no resource until a rule looks at other blocks than the one that changes, which few do.
func (p *wholePlan) pinnedService(id string) pinnedService {
	version := func(side func(*resource) planjson.Value) harm.Version {
		return harm.NewVersion(func() model.Blocks {
			all := model.Blocks{}
			for _, r := range p.pinnedResources()[id] {
				for kind, blocks := range planjson.PinnedState(planjson.PinnedKinds(r.Type), side(r)).Expanded() {
					all[kind] = append(all[kind], blocks...)
				}
			}
			return all
		})
	}
	if _, has := p.pinnedServices[id]; !has {
		p.pinnedServices[id] = pinnedService{version(func(r *resource) planjson.Value { return r.before }), version(func(r *resource) planjson.Value { return r.after })}
	}
	return p.pinnedServices[id]
}
