package acctest

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest/testenv"
)

// Result is what one Terraform command did.
type Result struct {
	Output string // This is the standard output, followed by the standard error.
	Status int
}

var lineBreaks = regexp.MustCompile(`\s+`)

// overridesWarning comes of the way in which tests install the provider, so it is left out of the output.
var overridesWarning = regexp.MustCompile(`(?s)\nWarning: Provider development overrides are in effect\n.*?published\s+releases\.\n`)

// Text returns the output on one line, because Terraform wraps its messages.
func (r Result) Text() string { return lineBreaks.ReplaceAllString(r.Output, " ") }

// RequireNoPanic fails a test whose output shows that the provider panicked, whether or not it recovered.
func RequireNoPanic(t testing.TB, output string) {
	t.Helper()
	text := Result{Output: output}.Text()
	require.NotContains(t, text, "this is a bug", "the provider recovered from a panic")
	require.NotContains(t, text, "Stack trace from the", "the provider crashed")
	require.NotContains(t, text, "Plugin did not respond", "the provider exited, as it does when the race detector finds a race")
}

// environment is what Terraform and the provider run in.
func (w *Workspace) environment() []string {
	w.t.Helper()
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "TF_") })
	env = slices.Concat(env, []string{"CHECKPOINT_DISABLE=1", "TF_INPUT=0", "TF_IN_AUTOMATION=1", "TF_CLI_ARGS=-no-color"}, w.providerEnv(), w.Env)
	if _, isTest := w.t.(*testing.T); isTest {
		// Parallel tests already keep every core busy, and Terraform takes a fifth less CPU on one thread, and a tenth less
		// with fewer garbage collections. Benchmarks run it as users do.
		env = append(env, "GOMAXPROCS=1", "GOGC=400")
	}
	return env
}

// start starts a program in the environment that Terraform needs. Every command goes through it, so that no panic goes unnoticed.
func (w *Workspace) start(program string, arguments []string, prepare func(*exec.Cmd)) (process *os.Process, wait func() Result) {
	w.t.Helper()
	command := exec.CommandContext(context.WithoutCancel(w.t.Context()), program, arguments...)
	command.Dir = w.Dir
	command.Env = w.environment()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	prepare(command)
	require.NoError(w.t, command.Start())
	return command.Process, func() Result {
		w.t.Helper()
		if err := command.Wait(); err != nil {
			require.ErrorAs(w.t, err, new(*exec.ExitError))
		}
		result := Result{overridesWarning.ReplaceAllString(stdout.String()+stderr.String(), ""), command.ProcessState.ExitCode()}
		RequireNoPanic(w.t, result.Output)
		return result
	}
}

// terraform finds the CLI under test: the one named by FASTLY_TEST_TERRAFORM, or else the one on PATH.
func (w *Workspace) terraform() string {
	w.t.Helper()
	for _, name := range []string{os.Getenv("FASTLY_TEST_TERRAFORM"), "terraform", "tofu"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	w.t.Fatal("neither terraform nor tofu is on PATH: run make test, which installs one")
	return ""
}

// Start starts Terraform and does not wait for it, so that a test can send a signal to it and to the provider that it starts.
func (w *Workspace) Start(attributes *syscall.SysProcAttr, arguments ...string) (process *os.Process, wait func() Result) {
	w.t.Helper()
	return w.start(w.terraform(), arguments, func(command *exec.Cmd) { command.SysProcAttr = attributes })
}

// RunScript runs a bash script of the workspace, which finds the CLI under test in $TERRAFORM.
func (w *Workspace) RunScript(name string, arguments ...string) Result {
	w.t.Helper()
	_, wait := w.start("bash", append([]string{filepath.Join(w.Dir, name)}, arguments...), func(command *exec.Cmd) {
		command.Env = append(command.Env, "TERRAFORM="+w.terraform())
	})
	return wait()
}

// Run runs Terraform, and leaves it to the caller to check the result.
func (w *Workspace) Run(arguments ...string) Result {
	w.t.Helper()
	_, wait := w.start(w.terraform(), arguments, func(*exec.Cmd) {})
	return wait()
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

// cliVersions has what each CLI has said of its version, so that a test binary asks once.
var cliVersions sync.Map

// NeedsTerraform skips the test on a CLI older than minimum. Under CI it fails instead. OpenTofu's versions match Terraform's
// only as far as 1.11.
func (w *Workspace) NeedsTerraform(minimum string) {
	w.t.Helper()
	path := w.terraform()
	output, isKnown := cliVersions.Load(path)
	if !isKnown {
		output = w.Must("version", "-json").Output
		cliVersions.Store(path, output)
	}
	var reported tfjson.VersionOutput
	require.NoError(w.t, json.Unmarshal([]byte(output.(string)), &reported))
	level := reported.Version
	if strings.HasSuffix(path, "tofu") {
		level = "1.11.0"
	}
	if version.Must(version.NewVersion(level)).GreaterThanOrEqual(version.Must(version.NewVersion(minimum))) {
		return
	}
	testenv.Skip(w.t, "this test needs Terraform %s, and %s is %s", minimum, path, reported.Version)
}
