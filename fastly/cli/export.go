package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
	"github.com/spf13/cobra"

	"terraform-provider-fastly/fastly"
	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/export"
	"terraform-provider-fastly/fastly/internal/progress"
	"terraform-provider-fastly/fastly/internal/words"
)

const secretsInTextWarning = "VCL and conditions are code, and are written as they are. Check them for secrets before you commit the files."

var exportHelp = `Writes a Terraform root module for what already exists at Fastly. The module's first plan imports it and
changes nothing there. The command only reads from Fastly, and never overwrites a file.

With --all, it exports the whole account, with a file for each service and for each other area, such as tls or
firewall. It ends by naming what it could not read, and then exits with status 2.

It exports each service's active version, or the latest version if none is active. To choose another version,
give SERVICE@VERSION. SERVICE is an ID or a name.

With --contents, it also writes resources for dictionary items, ACL entries and the content of dynamic snippets,
and with --all for the items of KV stores.

Credentials are not written to the files. Each becomes a sensitive variable, and the command lists those that you have
to set. Without --keep-text, the arguments that can carry a credential become variables too: a health check's headers
and query, the text that a request header is set to, and a logging endpoint's URL. The first plan may show an update,
which only marks them as sensitive in state.
` + secretsInTextWarning + `

The API token is read from ` + strings.Join(api.TokenVariables, " or ") + `, and the API's address from ` + api.URLVariable + `.`

// exportIncomplete is the exit status of an export that wrote its files, but had to leave something out.
const exportIncomplete = 2

var errIncomplete = errors.New("the export is not complete")

func exportCommand(version string, getenv func(string) string) *cobra.Command {
	var options export.Options
	command := &cobra.Command{
		Use:     "export [flags] {SERVICE[@VERSION]... | --all}",
		Short:   "Write existing services, or a whole account, as a Terraform configuration",
		Long:    exportHelp,
		Example: "  terraform-provider-fastly export --out fastly SERVICE_ID",
		RunE: func(command *cobra.Command, services []string) error {
			options.Services = services
			if err := checkExportFlags(options); err != nil {
				return err
			}
			client, err := clientFromEnvironment(version, getenv)
			if err != nil {
				return err
			}
			provider, err := fastly.NewInventory(client)
			if err != nil {
				return err
			}
			bar := progress.New(command.ErrOrStderr())
			options.Progress = func(finished, total int) {
				bar.Show(int64(finished), int64(total), func() string { return fmt.Sprintf("Read %d of %s", finished, words.Count(total, "object")) })
			}
			result, err := export.Run(command.Context(), client, provider, options)
			bar.Clear()
			if errors.Is(err, export.ErrNotWritten) {
				return fmt.Errorf("%w: give --out a new folder", err)
			} else if err != nil {
				return err
			}
			_, err = io.WriteString(command.OutOrStdout(), exportReport(options, result)+omissionsReport(result))
			if err == nil && result.LeftOut != nil {
				return errIncomplete
			}
			return err
		},
	}
	command.Flags().StringVar(&options.Dir, "out", ".", "the `folder` to write to, which is created if it does not exist")
	command.Flags().StringVar(&options.Source, "source", crud.ProviderAddress, "the source `address` of this provider, to write in required_providers")
	command.Flags().BoolVar(&options.All, "all", false, "export everything that the API token can read")
	command.Flags().StringSliceVar(&options.Only, "only", nil, "with --all, export only these `areas`, such as services,domains,tls")
	command.Flags().StringSliceVar(&options.Skip, "skip", nil, "with --all, export all but these `areas`, such as users,firewall")
	command.Flags().BoolVar(&options.Contents, "contents", false, "also export dictionary items, ACL entries, the content of dynamic snippets and the items of KV stores")
	command.Flags().BoolVar(&options.KeepsText, "keep-text", false, "write request headers, health checks and logging URLs as they are, though they can carry credentials")
	return command
}

func checkExportFlags(options export.Options) error {
	if hasServices := len(options.Services) > 0; hasServices == options.All {
		return errors.New("give either the IDs or names of the services to export, or --all")
	}
	if options.Only != nil && options.Skip != nil {
		return errors.New("give --only or --skip, and not both")
	}
	if (options.Only != nil || options.Skip != nil) && !options.All {
		return errors.New("--only and --skip choose among the areas of a whole account: give --all in place of the services")
	}
	if options.Only != nil && len(options.Only) == 0 {
		return errors.New("--only names no area: give at least one, such as services")
	}
	if _, err := tfaddr.ParseProviderSource(options.Source); err != nil {
		return fmt.Errorf("--source %q is not a provider's address: give one such as %s", options.Source, crud.ProviderAddress)
	}
	return nil
}

func exportReport(options export.Options, result export.Result) string {
	exported := words.Count(result.Services, "service")
	if result.Services == 0 {
		exported = words.Count(result.Objects, "object")
	} else if result.Objects > 0 {
		exported += " and " + words.Count(result.Objects, "other object")
	}
	text := fmt.Sprintf("Exported %s to %q. Next, run terraform init and terraform plan in that folder.\n", exported, options.Dir)
	for _, note := range result.Notes {
		text += "\n" + note + "\n"
	}
	if result.Services > 0 {
		text += "\n" + secretsInTextWarning + "\n"
	}
	if result.Services > 0 && options.Contents {
		text += "\nThe first plan shows an update of each resource in the .contents.tf files, which records in state what it declares. It writes only what has changed at Fastly since this export. " +
			"Items and comments are written as they are, so check them for secrets too.\n"
	}
	if result.IgnoredVariables != nil {
		text += "\nYou need not set the variables below. Their arguments are in ignore_changes, so Fastly keeps the secrets that it has, " +
			"and a plan that needs one fails until you set it:\n  " +
			strings.Join(result.IgnoredVariables, "\n  ") + "\n"
	}
	if result.Variables != nil {
		text += "\nSecret arguments were replaced by the variables below. Set each to the value that the service has at Fastly, " +
			"for example with TF_VAR_<name>. The first apply writes any other value to the service:\n  " + strings.Join(result.Variables, "\n  ") + "\n"
	}
	return text
}

// omissionsReport names what the module lacks.
func omissionsReport(result export.Result) (text string) {
	if result.Skipped != nil {
		text += "\nThese areas were skipped, so their IDs are written as they are: " + strings.Join(result.Skipped, ", ") + ".\n"
	}
	if result.LeftOut == nil {
		return text
	}
	text += "\nThe export is not complete. To get what it left out, export again with a token that may read it. To do without an area, add --skip AREA.\n"
	for _, omission := range result.LeftOut {
		text += fmt.Sprintf("  In %s: %s\n", omission.Area, words.Printable(strings.Join(omission.What, ", ")))
		// A list that fails under each of 200 services has a line for each.
		for _, line := range words.FirstFew(strings.Split(omission.Reason, "\n"), maxReasonLines) {
			text += "    " + words.Printable(line) + "\n"
		}
	}
	return text
}

const maxReasonLines = 10

// A command only reads, so it sends more requests at once than the provider does. Fastly's limit on reads is not known for sure,
// so a large account is held to the rate that the provider's own parallel requests can reach.
const (
	maxParallelRequests  = 48
	maxRequestsPerMinute = 6000
)

func clientFromEnvironment(version string, getenv func(string) string) (*api.Client, error) {
	var token string
	for _, variable := range api.TokenVariables {
		token = cmp.Or(token, getenv(variable))
	}
	if strings.TrimSpace(token) == "" {
		return nil, errors.New("no API token: set " + strings.Join(api.TokenVariables, " or "))
	}
	return api.New(api.Config{
		BaseURL: cmp.Or(getenv(api.URLVariable), api.DefaultURL), Token: token,
		UserAgent: "terraform-provider-fastly-unofficial/" + version, MaxRetries: api.DefaultMaxRetries,
		MaxParallelRequests: maxParallelRequests, MaxRequestsPerMinute: maxRequestsPerMinute,
	})
}
