package cli

import (
	"fmt"
	"io"
	"strconv"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/report"
)

const affectedHelp = `Lists the service versions that a saved plan changes, and says which of them you have to clone before you apply.

It covers resources such as fastly_service_backend, which are pinned to one version: they write to the version that
their version argument names. A version needs a clone if the plan would write to it and it is active or locked.
Services with nested blocks are not listed, because they clone and activate their own versions.

PLAN.json is the output of terraform show -json, or - for standard input. The command reads only that,
and sends no request to Fastly.

With --json it prints {"pins": [...]}. Each entry has service_id, service_name, version, needs_clone and resources.
The first three are null if the plan does not know them.`

const affectedExample = `  terraform plan -out=tfplan
  terraform show -json tfplan > plan.json
  terraform-provider-fastly affected plan.json`

func affectedCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "affected [--json] PLAN.json",
		Short:   "List the service versions that a saved plan changes",
		Long:    affectedHelp,
		Example: affectedExample,
		Args:    onePlan,
		RunE: func(command *cobra.Command, files []string) error {
			plan, err := planjson.Read(files[0], command.InOrStdin())
			if err != nil {
				return err
			}
			versions := planjson.AffectedVersions(plan)
			if asJSON {
				return report.WriteJSON(command.OutOrStdout(), map[string][]planjson.PinnedVersion{"pins": versions})
			}
			return printVersionsAsTable(command.OutOrStdout(), versions)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON instead of a table")
	return command
}

func onePlan(_ *cobra.Command, files []string) error {
	if len(files) != 1 {
		return fmt.Errorf("give one file, which holds a plan in JSON format: %s", planjson.HowToSave)
	}
	return nil
}

func printVersionsAsTable(output io.Writer, versions []planjson.PinnedVersion) error {
	if len(versions) == 0 {
		_, err := fmt.Fprintln(output, "The plan changes no pinned version.")
		return err
	}
	table := tabwriter.NewWriter(output, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "SERVICE\tNAME\tVERSION\tNEEDS CLONE\tRESOURCES")
	for _, pinned := range versions {
		id, name, version, needsClone := "(unknown)", "-", "(unknown)", "no"
		if pinned.ServiceID != nil {
			id = *pinned.ServiceID
		}
		if pinned.ServiceName != nil {
			name = strconv.Quote(*pinned.ServiceName)
		}
		if pinned.Version != nil {
			version = strconv.Itoa(*pinned.Version)
		}
		if pinned.NeedsClone {
			needsClone = "yes"
		}
		resources := pinned.Resources[0]
		if more := len(pinned.Resources) - 1; more > 0 {
			resources += fmt.Sprintf(" and %d more", more)
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", id, name, version, needsClone, resources)
	}
	return table.Flush()
}
