package actions

import (
	"context"
	"fmt"

	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/resources/versions"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/shim"
)

type versionArguments struct {
	ServiceID string `tfsdk:"service_id"`
	Version   int    `tfsdk:"version"`
}

func versionActions() []simpleAction[versionArguments] {
	return []simpleAction[versionArguments]{
		versionAction("clone", "Cloning", cloneVersion, "Copies a version into a new draft, and reports the draft's number. Each run makes another draft."),
		versionAction("activate", "Activating", activateVersion,
			"Validates a version and puts it in production, which locks it. Activating an older version is a rollback. "+
				"The action warns if a dictionary or an ACL that has entries leaves production."),
		versionAction("stage", "Staging", stageVersion,
			"Validates a version and puts it in the staging environment. Fastly stages nothing until some version has been in production."),
	}
}

// versionStep acts on a version that is known to exist, and returns the message for the user.
type versionStep func(context.Context, *api.Client, api.Service, api.VersionRef) (string, error)

func versionAction(verb, activity string, step versionStep, doc string) simpleAction[versionArguments] {
	return simpleAction[versionArguments]{
		name: "fastly_service_version_" + verb, doc: doc, activity: activity + " the version",
		attributes: map[string]actionschema.Attribute{
			"service_id": actionschema.StringAttribute{Required: true, Description: "ID of the service."},
			"version":    actionschema.Int64Attribute{Required: true, Description: "Number of the version to " + verb + "."},
		},
		run: func(ctx context.Context, client *api.Client, given versionArguments) (string, error) {
			current, err := versions.ReadService(ctx, client, given.ServiceID)
			if err != nil {
				return "", err
			}
			if _, exists := current.Version(given.Version); !exists {
				return "", fmt.Errorf("service %s has no version %d: give one from 1 to %d", current.ID, given.Version, current.LatestVersion())
			}
			return step(ctx, client, current, api.VersionRef{Service: current.ID, Number: given.Version})
		},
	}
}

func cloneVersion(ctx context.Context, client *api.Client, _ api.Service, version api.VersionRef) (string, error) {
	draft, err := client.Clone(ctx, version)
	return fmt.Sprintf("Cloned version %d of service %s to version %d.", version.Number, version.Service, draft.Number), err
}

func activateVersion(ctx context.Context, client *api.Client, current api.Service, version api.VersionRef) (string, error) {
	active := current.ActiveVersion()
	if version.Number == active {
		return fmt.Sprintf("Version %d of service %s is already active.", active, version.Service), nil
	}
	engine := service.Engine{Client: client, Warn: shim.Warner(ctx)}
	if err := engine.Validate(ctx, version); err != nil {
		return "", err
	}
	engine.WarnOfEntriesLeavingProduction(ctx, current, version.Number)
	outcome := fmt.Sprintf("Activated version %d of service %s.", version.Number, version.Service)
	if version.Number < active {
		outcome = fmt.Sprintf("Rolled service %s back from version %d to version %d.", version.Service, active, version.Number)
	}
	return outcome, client.Activate(ctx, version, active)
}

// stageVersion also stages a version that is staged already, because a draft may have changed since.
func stageVersion(ctx context.Context, client *api.Client, _ api.Service, version api.VersionRef) (string, error) {
	if err := (service.Engine{Client: client, Warn: shim.Warner(ctx)}).Validate(ctx, version); err != nil {
		return "", err
	}
	return fmt.Sprintf("Staged version %d of service %s.", version.Number, version.Service), client.Stage(ctx, version)
}
