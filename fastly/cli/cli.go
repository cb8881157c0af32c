// Package cli is the provider's binary: the plugin itself, and the subcommands around it.
package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/spf13/cobra"

	"terraform-provider-fastly/fastly"
	"terraform-provider-fastly/fastly/internal/crud"
)

// Main runs the process's command line and returns its exit status.
func Main(version string) int {
	root := command(version)
	if err := root.ExecuteContext(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		return 1
	}
	return 0
}

func command(version string) *cobra.Command {
	root := &cobra.Command{
		Use:               "terraform-provider-fastly",
		Short:             "An unofficial Terraform provider for Fastly",
		Long:              "An unofficial Terraform provider for Fastly. Terraform starts it with no subcommand.",
		Version:           version,
		Args:              cobra.NoArgs,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE:              func(*cobra.Command, []string) error { return servePlugin(version) },
	}
	root.AddCommand(emulatorCommand(), exportCommand(version, os.Getenv), affectedCommand())
	return root
}

// protocolLogLevel governs the plugin library's log, which repeats every diagnostic: a full plan summary holds VCL.
const protocolLogLevel = "TF_LOG_SDK_PROTO"

func servePlugin(version string) error {
	if os.Getenv(protocolLogLevel) == "" {
		if err := os.Setenv(protocolLogLevel, "off"); err != nil {
			return err
		}
	}
	server, err := fastly.NewServer(version)
	if err != nil {
		return err
	}
	return tf5server.Serve(crud.ProviderAddress, func() tfprotov5.ProviderServer { return server })
}
