package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/review"
	"terraform-provider-fastly/fastly/internal/service/lookup"
)

var diffHelp = `Shows what differs between two versions, of one service or of two. It only reads from Fastly.

A and B are each SERVICE or SERVICE@VERSION. A service is an ID or a name. A version is a number, active (the default),
previous (the one that was live before it), staged or latest. After a name that ends like a version, add one: v@2@active.

It always hides credential arguments. VCL and other text may hold a secret too, so Markdown and JSON, which are made
to be posted, say only that it changed, unless you add --show-text.
Items, entries, the content of dynamic snippets, products and versionless domains are not compared.

The exit status is 2 for an error. Otherwise it is 0, or with --exit-code 1 if the versions differ.

The API token is read from ` + strings.Join(api.TokenVariables, " or ") + `, and the API's address from ` + api.URLVariable + `.`

const diffExample = `  terraform-provider-fastly diff www@previous www
  terraform-provider-fastly diff --exit-code SERVICE_ID SERVICE_ID@staged`

const (
	diffName = "diff"
	// diffFailed is the exit status of an error, so that a script cannot take one for a difference.
	diffFailed = 2
)

// errDifferences makes the exit status 1. Main does not print it, because the report has said what differs.
var errDifferences = errors.New("the versions differ")

func diffCommand(version string, getenv func(string) string) *cobra.Command {
	var (
		format   reportFormat
		requests requestFlags
		exitCode bool
	)
	command := &cobra.Command{
		Use:     diffName + " [flags] A B",
		Short:   "Show what differs between two service versions",
		Long:    diffHelp,
		Example: diffExample,
		RunE: func(command *cobra.Command, arguments []string) error {
			if len(arguments) != 2 {
				return errors.New("give two versions to compare, each as SERVICE or SERVICE@VERSION, and put a name that has spaces in quotes")
			}
			from, fromErr := lookup.ParseSelector(arguments[0])
			to, toErr := lookup.ParseSelector(arguments[1])
			client, clientErr := clientFromEnvironment(version, getenv)
			if err := cmp.Or(fromErr, toErr, requests.check(command), clientErr); err != nil {
				return err
			}
			showText := format.showText || !format.markdown && !format.json
			result, differ, err := review.Versions(command.Context(), client, from, to, showText)
			if err != nil {
				return err
			}
			if err := requests.compareVersions(command, client, from, to, showText, &result); err != nil {
				return err
			}
			// Two services whose versions are alike may hold other items.
			differ = differ || result.Visitors != nil && result.Visitors.Changed > 0
			if err = format.print(command.OutOrStdout(), result); err == nil && differ && exitCode {
				return errDifferences
			}
			return err
		},
	}
	format.addFlags(command)
	requests.addFlags(command)
	command.Flags().BoolVar(&exitCode, "exit-code", false, "exit with status 1 if the versions differ")
	return command
}
