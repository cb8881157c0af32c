package acctest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/service"
)

func init() {
	// The emulator recovers at once, so there is no reason for a retry to wait as long as it would for Fastly.
	api.DefaultRetryWait = 10 * time.Millisecond
	service.GiverWait = time.Second
	for _, logger := range []string{"TF_LOG_SDK", "TF_LOG_PROVIDER_FASTLY"} {
		_ = os.Setenv(logger, "off")
	}
}

// build compiles the binary into the repository's ignored folder, where an unchanged one costs nothing.
var build = sync.OnceValues(func() (string, error) {
	ctx := context.Background()
	module, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	root := filepath.Dir(strings.TrimSpace(string(module)))
	// A folder for each test binary, because packages are tested at the same time.
	path := filepath.Join(root, "bin", filepath.Base(os.Args[0]), "terraform-provider-fastly")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", path, root).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
})

// UseBinary has Terraform start the built provider, as it does for users, and returns its path.
// Otherwise the provider runs in the test's process, where the race detector sees it.
func (w *Workspace) UseBinary() string {
	w.t.Helper()
	path, err := build()
	require.NoError(w.t, err)
	w.UseFolder(filepath.Dir(path))
	return path
}

// UseFolder has Terraform start whatever provider is in a folder.
func (w *Workspace) UseFolder(dir string) {
	w.external = true
	w.Write(cliConfig, fmt.Sprintf("provider_installation {\n  dev_overrides {\n    %q = %q\n  }\n}\n", crud.ProviderAddress, dir))
}

const cliConfig = "cli.tfrc"

// startProvider returns the environment through which Terraform finds a provider that has served no other command.
func (w *Workspace) startProvider() (env []string, stop func()) {
	w.t.Helper()
	env = []string{"TF_CLI_CONFIG_FILE=" + filepath.Join(w.Dir, cliConfig)}
	if w.external {
		return append(env, api.URLVariable+"="+w.URL, api.TokenVariables[0]+"="+w.token), func() {}
	}
	w.Write(cliConfig, "")
	server := w.newServer()

	ctx, cancel := context.WithCancel(context.Background())
	started, closed := make(chan *plugin.ReattachConfig), make(chan struct{})
	go func() {
		// It fails only on an option that it cannot apply, and these are fixed.
		_ = tf5server.Serve(crud.ProviderAddress, func() tfprotov5.ProviderServer { return server },
			tf5server.WithDebug(ctx, started, closed), tf5server.WithGoPluginLogger(hclog.NewNullLogger()), tf5server.WithoutLogStderrOverride())
	}()
	at := <-started
	reattach := fmt.Sprintf(`{%q:{"Protocol":"grpc","ProtocolVersion":5,"Pid":%d,"Test":true,"Addr":{"Network":%q,"String":%q}}}`,
		crud.ProviderAddress, at.Pid, at.Addr.Network(), at.Addr.String())
	return append(env, "TF_REATTACH_PROVIDERS="+reattach), func() {
		cancel()
		<-closed
	}
}

// Subcommand runs the built binary in the workspace, with env as its whole environment.
// It returns the standard output, and the standard error as the error if the command fails.
func (w *Workspace) Subcommand(env []string, arguments ...string) (string, error) {
	w.t.Helper()
	path, err := build()
	require.NoError(w.t, err)
	var stdout, stderr strings.Builder
	command := exec.CommandContext(w.t.Context(), path, arguments...)
	command.Dir, command.Env, command.Stdout, command.Stderr = w.Dir, append([]string{}, env...), &stdout, &stderr
	if err := command.Run(); err != nil {
		require.ErrorAs(w.t, err, new(*exec.ExitError))
		return stdout.String(), errors.New(strings.TrimSuffix(stderr.String(), "\n"))
	}
	return stdout.String(), nil
}
