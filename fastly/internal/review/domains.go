package review

import (
	"iter"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/harm"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// domains says which domains the plan's resources serve after the apply, so that one that another resource goes on serving is no danger.
type domains struct {
	// served is true for a domain that is live after the apply, and false for one that is only in a draft.
	// The key "" stands for the domains whose names are not known yet.
	served map[string]bool
	// takenWithGap has the domains that a resource with allow_domain_gap starts to serve.
	takenWithGap map[string]bool
	// linkedTo has the ID of the service to which each versionless domain is linked after the apply, or "" if that is not known yet.
	linkedTo map[string]string
	// linksOf has the labels of the same domains, by the ID of that service.
	linksOf map[string][]string
}

func (r *resource) isVersionlessDomain() bool {
	return planjson.IsVersionlessDomain(r.Type)
}

func (r *resource) isDomainLink() bool {
	return planjson.IsDomainLink(r.Type)
}

func isSet(value planjson.Value) bool { return value.IsUnknown() || value.Text() != "" }

const (
	pinnedDomainType  = planjson.ServiceType + "_" + catalog.Domain
	routingConfigType = "fastly_routing_config"
)

// hasDomains reports whether a resource type decides what a domain serves.
func hasDomains(resourceType string) bool {
	return planjson.IsService(resourceType) || planjson.IsVersionlessDomain(resourceType) || planjson.IsDomainLink(resourceType) ||
		resourceType == pinnedDomainType || resourceType == routingConfigType
}

// domainsByID has the versionless domains that exist, which a link names only by ID.
func domainsByID(resources iter.Seq[*resource]) map[string]domain {
	byID := map[string]domain{}
	for r := range resources {
		byID[r.before.Member("id").Text()] = r.versionlessDomain(r.before)
	}
	return byID
}

func linksNewDomain(links iter.Seq[*resource]) bool {
	for r := range links {
		if r.after.Member("domain_id").IsUnknown() {
			return true
		}
	}
	return false
}

func plannedDomains(resources iter.Seq[*resource]) domains {
	d := domains{served: map[string]bool{}, takenWithGap: map[string]bool{}, linkedTo: map[string]string{}, linksOf: map[string][]string{}}
	for r := range resources {
		if r.Type == routingConfigType {
			for _, id := range model.SortedSet(valuesAt(r.after, routedServices).Texts) {
				d.linksOf[id] = append(d.linksOf[id], "its paths in the routing config "+r.quoted(r.after, "name"))
			}
		}
		served := r.servedBy(r.after)
		if r.isVersionlessDomain() && r.plan.linksNewDomain() && r.after.Member("id").IsUnknown() {
			served = []domain{r.versionlessDomain(r.after)}
		}
		for _, each := range served {
			d.served[each.key] = d.served[each.key] || r.after.GetBool("activate", true)
			if r.isVersionlessDomain() || r.isDomainLink() {
				id := r.after.Member("service_id").Text()
				d.linkedTo[each.key], d.linksOf[id] = id, append(d.linksOf[id], each.label)
			}
		}
		if r.after.GetBool(model.AllowDomainGap, false) {
			had := keysOf(r.servedBy(r.before))
			for _, each := range served {
				d.takenWithGap[each.key] = d.takenWithGap[each.key] || !had[each.key]
			}
		}
	}
	return d
}

const routedServices = "path.rule.action_value"

// routesOf returns the values of harm.Routes. The order of the paths decides nothing, and that of a path's rules does.
func routesOf(config planjson.Value) (routes harm.Values) {
	routes.Unknown = valuesAt(config, "path.path").Unknown || valuesAt(config, routedServices).Unknown
	paths := slices.Clone(config.Member("path").Elements())
	slices.SortFunc(paths, func(a, b planjson.Value) int {
		return strings.Compare(a.Member("path").Text(), b.Member("path").Text())
	})
	for _, path := range paths {
		for _, id := range valuesAt(path, "rule.action_value").Texts {
			routes.Texts = append(routes.Texts, id+" "+path.Member("path").Text())
		}
	}
	return routes
}

// domain has the name of a domain in the form in which names are compared, and a label that may be shown.
type domain struct{ key, label string }

func keysOf(all []domain) map[string]bool {
	keys := map[string]bool{}
	for _, each := range all {
		keys[each.key] = true
	}
	return keys
}

func (r *resource) versionlessDomain(side planjson.Value) domain {
	return domain{strings.ToLower(strings.TrimSuffix(side.Member("fqdn").Text(), ".")), "domain " + r.quoted(side, "fqdn")}
}

// servedBy returns the domains that one side of a resource gives to a service. Every way of declaring a domain is read here.
func (r *resource) servedBy(side planjson.Value) (served []domain) {
	kind := catalog.For(catalog.AnyType).Get(catalog.Domain)
	var objects []catalog.Object
	switch id := side.Member("domain_id").Text(); {
	case side.IsNull():
	case planjson.IsService(r.Type):
		r.marks.addBlocks(kind)
		objects = r.state(side).Blocks[kind.Name]
	case r.Type == pinnedDomainType:
		r.marks.addAttributes(kind)
		objects = []catalog.Object{side.Object(kind.Fields)}
	case r.isVersionlessDomain() && isSet(side.Member("service_id")):
		return []domain{r.versionlessDomain(side)}
	case r.isDomainLink() && id != "":
		if linked, isInPlan := r.plan.domainsByID()[id]; isInPlan {
			return []domain{linked}
		}
		return []domain{{id, "the domain with the ID " + r.quoted(side, "domain_id")}}
	}
	for _, object := range objects {
		served = append(served, domain{kind.Key(object), r.label(model.Change{Kind: kind, Before: object})})
	}
	return served
}

func (r *resource) warnOfRemovedDomains() {
	had, has, when := r.servedBy(r.before), r.servedBy(r.after), r.whenLive()
	switch {
	case r.isVersionlessDomain() || r.isDomainLink():
		if when = ""; r.isVersionlessDomain() && r.destroys {
			had = []domain{r.versionlessDomain(r.before)} // A link in another configuration may serve it.
		}
		if has != nil && (r.Action != update || r.changesKnownText("service_id") || r.changesKnownText("domain_id")) && r.Action != noOp {
			r.warn(report.Immediate, "Traffic for %s goes to %s.", has[0].label, r.serviceLabel(r.after))
		}
		r.warnOfRelinking(had)
	case r.Action == update && !r.after.GetBool("manage_versions", true), r.leavesLockedVersion():
		return // Terraform forgets the domains, and Fastly keeps them.
	}
	own, id := keysOf(has), r.before.Member("id").Text()
	had = slices.DeleteFunc(had, func(each domain) bool { return own[each.key] })
	destroysService := planjson.IsService(r.Type) && r.destroys && id != ""
	if len(had) == 0 && !destroysService {
		return
	}
	d := r.plan.domains()
	var gone, interrupted []string
	if destroysService {
		gone = slices.Clone(d.linksOf[id])
	}
	for _, each := range had {
		// A domain that leaves production for someone's draft is down until that draft is activated.
		if live, taken := d.served[each.key]; !live && (!taken || when == "") {
			gone = append(gone, each.label)
		} else if d.takenWithGap[each.key] {
			interrupted = append(interrupted, each.label)
		}
	}
	if interrupted != nil {
		r.warn(report.DomainRemoved, "On no service until the resource that takes it is live: %s.", enumerate(interrupted))
	}
	switch _, someUnknown := d.served[""]; {
	case gone == nil:
	case someUnknown:
		r.warn(report.DomainRemoved, "Some domain names are not known until apply, so these may no longer be served%s: %s.", when, enumerate(gone))
	default:
		r.warn(report.DomainRemoved, "No longer served%s: %s.", when, enumerate(gone))
	}
}

// warnOfRelinking is for a versionless domain that any resource of the plan links to another service than this one did.
func (r *resource) warnOfRelinking(had []domain) {
	was := r.before.Member("service_id").Text()
	for _, each := range had {
		switch next, isLinked := r.plan.domains().linkedTo[each.key]; {
		case !isLinked || was == "" || next == was:
		case next == "":
			r.warn(report.DomainRemoved, "Its service is not known until apply, so %s may no longer serve %s.", r.serviceLabel(r.before), each.label)
		default:
			r.warn(report.DomainRemoved, "It is linked to another service, so %s no longer serves %s.", r.serviceLabel(r.before), each.label)
		}
	}
}
