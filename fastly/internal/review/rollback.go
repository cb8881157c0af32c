package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/lookup"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// Rollback is the activation of a locked version, and the report of what that would change.
type Rollback struct {
	Target api.VersionRef
	// Replaces is the version that was active when the report was made, or 0 if none was.
	Replaces int
	Report   report.Report
}

// PlanRollback describes a rollback to the selected version, which is the previous one by default. It only reads.
func PlanRollback(ctx context.Context, client *api.Client, selector lookup.Selector) (Rollback, error) {
	details, err := lookup.Finder(ctx, client)(selector)
	if err != nil {
		return Rollback{}, err
	}
	selector.Version = cmp.Or(selector.Version, lookup.Previous)
	number, err := selector.NumberIn(details.Service)
	if err != nil {
		return Rollback{}, err
	}
	active := details.ActiveVersion()
	switch target, _ := details.Version(number); {
	case number == active:
		return Rollback{}, fmt.Errorf("version %d of service %s is active already, so there is nothing to roll back", number, details.ID)
	case target.Editable():
		return Rollback{}, fmt.Errorf("version %d of service %s is a draft, which has never been live: give a locked version, or release the draft with Terraform", number, details.ID)
	case selector.Version == lookup.Previous && number > active:
		// Otherwise a second person, or a script that retries, would bring the bad version back.
		return Rollback{}, fmt.Errorf("service %s has been rolled back already, from version %d to %d: to go further back, choose a number with the versions subcommand, and give it as SERVICE@NUMBER",
			details.ID, number, active)
	}
	rollback := Rollback{Target: api.VersionRef{Service: details.ID, Number: number}, Replaces: active}
	rollback.Report, err = rollback.describe(ctx, client, details)
	return rollback, err
}

func (r Rollback) describe(ctx context.Context, client *api.Client, details api.Details) (report.Report, error) {
	numbers := []int{r.Target.Number}
	if r.Replaces > 0 {
		numbers = append(numbers, r.Replaces)
	}
	snapshots, err := lookup.ReadSnapshots(ctx, client, details, numbers...)
	if err != nil {
		return report.Report{}, err
	}
	target := snapshots[r.Target.Number]
	live, from := lookup.Snapshot{ServiceID: target.ServiceID, Type: target.Type}, "no active version"
	if r.Replaces > 0 {
		live = snapshots[r.Replaces]
		from = describeVersion(live, true)
	}
	compared := report.Resource{
		Address: fmt.Sprintf("%s@%d", details.ID, target.Number), Action: report.Compared, Detailed: true,
		Outcome: "From " + from + " to " + describeVersion(target, true) + ".",
	}
	result := report.Report{
		Title: fmt.Sprintf("Service %s: version %d will be activated", report.Quote(details.Name), target.Number),
		Notes: []string{"A rollback does not bring back items, entries, the content of dynamic snippets, stores, products or versionless domains, and it purges nothing."},
	}
	var domains, contents []report.Danger
	for _, change := range live.ChangesTo(target) {
		described := report.Describe(change, report.HidesNothing)
		compared.Changes = append(compared.Changes, described)
		held := heldOutsideVersions[change.Kind.Name]
		switch {
		case change.Kind.Name == catalog.Domain && change.Action == model.Delete:
			domains = append(domains, report.Danger{Type: report.DomainRemoved, Address: compared.Address, Message: "It lacks " + described.Label + ", which stops being served."})
		case held != "" && change.Action == model.Delete:
			contents = append(contents, report.Danger{Type: report.DataLoss, Address: compared.Address, Message: "It lacks " + described.Label + ", so the service loses its " + held + "."})
		case held != "" && change.Action == model.Recreate:
			contents = append(contents, report.Danger{Type: report.DataLoss, Address: compared.Address, Message: "It has another " + described.Label + ", so the service loses the present " + held + "."})
		case held != "" && change.Action == model.Create:
			compared.Notes = append(compared.Notes, "The "+described.Label+" comes back, but no version records its "+held+": check that afterwards.")
		}
	}
	if compared.Changes == nil {
		compared.Notes = []string{"The versions do not differ, so the rollback changes nothing for visitors."}
	}
	result.Dangers, result.Resources = slices.Concat(contents, domains), []report.Resource{compared}
	return result, nil
}

// heldOutsideVersions names what the objects of a kind hold, apart from any version.
var heldOutsideVersions = map[string]string{catalog.Dictionary: "items", catalog.ACL: "entries", catalog.DynamicSnippet: "content"}

// Activate carries the rollback out, unless the active version has changed since it was planned. It succeeds only once Fastly
// reports the version as active.
func (r Rollback) Activate(ctx context.Context, client *api.Client) error {
	details, err := client.Details(ctx, r.Target.Service, 0)
	if err != nil {
		return fmt.Errorf("nothing was activated, because the service could not be read again: %w", err)
	}
	if found := details.ActiveVersion(); found != r.Replaces {
		return api.ActiveVersionChanged{Expected: r.Replaces, Found: found}
	}
	if err := client.Activate(ctx, r.Target, r.Replaces); err != nil {
		if api.MayHaveTakenEffect(err) {
			err = fmt.Errorf("%w; the versions subcommand shows which version is active now", err)
		}
		return fmt.Errorf("activating version %d: %w", r.Target.Number, err)
	}
	var now api.Service
	err = client.Do(ctx, api.Request{Path: api.Path("service", r.Target.Service), Verify: func() error {
		return api.Expect(now.ActiveVersion() == r.Target.Number, "confirmation that the version is active")
	}}, &now)
	if err != nil {
		return fmt.Errorf("the activation of version %d was accepted, but could not be confirmed: %w; the versions subcommand shows which version is active now", r.Target.Number, err)
	}
	return nil
}
