package service

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/resources/configured"
	"terraform-provider-fastly/fastly/internal/resources/outside"
	"terraform-provider-fastly/fastly/internal/review/report"
	engine "terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/planner"
	"terraform-provider-fastly/fastly/internal/service/version"
	"terraform-provider-fastly/fastly/internal/shim"
)

// refreshGuarded refreshes a service. Its state has "undo" where the argument is left out, and a refresh is not given the
// configuration, so here the provider's "refuse" counts for every service. The plan decides what is refused.
func refreshGuarded(ctx context.Context, prior model.State) (model.State, error) {
	guarded := prior
	guarded.RefusesOutsideChanges = prior.RefusesOutsideChanges || configured.From(ctx).RefusesOutsideChanges()
	current, err := configured.NewEngine(ctx).Refresh(ctx, guarded)
	if record := current.Private.Outside; guarded.RefusesOutsideChanges && !record.IsEmpty() && !reflect.DeepEqual(record, prior.Private.Outside) {
		current.ChangedOutside = true
	}
	current.RefusesOutsideChanges = prior.RefusesOutsideChanges
	current.Private.Salt = string(outside.Salt(prior.Private.Salt).OrNew(ctx))
	return current, err
}

// refusesUndoing fails a plan that undoes what the guard protects, and reports whether it has.
func refusesUndoing(ctx context.Context, prior model.State, proposal engine.Proposal) bool {
	call, undoings := shim.CallFrom(ctx), proposal.Undoings()
	if len(undoings) == 0 || !outside.Refuses(ctx, call.Config) {
		return false
	}
	overwrite := outside.OverwriteOf(ctx, nameOfUndone(ctx, prior, undoings))
	if overwrite.IsIn(call.Config) {
		return false
	}
	call.Refuse(report.Refusal(proposal, undoings, overwrite.WaysOut("resource", "put them in the configuration."), shim.ShowsText(ctx)))
	return true
}

// mayUndo reports whether this plan undoes a change made outside the resource, or the one during the apply could.
func mayUndo(prior model.State, proposal engine.Proposal, config planner.Config, given shim.Attributes) bool {
	record := prior.Private.Outside
	switch {
	case record.IsEmpty():
		return false
	case len(proposal.Undoings()) > 0 || config.UnknownScope || config.UnknownRelease:
		return true
	}
	// Unlike the active version, a draft can be edited between the two plans.
	comparesDraft := len(record.Versions) > 0 && prior.Cloned != prior.Active
	return len(proposal.Changes) > 0 && (comparesDraft || !given.IsWhollyKnown())
}

// checkNameAndComment stops a guarded apply that would overwrite a name or a comment that someone has changed since the plan.
// One request writes both, and no version shows such a change.
func checkNameAndComment(ctx context.Context, prior, planned model.State) error {
	have, want := prior.Blocks.One(catalog.Service), planned.Blocks.One(catalog.Service)
	isWritten := have.Name() != want.Name() || have["comment"].Text != want["comment"].Text
	if !isWritten || !outside.Refuses(ctx, shim.CallFrom(ctx).Config) {
		return nil
	}
	live, err := version.ReadDetails(ctx, configured.From(ctx).API, prior)
	if err != nil {
		return err
	}
	for field, text := range map[string]string{catalog.NameField: live.Name, "comment": live.Comment} {
		if text = cty.NormalizeString(text); text != have[field].Text && text != want[field].Text {
			return errors.New(`someone changed the service's name or comment after the plan was made, and outside_changes is "refuse", so nothing was written: plan again, with a refresh`)
		}
	}
	return nil
}

// nameOfUndone names outside changes by their version. What was edited in place has no version of its own, and adds a digest.
func nameOfUndone(ctx context.Context, prior model.State, undoings []engine.Undoing) string {
	var parts, inPlace []string
	for _, undoing := range undoings {
		if undoing.Deactivated {
			parts = append(parts, fmt.Sprint(undoing.Version, "-deactivated"))
		} else if undoing.Version > 0 {
			parts = append(parts, strconv.Itoa(undoing.Version))
		}
		if undoing.Version > 0 && undoing.Version != prior.Private.Draft {
			continue
		}
		for _, change := range undoing.Changes {
			inPlace = append(inPlace, model.ObjectKey(change.Kind, change.Object()))
			for field := range model.EachField(change.Kind.Fields) {
				if change.Action == model.Delete || change.Touches(field.Name) {
					inPlace = append(inPlace, fmt.Sprintf("%s=%#v", field.Name, field.Canonical(change.Before[field.Name])))
				}
			}
		}
	}
	if inPlace != nil {
		parts = append(parts, outside.Salt(prior.Private.Salt).Digest(ctx, inPlace))
	}
	if slices.Contains(parts, "") {
		return ""
	}
	return strings.Join(parts, "-")
}
