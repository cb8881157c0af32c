package cli

import (
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"

	"terraform-provider-fastly/fastly"
	"terraform-provider-fastly/fastly/internal/crud"
)

// garbagePercent trades memory for CPU time. The provider keeps little and allocates much, so at Go's default of 100 it
// would collect garbage every few calls.
const garbagePercent = 300

func servePlugin(version string, forDebugger bool) error {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(garbagePercent)
	}
	if err := turnLogsOff(forDebugger); err != nil {
		return err
	}
	server, err := fastly.NewServer(fastly.Config{Version: version})
	if err != nil {
		return err
	}
	var options []tf5server.ServeOpt
	if forDebugger {
		options = append(options, tf5server.WithManagedDebug())
	}
	return tf5server.Serve(crud.ProviderAddress, func() tfprotov5.ProviderServer { return server }, options...)
}

// protocolLog sets the level of a log that repeats every diagnostic. A full plan summary is a diagnostic that holds VCL,
// so only this variable turns that log on.
const protocolLog = "TF_LOG_SDK_PROTO"

var otherLogs = []string{"TF_LOG_PROVIDER_FASTLY", "TF_LOG_SDK", "TF_LOG_SDK_MUX", "TF_LOG_SDK_HELPER_SCHEMA", "TF_LOG_SDK_FRAMEWORK"}

// turnLogsOff turns off the logs of the provider and the plugin libraries, unless the user has asked for them.
func turnLogsOff(forDebugger bool) error {
	variables := []string{protocolLog}
	// With no level set, the libraries write every line, for Terraform to parse and drop.
	setsLog := func(setting string) bool { return strings.HasPrefix(setting, "TF_LOG") }
	if !forDebugger && !slices.ContainsFunc(os.Environ(), setsLog) {
		variables = append(variables, otherLogs...)
	}
	for _, name := range variables {
		if os.Getenv(name) == "" {
			if err := os.Setenv(name, "off"); err != nil {
				return err
			}
		}
	}
	return nil
}
