package review

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/vclcheck"
	"terraform-provider-fastly/fastly/internal/words"
)

// checkVCL leaves the states that it converts for the description.
func (r *resource) checkVCL() {
	if r.Action != noOp && !r.after.IsNull() {
		r.vclFindings = vclcheck.NewFindings(r.Type, r.before, r.after, func(_ string, side planjson.Value) model.State { return r.state(side) })
	}
}

func (r *resource) describeService() {
	for _, kind := range catalog.For(catalog.AnyType) {
		if kind.Shape == catalog.TopLevel {
			r.marks.addAttributes(kind)
		} else {
			r.marks.addBlocks(kind)
		}
	}
	if r.Action == destroy {
		r.Detailed, r.Outcome = true, fmt.Sprintf("Service %s will be destroyed.", r.quoted(r.before, "name"))
		return
	}
	// A domain that moves from a block to the list keeps its comment.
	prior := r.state(r.before)
	planned := r.state(r.after).WithListedComments(prior.Blocks.DomainComments())
	if r.Version = r.plannedVersion(planned); !r.Version.New {
		// With no new version, a domain that moves from the list to a block already has that block's comment.
		prior = prior.WithListedComments(planned.Blocks.DomainComments())
	}
	var drift []model.Change
	if r.Action != update {
		prior = model.InitialState(planned)
	} else if r.hasDrift() {
		drift = model.ChangesBetween(r.state(r.beforeRefresh), r.state(r.afterRefresh))
		if r.wasActivatedByFailedApply() {
			drift = model.Where(drift, func(change model.Change) bool { return change.Kind.Versionless })
		}
	}
	changes := model.ChangesBetween(prior, planned)
	if !r.Version.New && r.Action == update && r.before.HasPlaceholder() {
		// The provider compared the real text, and found nothing to write to a version.
		changes = slices.DeleteFunc(changes, model.Change.NeedsVersion)
	}
	r.list(changes, drift)
	r.Outcome = fmt.Sprintf("Service %s%s.", r.quoted(r.after, "name"), r.serviceOutcome(prior, planned))
	if r.Action != update {
		return
	}
	if len(changes) == 0 && *r.Version == (report.Version{}) {
		r.changesOnlyState()
	}
	if prior.ManagesVersions && !planned.ManagesVersions {
		r.note("Its versions are no longer managed: Terraform forgets the blocks, and Fastly keeps their objects.")
	}
	r.warnOfLostContents(changes, prior.Blocks, planned.Blocks)
	r.warnOfWeakerBlocks(changes, prior, planned)
	r.warnOfImmediateFields()
	r.warnOfPriorities(drift)
	if (r.Version.Activated || r.Version.Staged) && prior.Cloned != prior.Active && prior.Active > 0 {
		r.describePromotion(prior)
	} else if r.Version.New && len(changes) == 0 {
		r.note("The plan's JSON does not show what changes in that version. See the warning in the plan itself.")
	}
}

// warnOfPriorities is for the priorities of ordered headers. They are in private state, and every new version resets them.
func (r *resource) warnOfPriorities(drift []model.Change) {
	was, is := r.beforeRefresh.GetInt("cloned_version"), r.afterRefresh.GetInt("cloned_version")
	if !r.hasDrift() || was == is || r.wasActivatedByFailedApply() || !r.Version.New || len(r.before.Member(catalog.OrderedHeader).Elements()) == 0 {
		return
	}
	const unseen = "The plan's JSON does not hold the priorities of ordered_header blocks. If version %d changed one, the apply undoes that."
	if slices.ContainsFunc(drift, func(change model.Change) bool { return !change.Kind.Versionless }) {
		r.note(unseen, is)
	} else {
		r.warn(report.UndoesOutside, "Version %d was made outside this resource, with no difference that this command can see. "+unseen, is, is)
	}
	r.suggestDiff(r.before.Member("id").Text(), was, is)
}

// plannedVersion reads what the provider decided from the version numbers that it planned as unknown.
func (r *resource) plannedVersion(planned model.State) *report.Version {
	if r.isOfficial && r.Action == update {
		// It may plan the other numbers as they were. It activates any draft, and stages only a version that it has written.
		isNew, isUnknown := r.after.Member("cloned_version").IsUnknown(), r.after.AnyUnknown("activate", "stage")
		isDraft := isNew || r.before.GetInt("cloned_version") != r.before.GetInt("active_version")
		return &report.Version{New: isNew, Activated: isDraft && planned.Activate, Staged: isNew && (planned.Stage || r.after.AnyUnknown("stage")), Unknown: isUnknown}
	}
	changes := func(attribute string) bool { return planned.ManagesVersions && r.after.Member(attribute).IsUnknown() }
	return &report.Version{
		New:       changes("cloned_version"),
		Activated: changes("active_version") && planned.Activate,
		Staged:    changes("staged_version") && (planned.Stage || r.after.Member("stage").IsUnknown()),
		Unknown:   changes("activate") || changes("stage") || planned.ManagesVersions && planjson.HasUnknownScope(r.after),
	}
}

func (r *resource) serviceOutcome(prior, planned model.State) string {
	count, release := words.Count(len(r.Changes), "change"), r.Version.Outcome()
	created := " will be created"
	if r.Action == replace {
		created = " will be replaced by a new service"
	}
	switch {
	case r.Action != update && !planned.ManagesVersions:
		return created + ", and its versions left to other resources"
	case r.Action != update:
		return created + ", in a version that will be " + release
	case r.Version.New && r.Changes == nil:
		return ": a new version will be " + release
	case (r.Version.Activated || r.Version.Staged) && r.Changes == nil:
		return fmt.Sprintf(": the existing version %d will be %s", prior.Cloned, release)
	case r.Version.New:
		return fmt.Sprintf(": %s, in a new version that will be %s", count, release)
	case r.Version.Activated || r.Version.Staged:
		return fmt.Sprintf(": %s, and the existing version %d will be %s", count, prior.Cloned, release)
	}
	return fmt.Sprintf(": %s, with no new version", count)
}

// whenLive ends a sentence about a change that is written to a version.
func (r *resource) whenLive() string {
	if r.Action != update && planjson.IsService(r.Type) || r.Version != nil && r.Version.Activated && !r.Version.Unknown {
		return ""
	}
	return ", once the version is activated"
}

// warnOfLostContents warns of each dictionary, ACL and dynamic snippet that goes, or may go once all is known.
func (r *resource) warnOfLostContents(changes []model.Change, before, after model.Blocks) {
	undecided := map[*catalog.Kind]bool{}
	for _, change := range changes {
		isProtected := change.Kind.Fields.Get(forceDestroy) != nil && change.Before[forceDestroy].Empty() && change.After[forceDestroy].Empty()
		switch {
		case !model.HasContents(change.Kind):
		case change.Action == model.Delete && isProtected:
			r.warn(report.DataLoss, "%s is removed%s. %s", r.label(change), r.whenLive(), mustBeEmpty)
		case change.Action == model.Recreate && isProtected:
			r.warn(report.DataLoss, "%s is created again%s. %s", r.label(change), r.whenLive(), mustBeEmpty)
		case change.Action == model.Delete:
			r.warn(report.DataLoss, "%s is removed with its contents%s.", r.label(change), r.whenLive())
		case change.Action == model.Recreate:
			r.warn(report.DataLoss, "%s is created again without its contents%s.", r.label(change), r.whenLive())
		case slices.ContainsFunc(change.Fields, func(field *catalog.Field) bool { return field.Immutable }):
			r.warn(report.DataLoss, "%s may be created again without its contents, which is not known until apply.", r.label(change))
		case change.Action == model.Undecided && !undecided[change.Kind]:
			undecided[change.Kind] = true
			for _, object := range before[change.Kind.Name] {
				if !slices.ContainsFunc(after[change.Kind.Name], func(kept catalog.Object) bool { return kept.Name() == object.Name() }) {
					r.warn(report.DataLoss, "%s may be removed with its contents, which is not known until apply.", r.label(model.Change{Kind: change.Kind, Before: object}))
				}
			}
		}
	}
}

func (r *resource) warnOfImmediateFields() {
	var immediate []string
	for _, change := range r.Changes {
		for _, field := range change.Fields {
			switch {
			case change.Kind == catalog.Products:
				product, _, _ := strings.Cut(field.Name, ".")
				immediate = append(immediate, "the product "+product)
			case field.Immediate && change.Kind == catalog.Service:
				immediate = append(immediate, "the service's "+field.Name)
			case field.Immediate:
				immediate = append(immediate, "the "+field.Name+" of "+change.Label)
			}
		}
		if change.Kind == catalog.Products && change.Action == report.Undecided {
			immediate = append(immediate, change.Label)
		}
	}
	if immediate != nil {
		r.warn(report.Immediate, "These change with no new version, so a rollback does not undo them: %s.", enumerate(slices.Compact(immediate)))
	}
}
