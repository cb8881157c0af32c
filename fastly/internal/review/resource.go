package review

import (
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
	checker "terraform-provider-fastly/fastly/internal/vcl/check"
	"terraform-provider-fastly/fastly/internal/words"
)

// These are the actions of a resource.
const (
	create  = "create"
	update  = "update"
	replace = "replace"
	destroy = "delete"
	forget  = "forget"
	noOp    = "no-op"
)

const (
	nothingChanges = "Nothing changes at Fastly"
	unknownValue   = "(known after apply)"
)

// resource is one resource of a plan, with the report on it so far.
type resource struct {
	report.Resource
	dangers []report.Danger

	module, name string
	plan         *wholePlan
	// schemas is nil for a resource that is not described.
	schemas Schemas
	// changedOutside remembers which arguments the refresh changed. It is nil unless the type is described from its schema alone.
	changedOutside map[string]bool

	before, after planjson.Value
	// beforeRefresh and afterRefresh are null unless the plan's refresh found a change.
	beforeRefresh, afterRefresh planjson.Value
	states                      map[planjson.Value]model.State
	// vclFindings are those that the change brings in.
	vclFindings []checker.Finding
	// destroys and forgets say what becomes of the existing object. Either may go with the creation of another.
	destroys, forgets bool
	isOfficial        bool
	// keepsPurge is true of an update of a purge that changes only marks.
	keepsPurge bool
	marks      marks
	// showsText is true if the user has asked for the text that may have come from Fastly.
	showsText bool
	// carriesOldText is true if objects are created from the old ones, whose text ignore_changes or a left-out argument keeps.
	carriesOldText bool
	// writesOnce is true if the configuration says manage_items = false, or a twin. State has false for the default too.
	writesOnce bool
	// hasKeysFromFastly is true if state may have keys that no configuration declared.
	hasKeysFromFastly bool
	// markedKinds is set for an action, and has the kinds that are marked in a pinned resource.
	markedKinds map[string]bool
	// isAlone is true if no other resource has the same type and name, in any module.
	isAlone bool
	// pinsWereChecked is true of a service once a pinned resource has warned of its active version.
	pinsWereChecked bool
}

func newResource(plan *wholePlan, planned *planjson.ResourceChange, drift *planjson.Change) *resource {
	actions := planned.Change.Actions
	r := &resource{
		Resource: report.Resource{
			Address: planned.Address, Type: planned.Type, PreviousAddress: planned.PreviousAddress,
			Imported: planned.Change.Importing != nil, Deposed: planned.DeposedKey != "",
		},
		plan: plan, module: planned.ModuleAddress, name: planned.Name, states: map[planjson.Value]model.State{},
		destroys: slices.Contains(actions, tfjson.ActionDelete), forgets: slices.Contains(actions, tfjson.ActionForget),
		isOfficial: strings.HasSuffix(planned.ProviderName, "/fastly/fastly"),
		keepsPurge: planned.Type == purgeType && actions.Update() && planned.Change.KeepsValues(),
	}
	switch creates := slices.Contains(actions, tfjson.ActionCreate); {
	case creates && r.destroys:
		r.Action, r.carriesOldText = replace, true
	case creates:
		r.Action = create
	case r.destroys:
		r.Action = destroy
	case r.forgets:
		r.Action = forget
	case actions.NoOp():
		r.Action = noOp
	default:
		r.Action = update
	}
	r.before, r.after = planjson.Sides(planned.Change)
	if drift != nil {
		r.beforeRefresh, r.afterRefresh = planjson.Sides(drift)
	}
	r.marks = newMarks(r.before, r.after, r.beforeRefresh, r.afterRefresh)
	if r.Action == destroy && r.hasDrift() {
		r.before = r.afterRefresh // Terraform 1.11 plans the removal of a resource from the state before the refresh.
	}
	if r.forgets {
		r.before = planjson.Value{} // The object stays at Fastly, so nothing that it has is removed.
	}
	return r
}

// state converts one side of a service or a pinned resource, once.
func (r *resource) state(side planjson.Value) model.State {
	if _, has := r.states[side]; !has {
		r.states[side] = planjson.EngineState(r.Type, side)
	}
	return r.states[side]
}

func (r *resource) note(format string, arguments ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, arguments...))
}

func (r *resource) warn(danger report.DangerType, format string, arguments ...any) {
	r.dangers = append(r.dangers, report.Danger{Type: danger, Address: r.Address, Message: fmt.Sprintf(format, arguments...)})
}

// fate says in a sentence what happens to the resource as a whole.
func (r *resource) fate() string {
	return "It will be " + map[string]string{create: "created", update: "updated", replace: "replaced", destroy: "destroyed"}[r.Action] + "."
}

// changesOnlyState is for a resource whose apply sends no write.
func (r *resource) changesOnlyState() {
	r.Detailed, r.StateOnly, r.Outcome = true, true, nothingChanges+": the apply updates only Terraform's state."
}

// noteBookkeeping adds what happens in Terraform's state alone.
func (r *resource) noteBookkeeping() {
	if r.Imported {
		r.note("It will be imported.")
	}
	if r.PreviousAddress != "" {
		r.note("It has moved from %s.", report.Quote(r.PreviousAddress))
	}
	if r.forgets {
		r.note("Terraform forgets the existing object, and Fastly keeps it.")
	}
	if r.Deposed {
		r.note("This is a deposed object, which an earlier replacement left behind.")
	}
}

// quoted returns a text attribute as a sentence may hold it.
func (r *resource) quoted(side planjson.Value, attribute string) string {
	switch value := side.Member(attribute); {
	case value.IsUnknown():
		return unknownValue
	case r.marks.hasAttribute(attribute):
		return "(sensitive)"
	default:
		return report.Quote(value.Text())
	}
}

// list adds changes to the report. The drift has the changes that the refresh found.
func (r *resource) list(changes, drift []model.Change) {
	r.Detailed = true
	outside := model.DriftOf(model.WithConditionsInline(drift))
	for _, change := range model.AsWritten(changes) {
		r.listChange(change, outside)
	}
}

func (r *resource) listChange(change model.Change, outside model.Drift) {
	describe := report.Describe
	if r.isAlone {
		describe = report.DescribeAlone
	}
	described := describe(change, r.hides)
	markUndoing(outside, change, &described)
	r.Changes = append(r.Changes, described)
	if reason := r.marks.explain(change); reason != "" && !slices.Contains(r.Notes, reason) {
		r.Notes = append(r.Notes, reason)
	}
}

// serviceLabel names the service of a service_id argument, by its ID unless the plan has its name.
func (r *resource) serviceLabel(side planjson.Value) string {
	if owner := r.plan.service(side.Member("service_id").Text()); owner != nil && !r.marks.hasAttribute("service_id") {
		return "service " + owner.quoted(owner.before, "name")
	}
	return "service " + r.quoted(side, "service_id")
}

// suggestDiff does nothing unless it is given two different versions.
func (r *resource) suggestDiff(serviceID string, from, to int) {
	if from > 0 && to > 0 && from != to {
		r.Command = fmt.Sprintf("terraform-provider-fastly diff %[1]s@%[2]d %[1]s@%[3]d", serviceID, from, to)
	}
}

func (r *resource) label(change model.Change) string {
	return report.DescribeAlone(model.Change{Kind: change.Kind, Action: model.Update, Before: change.Before, After: change.After}, r.hides).Label
}

// maxListed keeps a danger to one sentence. The list of changes has the rest.
const maxListed = 5

func enumerate(labels []string) string {
	return strings.Join(words.FirstFew(labels, maxListed), ", ")
}
