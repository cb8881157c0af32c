package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"text/tabwriter"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func affectedCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "affected [--json] PLAN.json",
		Short: "List the services and pinned versions that a plan changes",
		Long: "Reads the output of terraform show -json PLANFILE, and lists each pinned version that the plan changes through\n" +
			"fastly_service_<block> resources. A pin needs a clone when the plan would write to it and it is active or locked.\n" +
			"Services with nested blocks release their own versions, and are not listed. It sends no request.\n\n" +
			"With --json it prints {\"pins\": [...]}, each with service_id, service_name, version, needs_clone and resources.\n" +
			"The first three are null where the plan does not know them.",
		Args: func(_ *cobra.Command, files []string) error {
			if len(files) != 1 {
				return fmt.Errorf("give one file: %s", howToSaveAPlan)
			}
			return nil
		},
		RunE: func(command *cobra.Command, files []string) error {
			plan, err := readPlan(files[0])
			if err != nil {
				return err
			}
			if asJSON {
				encoder := json.NewEncoder(command.OutOrStdout())
				encoder.SetIndent("", "  ")
				return encoder.Encode(map[string][]*pin{"pins": affectedPins(plan)})
			}
			return writePins(command.OutOrStdout(), affectedPins(plan))
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON in place of a table")
	return command
}

const howToSaveAPlan = "run terraform plan -out=tfplan, then terraform show -json tfplan > plan.json"

// readPlan repeats nothing from the file, which holds secrets.
func readPlan(name string) (*tfjson.Plan, error) {
	content, err := os.ReadFile(name)
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content) // Windows PowerShell redirects as UTF-16
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, howToSaveAPlan)
	}
	// State has the same format_version, and no planned values.
	var plan tfjson.Plan
	if json.Unmarshal(content, &plan) != nil || plan.PlannedValues == nil {
		return nil, fmt.Errorf("%q is not a Terraform plan as JSON: %s", name, howToSaveAPlan)
	}
	var outcome struct{ Errored bool } // which tfjson lacks
	if json.Unmarshal(content, &outcome) != nil || outcome.Errored {
		return nil, fmt.Errorf("%q is a plan that failed, so it lacks changes: mend its errors and plan again", name)
	}
	return &plan, nil
}

func writePins(output io.Writer, pins []*pin) error {
	if len(pins) == 0 {
		_, err := fmt.Fprintln(output, "The plan changes no pinned version.")
		return err
	}
	table := tabwriter.NewWriter(output, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "SERVICE\tNAME\tVERSION\tNEEDS CLONE\tRESOURCES")
	for _, p := range pins {
		id, name, version, needsClone := "(unknown)", "-", "(unknown)", "no"
		if p.ServiceID != nil {
			id = *p.ServiceID
		}
		if p.ServiceName != nil {
			name = strconv.Quote(*p.ServiceName)
		}
		if p.Version != nil {
			version = strconv.Itoa(*p.Version)
		}
		if p.NeedsClone {
			needsClone = "yes"
		}
		resources := p.Resources[0]
		if more := len(p.Resources) - 1; more > 0 {
			resources += fmt.Sprintf(" and %d more", more)
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", id, name, version, needsClone, resources)
	}
	return table.Flush()
}
