// Package release carries the differences between the active version of a service and another one from the provider, which can
// read both, to the summary subcommand, which has only a saved plan. They travel in a computed attribute.
//
// A provider is not told what Terraform marks as sensitive, so the attribute has no free text: only what a plan's warning shows.
package release

import (
	"bytes"
	"compress/flate"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/input"
	"terraform-provider-fastly/fastly/internal/review/harm"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/lookup"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// Attribute is the attribute of a service, and of the data source DataSource, that holds an encoded Release.
const (
	Attribute  = "unreleased_changes"
	DataSource = "fastly_service_version_changes"
)

// format is raised whenever an older Release would be misread. One in another format counts as missing.
const format = 1

// Release is what activating version To changes while version From is active.
type Release struct {
	Format, From, To int
	Changes          []Change
	// ByFailedApply says only that To is active because of an apply that failed, which a plan's JSON cannot tell from a hotfix.
	ByFailedApply bool `json:",omitempty"`
	// Lineage is set only by the data source.
	Lineage Lineage `json:",omitempty"`
}

// OfFailedApply is for the one refresh that finds a version active although the apply that activated it failed.
func OfFailedApply(version int) Release {
	return Release{Format: format, From: version, To: version, ByFailedApply: true}
}

// Change is the difference in one object. The name of a domain is data, which may be marked, so it is a DomainDigest.
type Change struct {
	report.Change
	Dangers []Danger `json:"dangers,omitempty"`
}

// Danger has a clause in place of a message, because only the reader knows whether the object's name may be shown.
type Danger struct {
	Type   report.DangerType
	Clause string
}

// DomainDigest stands for a domain's name, and lets a reader recognize a name that it has.
func DomainDigest(name string) string { return catalog.Fingerprint(strings.ToLower(name)) }

// Read compares a version with the active one, and returns the encoded Release, or "" if no version is active.
func Read(ctx context.Context, client *api.Client, serviceID string, number int) (string, error) {
	details, err := readDetails(ctx, client, serviceID, number)
	if err != nil || details.ActiveVersion() == 0 {
		return "", err
	}
	active := details.ActiveVersion()
	snapshots, err := lookup.ReadSnapshots(ctx, client, details, active, number)
	if err != nil {
		return "", err
	}
	return Of(snapshots[active].State(), snapshots[number].State(), snapshots[active].ChangesTo(snapshots[number])).Encode()
}

// readDetails reads a service, which must have the version.
func readDetails(ctx context.Context, client *api.Client, serviceID string, number int) (api.Details, error) {
	details, err := version.ReadDetails(ctx, client, model.State{ID: serviceID})
	if _, exists := details.Version(number); err == nil && !exists {
		err = fmt.Errorf("service %s has no version %d: give one from 1 to %d", serviceID, number, details.LatestVersion())
	}
	return details, err
}

// Of describes and judges the changes between two versions.
func Of(from, to model.State, changes []model.Change) Release {
	release := Release{Format: format, From: from.Cloned, To: to.Cloned}
	before, after := harm.NewVersion(from.Expanded), harm.NewVersion(to.Expanded)
	// A change to an inline condition has only the name and the condition of its block, and the rules need the rest.
	whole := slices.Clone(changes)
	for i, change := range changes {
		whole[i].Before, whole[i].After = before.Whole(change.Kind, change.Before), after.Whole(change.Kind, change.After)
	}
	for i, findings := range harm.InChanges(whole, before, after) {
		change := changes[i]
		described := Change{Change: report.Describe(change, report.HidesAllText)}
		for _, finding := range findings {
			described.Dangers = append(described.Dangers, Danger{finding.Danger, finding.Clause()})
		}
		if model.HasContents(change.Kind) && (change.Action == model.Delete || change.Action == model.Recreate) {
			described.Dangers = append(described.Dangers, Danger{report.DataLoss, "its contents leave production"})
		}
		if change.Kind.Name == catalog.Domain {
			described.Name, described.Label = DomainDigest(change.Object().Name()), ""
		}
		release.Changes = append(release.Changes, described)
	}
	return release
}

// Encode compresses the JSON, which Terraform would otherwise print at length in every plan that changes it.
func (r Release) Encode() (string, error) {
	var packed bytes.Buffer
	writer, err := flate.NewWriter(&packed, flate.BestCompression)
	if err != nil {
		return "", err
	}
	err = errors.Join(json.NewEncoder(writer).Encode(r), writer.Close())
	return base64.StdEncoding.EncodeToString(packed.Bytes()), err
}

// Decode returns false for an attribute that is empty, or that this release of the provider cannot read.
func Decode(encoded string) (release Release, ok bool) {
	unpacked := flate.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	decoder := json.NewDecoder(input.Plan.Meter("the release", unpacked))
	decoder.UseNumber()
	if decoder.Decode(&release) != nil || release.Format != format {
		return Release{}, false
	}
	for _, change := range release.Changes {
		for i := range change.Fields {
			field := &change.Fields[i]
			field.Before, field.After = restoreList(field.Before), restoreList(field.After)
		}
	}
	return release, true
}

// restoreList gives a list the type that it had before it was encoded.
func restoreList(value any) any {
	elements, isList := value.([]any)
	if !isList {
		return value
	}
	texts := make([]string, len(elements))
	for i, element := range elements {
		texts[i], _ = element.(string)
	}
	return texts
}
