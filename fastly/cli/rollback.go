package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/review"
	"terraform-provider-fastly/fastly/internal/service/lookup"
)

var rollbackHelp = `Activates a locked version of a service, by default the one that was live before the active one. It needs no Terraform.

SERVICE is an ID or a name. The command shows what will change and what the service would lose, and asks you to
confirm. It stops if someone activates another version meanwhile. After a rollback, a second one needs a version's
number, so that repeating the command cannot bring the bad version back.

Like the text of diff, the output hides credentials, and shows VCL. The exit status is 0 only if the version is active.

The API token is read from ` + strings.Join(api.TokenVariables, " or ") + `, and the API's address from ` + api.URLVariable + `.`

const rollbackExample = `  terraform-provider-fastly rollback www
  terraform-provider-fastly rollback --auto-approve www@41`

const afterRollback = `
Version %[1]d is active.

Terraform's configuration still has what you rolled back, and an apply would release it again, unless
outside_changes = "refuse" stops it. Before anyone applies:
  1. Run terraform plan, which lists what the configuration would bring back.
  2. Revert those edits, until the plan changes nothing at Fastly. Where the configuration names the version
     to activate by its number, make that %[1]d.
  3. Apply, so that state records that the configuration has caught up.
`

func rollbackCommand(version string, getenv func(string) string) *cobra.Command {
	var approved bool
	command := &cobra.Command{
		Use:     "rollback [--auto-approve] SERVICE[@VERSION]",
		Short:   "Activate an earlier version of a service",
		Long:    rollbackHelp,
		Example: rollbackExample,
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) != 1 {
				return errOneService
			}
			selector, selectorErr := lookup.ParseSelector(arguments[0])
			client, clientErr := clientFromEnvironment(version, getenv)
			if err := cmp.Or(selectorErr, clientErr); err != nil {
				return err
			}
			rollback, err := review.PlanRollback(command.Context(), client, selector)
			if err != nil {
				return err
			}
			if err := new(reportFormat).print(command.OutOrStdout(), rollback.Report); err != nil {
				return err
			}
			if !approved && !confirms(command, fmt.Sprintf("Activate version %d?", rollback.Target.Number)) {
				return errors.New("nothing was activated, because the answer was not yes. In a script, add --auto-approve")
			}
			if err := rollback.Activate(command.Context(), client); errors.As(err, new(api.ActiveVersionChanged)) {
				return errors.New("the rollback stopped, because someone has changed the active version meanwhile: run the versions subcommand to see what is live")
			} else if err != nil {
				return err
			}
			_, err = fmt.Fprintf(command.OutOrStdout(), afterRollback, rollback.Target.Number)
			return err
		},
	}
	command.Flags().BoolVar(&approved, "auto-approve", false, "activate the version without asking")
	return command
}

// confirms asks on standard error, so that the question is seen when the output goes to a file.
func confirms(command *cobra.Command, question string) bool {
	command.PrintErr("\n" + question + " Type yes to confirm: ")
	answer := bufio.NewScanner(command.InOrStdin())
	return answer.Scan() && strings.EqualFold(strings.TrimSpace(answer.Text()), "yes")
}
