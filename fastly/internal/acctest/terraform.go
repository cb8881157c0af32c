package acctest

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"

	"terraform-provider-fastly/fastly/internal/acctest/testenv"

	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"
)

// Result is what one Terraform command did.
type Result struct {
	Output string // standard output, then standard error
	Status int
}

var lineBreaks = regexp.MustCompile(`\s+`)

// Text is the output on one line, because Terraform wraps its messages.
func (r Result) Text() string { return lineBreaks.ReplaceAllString(r.Output, " ") }

// executable finds the CLI under test: the one named by FASTLY_TEST_TERRAFORM, or else the one on PATH.
var executable = sync.OnceValues(func() (string, error) {
	for _, name := range []string{os.Getenv("FASTLY_TEST_TERRAFORM"), "terraform", "tofu"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("neither terraform nor tofu is on PATH: run make test, which installs one")
})

// Command returns a Terraform command that is ready to start, and a function to call once it has ended.
func (w *Workspace) Command(arguments ...string) (command *exec.Cmd, done func()) {
	w.t.Helper()
	path, err := executable()
	require.NoError(w.t, err)
	command = exec.CommandContext(context.WithoutCancel(w.t.Context()), path, arguments...)
	command.Dir = w.Dir
	command.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "TF_") })
	provider, done := w.startProvider()
	command.Env = slices.Concat(command.Env, []string{"CHECKPOINT_DISABLE=1", "TF_INPUT=0", "TF_IN_AUTOMATION=1", "TF_CLI_ARGS=-no-color"}, provider, w.Env)
	return command, done
}

// Run runs Terraform, and leaves the judging to the caller.
func (w *Workspace) Run(arguments ...string) Result {
	w.t.Helper()
	command, done := w.Command(arguments...)
	defer done()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil {
		require.ErrorAs(w.t, err, new(*exec.ExitError))
	}
	result := Result{stdout.String() + stderr.String(), command.ProcessState.ExitCode()}
	require.NotContains(w.t, result.Text(), "this is a bug")
	return result
}

// Must runs Terraform and requires success.
func (w *Workspace) Must(arguments ...string) Result {
	w.t.Helper()
	result := w.Run(arguments...)
	require.Zero(w.t, result.Status, "terraform %s:\n%s", strings.Join(arguments, " "), result.Output)
	return result
}

// Apply applies a configuration, and requires that nothing is left to do.
func (w *Workspace) Apply(config string) Result {
	w.t.Helper()
	result := w.ApplyOnly(config)
	w.RequireEmptyPlan()
	return result
}

// ApplyOnly is Apply without the plan afterwards.
func (w *Workspace) ApplyOnly(config string) Result {
	w.t.Helper()
	w.Config(config)
	return w.Must("apply", "-auto-approve")
}

// RequireEmptyPlan requires an empty plan.
func (w *Workspace) RequireEmptyPlan() Result {
	w.t.Helper()
	return w.Must("plan", "-detailed-exitcode")
}

// Plan requires that a configuration plans some change.
func (w *Workspace) Plan(config string) Result {
	w.t.Helper()
	w.Config(config)
	result := w.Run("plan", "-detailed-exitcode")
	require.Equal(w.t, 2, result.Status, "the plan should have changes:\n%s", result.Output)
	return result
}

// PlanFails requires that the plan refuses a configuration, saying each of the phrases.
func (w *Workspace) PlanFails(config string, phrases ...string) Result {
	w.t.Helper()
	w.Config(config)
	return w.fails(w.Run("plan"), phrases)
}

// ApplyFails requires that applying a configuration fails, saying each of the phrases.
func (w *Workspace) ApplyFails(config string, phrases ...string) Result {
	w.t.Helper()
	w.Config(config)
	return w.fails(w.Run("apply", "-auto-approve"), phrases)
}

func (w *Workspace) fails(result Result, phrases []string) Result {
	w.t.Helper()
	require.Equal(w.t, 1, result.Status, "the command should fail:\n%s", result.Output)
	for _, phrase := range phrases {
		require.Contains(w.t, result.Text(), phrase)
	}
	return result
}

// Destroy destroys everything.
func (w *Workspace) Destroy() Result {
	w.t.Helper()
	return w.Must("destroy", "-auto-approve")
}

// NeedsTerraform skips the test on OpenTofu and on a Terraform older than minimum. Under CI it fails instead.
func (w *Workspace) NeedsTerraform(minimum string) {
	w.t.Helper()
	var reported tfjson.VersionOutput
	require.NoError(w.t, json.Unmarshal([]byte(w.Must("version", "-json").Output), &reported))
	path, _ := executable()
	if !strings.HasSuffix(path, "tofu") && version.Must(version.NewVersion(reported.Version)).GreaterThanOrEqual(version.Must(version.NewVersion(minimum))) {
		return
	}
	testenv.Skip(w.t, "this test needs Terraform %s, and %s is %s", minimum, path, reported.Version)
}
