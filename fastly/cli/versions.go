package cli

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/review"
	"terraform-provider-fastly/fastly/internal/review/report"
)

var versionsHelp = `Lists a service's newest versions, and what each changed. It only reads from Fastly. SERVICE is an ID or a name.

A version is active, previous (it was live before the active one), staged, locked or a draft. The active and the
previous version are listed whatever the limit. The time is Fastly's last update of the version: for one that has been
replaced, that is usually when it stopped being live.

The active version is compared with the previous one. Fastly does not say which version was cloned, so any other is
compared with the nearest locked version below it, which after a rollback may not be the one that it came from.
The diff subcommand shows a change in full. As there, credentials are always hidden, and JSON hides comments and
other text unless you add --show-text.

--json prints service_id, service_name, total, notes and versions. Each version has number, state, updated_at,
comment, compared_with, and changes as in diff --json.

The API token is read from ` + strings.Join(api.TokenVariables, " or ") + `, and the API's address from ` + api.URLVariable + `.`

func versionsCommand(version string, getenv func(string) string) *cobra.Command {
	var (
		limit            int
		asJSON, showText bool
	)
	command := &cobra.Command{
		Use:     "versions [flags] SERVICE",
		Short:   "List a service's versions, and what each changed",
		Long:    versionsHelp,
		Example: "  terraform-provider-fastly versions www",
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) != 1 {
				return errOneService
			}
			if limit < 1 {
				return errors.New("--limit is the number of versions to list: give 1 or more")
			}
			client, err := clientFromEnvironment(version, getenv)
			if err != nil {
				return err
			}
			history, err := review.ReadHistory(command.Context(), client, strings.TrimSpace(arguments[0]), limit, showText || !asJSON)
			if err != nil {
				return err
			}
			if asJSON {
				return report.WriteJSON(command.OutOrStdout(), history)
			}
			_, err = io.WriteString(command.OutOrStdout(), history.Text())
			return err
		},
	}
	command.Flags().IntVar(&limit, "limit", 10, "the `number` of versions to list")
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON instead of a table")
	command.Flags().BoolVar(&showText, "show-text", false, "with --json, show text that came from Fastly, which may hold a secret")
	return command
}

var errOneService = errors.New("give one service, by its ID or its name, and put a name that has spaces in quotes")
