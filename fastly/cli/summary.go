package cli

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"terraform-provider-fastly/fastly"
	"terraform-provider-fastly/fastly/internal/progress"
	"terraform-provider-fastly/fastly/internal/review"
	"terraform-provider-fastly/fastly/internal/review/report"
)

const summaryHelp = `Describes what a saved plan does at Fastly, for the people who review it. What is dangerous comes first.

PLAN.json is the output of terraform show -json, or - for standard input. The command sends no request to Fastly.

It shows the new text from the configuration, and hides credentials and whatever Terraform marks as sensitive.
Old text may have come from Fastly, where nothing marks a secret, so only --show-text shows it, apart from names and addresses.
Terraform marks all logging blocks, and the official provider's backends. Their values need --show-text unless the plan proves
that they have no mark of their own.

With --fail-on, the exit status is 2 if the plan failed or has one of the kinds of danger named, and otherwise 0.
The name default stands for plan_failed, vcl_error, data_loss, domain_removed, undoes_outside_change, weaker_protection,
wider_access, releases_draft, destroys_resource and unknown_type. The other kinds are vcl_unchecked, immediate, new_4xx and new_5xx.
The status is 1 for bad input, and without --fail-on for a plan that failed.`

const summaryExample = `  terraform plan -out=tfplan
  terraform show -json tfplan | terraform-provider-fastly summary --fail-on default -`

func summaryCommand() *cobra.Command {
	var format reportFormat
	var verdict gate
	var requests requestFlags
	command := &cobra.Command{
		Use:     "summary [flags] PLAN.json",
		Short:   "Describe a saved plan for a review",
		Long:    summaryHelp,
		Example: summaryExample,
		Args:    onePlan,
		RunE: func(command *cobra.Command, files []string) error {
			if err := requests.check(command, files[0]); err != nil {
				return err
			}
			plan, err := verdict.read(command, files[0])
			if err != nil {
				return err
			}
			schemas, err := fastly.ResourceSchemas()
			if err != nil {
				return err
			}
			result := review.Plan(plan, schemas, format.showText)
			if verdict.failure == nil {
				if err := requests.comparePlan(command, plan, format.showText, &result); err != nil {
					return err
				}
			}
			return verdict.print(command.OutOrStdout(), format, plan, result)
		},
	}
	format.addFlags(command)
	verdict.addFlags(command)
	requests.addFlags(command)
	command.Flags().StringVar(&requests.resource, "resource", "", "with --requests, the `address` of the service that gets those with no host")
	return command
}

// reportFormat holds the flags that summary and diff share.
type reportFormat struct{ markdown, json, showText bool }

func (f *reportFormat) addFlags(command *cobra.Command) {
	command.Flags().BoolVar(&f.markdown, "markdown", false, "print Markdown that fits in a comment on a pull request")
	command.Flags().BoolVar(&f.json, "json", false, "print JSON for policy checks")
	command.Flags().BoolVar(&f.showText, "show-text", false, "show text that came from Fastly, which may hold a secret")
	command.PreRunE = func(*cobra.Command, []string) error {
		if f.markdown && f.json {
			return errors.New("a report has one format: give either --markdown or --json")
		}
		return nil
	}
}

func (f *reportFormat) print(output io.Writer, result report.Report) (err error) {
	switch {
	case f.json:
		err = result.WriteJSON(output)
	case f.markdown:
		_, err = io.WriteString(output, result.Markdown())
	default:
		_, err = io.WriteString(output, result.Text(progress.IsTerminal(output) && os.Getenv("NO_COLOR") == ""))
	}
	return err
}
