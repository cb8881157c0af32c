package review

import (
	"cmp"
	"iter"
	"slices"
	"sync"
	"time"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/release"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/words"
)

// describePromotion is for a service whose release starts from a version that is not the active one.
func (r *resource) describePromotion(prior model.State) {
	r.suggestDiff(prior.ID, prior.Active, prior.Cloned)
	if listed, ok := release.Decode(r.before.Member(release.Attribute).Text()); ok && listed.From == prior.Active && listed.To == prior.Cloned {
		r.listRelease(listed, r)
		return
	}
	r.warn(report.ReleasesDraft, "The release includes every difference between the active version %d and version %d. "+
		"The plan's JSON does not show them, and they may lose data or remove a domain.", prior.Active, prior.Cloned)
	if len(r.Changes) > 0 {
		r.note("The changes listed are only those that the apply makes on top of version %d.", prior.Cloned)
	}
}

// listRelease lists and judges what a version changes in production. The owner is the service's resource, which has the marks, or nil.
func (r *resource) listRelease(listed release.Release, owner *resource) {
	live := sync.OnceValue(func() map[string]bool {
		byDigest := map[string]bool{}
		for name, isLive := range r.plan.domains().served {
			byDigest[release.DomainDigest(name)] = isLive
		}
		return byDigest
	})
	own := map[string]string{}
	if owner != nil {
		for _, each := range owner.servedBy(owner.before) {
			own[release.DomainDigest(each.key)] = each.label
		}
	}
	var changes []report.Change
	for _, each := range listed.Changes {
		change := each.Change
		if change.Kind == catalog.Domain {
			change.Name, change.Label = "", cmp.Or(own[each.Name], "domain (name hidden)")
			// A pinned domain in the configuration may be for any version, so it proves nothing about the one that an action releases.
			if change.Action == report.Delete && (r != owner || !live()[each.Name]) {
				r.warn(report.DomainRemoved, "Version %d lacks a domain that version %d serves. The diff command names it.", listed.To, listed.From)
			}
		}
		if r.hasMarksOn(change, owner) {
			change = withoutValues(change)
		}
		change.HidesUnmarkedText = false // The plan lacks that text, so --show-text cannot show it.
		for _, danger := range each.Dangers {
			r.warn(danger.Type, "%s: %s.", change.Label, danger.Clause)
		}
		changes = append(changes, change)
	}
	r.note("Version %d differs from the active version %d in %s, whose text only the diff command shows.", listed.To, listed.From, words.Count(len(changes), "object"))
	if len(r.Changes) > 0 && len(changes) > 0 {
		r.note("Those are listed first, and then the changes that the apply makes on top of them.")
	}
	r.Detailed, r.Changes = true, append(changes, r.Changes...)
}

// hasMarksOn goes by the kind, because an object that the version has dropped has no marks of its own in the plan.
func (r *resource) hasMarksOn(change report.Change, owner *resource) bool {
	if r.markedKinds[change.Kind] {
		return true
	}
	if owner == nil {
		return false
	}
	attributes := []string{change.Kind}
	switch change.Kind {
	case catalog.Header:
		attributes = append(attributes, catalog.OrderedHeader)
	case catalog.Condition:
		// An inline condition is named after its block.
		attributes = append(attributes, catalog.OrderedHeader, catalog.Header, catalog.Backend, catalog.ResponseObject, "request_setting", "cache_setting", "gzip")
	case catalog.Settings:
		for _, field := range change.Fields {
			attributes = append(attributes, field.Name)
		}
	}
	return slices.ContainsFunc(attributes, owner.marks.hasAttribute)
}

func withoutValues(change report.Change) report.Change {
	hidden := report.Change{Action: change.Action, Kind: change.Kind, Label: change.Kind + " (sensitive name)", Fields: []report.Field{}}
	for _, field := range change.Fields {
		hidden.Fields = append(hidden.Fields, report.Field{Name: field.Name, Hidden: report.Sensitive, Lines: field.Lines})
	}
	return hidden
}

// markedKindsOf returns the kinds of which a pinned resource has a mark.
func markedKindsOf(resources iter.Seq[*resource]) map[string]bool {
	marked := map[string]bool{}
	for r := range resources {
		if r.after.HasSensitive() {
			for _, kind := range planjson.PinnedKinds(r.Type) {
				marked[kind.Name] = true
			}
		}
	}
	return marked
}

// releaseIn returns what the data source says of a version. State keeps an older answer in a plan with -target or -invoke that
// does not read it again, so only one from this plan counts.
func releaseIn(plan *planjson.Document, serviceID string, version int) (encoded string, found bool) {
	started, err := time.Parse(time.RFC3339, plan.Timestamp)
	if err != nil {
		return "", false
	}
	for _, stored := range plan.State() {
		if stored.Type != release.DataSource {
			continue
		}
		value := stored.Value()
		readAt, _ := time.Parse(time.RFC3339, value.Member("read_at").Text())
		if value.Member("service_id").Text() == serviceID && value.GetInt("version") == version && !readAt.Before(started) {
			return value.Member(release.Attribute).Text(), true
		}
	}
	return "", false
}

// describeReleaseByAction is for the actions that activate or stage a version.
func (r *resource) describeReleaseByAction(plan *planjson.Document, verb string) {
	id := r.after.Member("service_id").Text()
	encoded, isRead := releaseIn(plan, id, r.after.GetInt("version"))
	listed, found := release.Decode(encoded)
	if !found || r.after.HasSensitive() {
		advice := "To list its changes, take the action's version from the data source " + release.DataSource + "."
		if isRead && encoded == "" {
			advice = "No version is active, so there is none to compare it with."
		}
		r.warn(report.ReleasesDraft, "The apply %ss %s. The plan's JSON does not show what that version holds. %s", verb, r.pinnedVersion(r.after), advice)
		return
	}
	r.Action, r.Outcome = "invoke", "The apply "+verb+"s "+r.pinnedVersion(r.after)+"."
	r.suggestDiff(id, listed.From, listed.To)
	r.listRelease(listed, r.plan.service(id))
	if reason := listed.MayUndo(); reason != "" && verb == "activate" {
		r.warn(report.UndoesOutside, "%s", reason)
	}
}
