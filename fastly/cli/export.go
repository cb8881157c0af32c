package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/export"
)

const textIsNotHidden = "VCL, headers and other text are written as they are: look for secrets in them before you commit."

func exportCommand(version string, getenv func(string) string) *cobra.Command {
	var (
		out, source string
		all         bool
	)
	command := &cobra.Command{
		Use:   "export [flags] {SERVICE_ID[@VERSION]... | --all}",
		Short: "Write existing services as a Terraform configuration",
		Long: "Writes a root module that imports the services, and whose first plan changes nothing. It only reads from Fastly,\n" +
			"and overwrites no file. It takes each service's active version, or else its latest.\n\n" +
			"Secret fields become sensitive variables, and are not written. Terraform 1.5 plans an update for them,\n" +
			"which only marks them as sensitive in state.\n" + textIsNotHidden + "\n\n" +
			"The token comes from " + strings.Join(api.TokenVariables, " or ") + ", and the API's address from " + api.URLVariable + ".",
		RunE: func(command *cobra.Command, ids []string) error {
			if all == (len(ids) > 0) {
				return errors.New("give either the IDs of services or --all")
			}
			if _, err := tfaddr.ParseProviderSource(source); err != nil {
				return fmt.Errorf("--source %q is not a provider's address: give one like %s", source, crud.ProviderAddress)
			}
			client, err := clientFromEnvironment(version, getenv)
			if err != nil {
				return err
			}
			reader := &serviceReader{client: client, progress: ifTerminal(command.ErrOrStderr())}
			if all {
				if ids, err = reader.everyID(command.Context()); err != nil {
					return err
				}
			}
			services, err := reader.read(command.Context(), ids)
			if err != nil {
				return err
			}
			module := export.New(source, services)
			if err := module.Write(out); err != nil {
				return fmt.Errorf("%w: give --out a new folder", err)
			}
			_, err = io.WriteString(command.OutOrStdout(), exportReport(out, len(services), slices.Concat(reader.notes, module.Notes), module.Variables))
			return err
		},
	}
	command.Flags().StringVar(&out, "out", ".", "`folder` to write to; it is made if it is missing")
	command.Flags().StringVar(&source, "source", crud.ProviderAddress, "`address` of this provider, for required_providers")
	command.Flags().BoolVar(&all, "all", false, "export every service that the token can read")
	return command
}

func exportReport(out string, services int, notes, variables []string) string {
	report := fmt.Sprintf("Exported %d %s to %q. Next, run terraform init and terraform plan there.\n", services, plural(services, "service"), out)
	for _, note := range append(notes, textIsNotHidden) {
		report += "\n" + note + "\n"
	}
	if variables != nil {
		report += "\nNo secret field was written. Give these variables the values that Fastly has, such as with TF_VAR_<name>:\n  " + strings.Join(variables, "\n  ") + "\n"
	}
	return report
}

func plural(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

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
	})
}

func ifTerminal(output io.Writer) io.Writer {
	if file, isFile := output.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		return output
	}
	return io.Discard
}
