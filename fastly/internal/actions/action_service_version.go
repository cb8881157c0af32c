package actions

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/resources/configured"
	"terraform-provider-fastly/fastly/internal/resources/outside"
	"terraform-provider-fastly/fastly/internal/resources/versions"
	"terraform-provider-fastly/fastly/internal/review/release"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/shim"
)

type versionArguments struct {
	ServiceID string `tfsdk:"service_id"`
	Version   int    `tfsdk:"version"`
}

// activateArguments has the arguments that only the activate action takes.
type activateArguments struct {
	versionArguments
	ForceDestroy *bool   `tfsdk:"force_destroy"`
	Overwrite    *string `tfsdk:"overwrite_outside_change"`
}

var (
	cloneAction = versionAction("clone", "Cloning", cloneVersion, "Copies a version into a new draft, and reports the draft's number. Each run makes another draft.")
	stageAction = versionAction("stage", "Staging", stageVersion,
		"Validates a version and puts it in the staging environment. Fastly stages nothing until some version has been in production.")
)

func activateAction() simpleAction[activateArguments] {
	activate := versionAction("activate", "Activating", activateVersion,
		"Validates a version and puts it in production, which locks it. Activating an older version is a rollback.")
	activate.attributes["force_destroy"] = actionschema.BoolAttribute{
		Optional:    true,
		Description: "Whether the activation may take a dictionary, an ACL or a dynamic snippet that is not empty out of production. Its contents stay with the version that was active.",
	}
	activate.attributes[outside.OverwriteArgument] = actionschema.StringAttribute{
		Optional: true,
		Description: "With `outside_changes = \"refuse\"` in the provider block, the action activates only a version that is known to build on the active one. " +
			"To activate any other, as in a rollback, give the number of the active version here.",
	}
	return activate
}

func (a versionArguments) ref() api.VersionRef {
	return api.VersionRef{Service: a.ServiceID, Number: a.Version}
}

// versionAction runs step on a version that is known to exist. The step returns the message for the user.
func versionAction[Arguments interface{ ref() api.VersionRef }](
	verb, activity string, step func(context.Context, *configured.Provider, api.Service, Arguments) (string, error), doc string,
) simpleAction[Arguments] {
	return simpleAction[Arguments]{
		name: "fastly_service_version_" + verb, doc: doc, activity: activity + " the version",
		attributes: map[string]actionschema.Attribute{
			"service_id": actionschema.StringAttribute{Required: true, Description: "ID of the service."},
			"version":    actionschema.Int64Attribute{Required: true, Description: "Number of the version to " + verb + "."},
		},
		run: func(ctx context.Context, provider *configured.Provider, given Arguments) (string, error) {
			current, err := versions.ReadService(ctx, provider.API, given.ref().Service)
			if err != nil {
				return "", err
			}
			if _, exists := current.Version(given.ref().Number); !exists {
				return "", fmt.Errorf("service %s has no version %d: give one from 1 to %d", current.ID, given.ref().Number, current.LatestVersion())
			}
			return step(ctx, provider, current, given)
		},
	}
}

func cloneVersion(ctx context.Context, provider *configured.Provider, _ api.Service, given versionArguments) (string, error) {
	version := given.ref()
	draft, err := provider.API.Clone(ctx, version)
	return fmt.Sprintf("Cloned version %d of service %s to version %d.", version.Number, version.Service, draft.Number), err
}

func activateVersion(ctx context.Context, provider *configured.Provider, current api.Service, given activateArguments) (string, error) {
	version, active := given.ref(), current.ActiveVersion()
	if version.Number == active {
		return fmt.Sprintf("Version %d of service %s is already active.", active, version.Service), nil
	}
	engine := service.Engine{Client: provider.API, Warn: shim.Warner(ctx)}
	if err := engine.Validate(ctx, version); err != nil {
		return "", err
	}
	if given.ForceDestroy == nil || !*given.ForceDestroy {
		if err := engine.CheckContentsStayInProduction(ctx, current, version.Number); err != nil {
			return "", err
		}
	}
	if err := checkOutside(ctx, provider, active, given); err != nil {
		return "", err
	}
	outcome := fmt.Sprintf("Activated version %d of service %s.", version.Number, version.Service)
	if version.Number < active {
		outcome = fmt.Sprintf("Rolled service %s back from version %d to version %d.", version.Service, active, version.Number)
	}
	return outcome, provider.API.Activate(ctx, version, active)
}

// checkOutside goes by the versions alone, because an action has no state, and is not shown what its plan saw.
func checkOutside(ctx context.Context, provider *configured.Provider, active int, given activateArguments) error {
	overwrite := strconv.Itoa(active)
	if !provider.RefusesOutsideChanges() || given.Overwrite != nil && strings.TrimSpace(*given.Overwrite) == overwrite {
		return nil
	}
	encoded, err := release.ReadWithLineage(ctx, provider.API, given.ServiceID, given.Version)
	if listed, _ := release.Decode(encoded); listed.MayUndo() != "" {
		return fmt.Errorf("the action may undo a change made outside it, so nothing was activated. %s\n\n%s", listed.MayUndo(),
			outside.Overwrite(overwrite).WaysOut("action", fmt.Sprintf("clone version %d, and make your edits in that clone.", active)))
	}
	return err
}

// stageVersion also stages a version that is staged already, because a draft may have changed since.
func stageVersion(ctx context.Context, provider *configured.Provider, _ api.Service, given versionArguments) (string, error) {
	version := given.ref()
	if err := (service.Engine{Client: provider.API, Warn: shim.Warner(ctx)}).Validate(ctx, version); err != nil {
		return "", err
	}
	return fmt.Sprintf("Staged version %d of service %s.", version.Number, version.Service), provider.API.Stage(ctx, version)
}
