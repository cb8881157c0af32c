//go:build !race

// This file takes ordinary resources through their whole lifecycle. Each resource is a row, and all rows share each Terraform command.
//
// To add a row, copy one from lifecycle_dns_bulk_test.go into the lifecycle_AREA_bulk_test.go file of its area.
// lifecycle_row_bulk_test.go describes the fields.
//
//  1. Put what the row refers to, such as a workspace, in the area's Needs. A row never refers to another row.
//  2. Write the smallest configuration as the first stage, and fuller ones after it. The test applies them in order, and then the first again.
//  3. Say in each stage's Holds what Fastly must have, including what the stage has cleared.
//  4. Run the command below. It names each argument that no stage sets, changes or clears yet. A type may have several rows,
//     which cover its arguments between them. Prefer another row to a fifth stage, because each stage costs five commands.
//
//	go test ./fastly/internal/e2e/lifecycle -run TestEveryLifecycle -lifecycle.area dns

package lifecycle

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

var onlyLifecycleArea = flag.String("lifecycle.area", "", "the one area whose rows TestEveryLifecycle runs")

// lifecycleRun is the selected rows in one workspace.
type lifecycleRun struct {
	t     *testing.T
	w     *acctest.Workspace
	needs string
	rows  []lifecycleRow
}

func TestEveryLifecycle(t *testing.T) {
	run := lifecycleRun{t: t, w: acctest.New(t)}
	run.w.NeedsTerraform("1.11.0") // Some rows have write-only arguments.
	run.w.Emulator()
	fixture.UseRemoteState(t, run.w)
	run.needs = sharedServices(run.w)
	lastStep := 0
	for _, area := range lifecycleAreas {
		if *onlyLifecycleArea == "" || *onlyLifecycleArea == area.Name {
			run.needs += expandHCL(area.Needs) + "\n"
			run.rows = append(run.rows, area.Rows...)
		}
	}
	require.NotEmpty(t, run.rows, "there is no such area")
	for _, row := range run.rows {
		lastStep = max(lastStep, len(row.Stages))
	}
	t.Run("coverage", func(t *testing.T) { assertRowsCoverSchemas(t, run.rows) })

	run.w.ApplyOnly(run.needs)
	run.createWithLostReplies(0)
	unknowns := newUnknownCases()
	for step := range lastStep + 1 {
		if step > 0 {
			run.change(step)
		}
		run.w.RequireEmptyPlan()
		if step < lastStep {
			t.Run(fmt.Sprint("import at stage ", step), func(t *testing.T) { run.assertImports(t, step) })
			t.Run(fmt.Sprint("official state at stage ", step), func(t *testing.T) { run.assertOfficialStateOpens(t, step) })
			unknowns.add(run, step)
		}
	}
	t.Run("unknown values", func(t *testing.T) { unknowns.assertPlan(t, run) })

	// These creates use fuller stages than the first did.
	run.deleteElsewhere()
	run.createWithLostReplies(1)
	run.deleteElsewhere()
	run.destroyRows("-refresh=false")
	run.createWithLostReplies(2)
	run.destroyRows()
	run.w.Destroy()
}

func TestEveryTypeOfTheseAreasHasALifecycleRow(t *testing.T) {
	inAreas := regexp.MustCompile(`^fastly_(ai_runtime_|audit_log_|ngwaf_|api_security_|dns_|tsig_|object_storage_|alert$|integration$|custom_dashboard$)`)
	missing := maps.Clone(acctest.ResourceSchemas(t))
	maps.DeleteFunc(missing, func(name string, _ *tfprotov5.Schema) bool { return !inAreas.MatchString(name) })
	require.GreaterOrEqual(t, len(missing), 26, "the official provider has 26 resource types in these areas")
	for _, area := range lifecycleAreas {
		for _, row := range area.Rows {
			delete(missing, row.Type)
		}
	}
	assert.Empty(t, slices.Sorted(maps.Keys(missing)), "these types have no row")
}

// configure writes the configuration of a step, with an output for what Fastly must hold of each row.
func (r lifecycleRun) configure(step int) {
	config := r.needs
	for _, row := range r.rows {
		stage := row.stage(step)
		config += row.resource(row.name(), stage.body()) + fmt.Sprintf("output %q {\nsensitive = true\nvalue = %s\n}\n", row.output(), stage.Holds)
	}
	r.w.Config(config)
	r.w.Emulator().ResetRequests()
}

// createWithLostReplies creates each row that does not exist, and loses the first reply to each POST.
func (r lifecycleRun) createWithLostReplies(step int) {
	r.configure(step)
	var posted sync.Map
	r.w.Emulator().Inject(func(request emulator.Request) *emulator.Fault {
		if _, repeated := posted.LoadOrStore(request, true); repeated || request.Method != http.MethodPost {
			return nil
		}
		return &emulator.Fault{Status: http.StatusServiceUnavailable, AfterEffect: true}
	})
	result := r.w.Run("apply", "-auto-approve")
	r.w.Emulator().Inject(nil)

	state := readLifecycleState(r.w)
	for _, row := range r.rows {
		require.Equal(r.t, row.NeedsReply, row.failedIn(result), "whether creating %s at stage %d fails:\n%s", row.address(), step, errorsOf(result))
		if row.NeedsReply {
			collection := path.Dir(row.Path)
			lost := r.w.Get(collection).At("data", "0")
			r.w.Do(http.MethodDelete, collection+"/"+lost.Text("id")+lost.Text("access_key"))
			continue
		}
		require.NotEmpty(r.t, state.of(row).Keys(), "%s is not in state:\n%s", row.address(), errorsOf(result))
		if row.AfterDestroy == "" {
			assert.Contains(r.t, row.planIn(result), "will be created", row.address())
			r.assertNoDuplicate(row, state)
		}
	}
	for _, row := range r.rows {
		if row.NeedsReply {
			r.w.Must("apply", "-auto-approve", "-target", row.address())
		}
	}
	for _, row := range r.rows {
		r.assertSent(row, row.stage(step))
	}
	r.assertHeld(step)
}

// assertNoDuplicate asserts that state knows every object in the row's collection.
func (r lifecycleRun) assertNoDuplicate(row lifecycleRow, state lifecycleState) {
	collection, stored := path.Dir(state.fill(row, row.Path)), r.w.Read("terraform.tfstate")
	assert.Contains(r.t, r.w.Writes(), "POST "+collection, "the create of %s", row.address())
	listed := r.w.Get(collection + "?limit=100").At("data").Items()
	assert.NotEmpty(r.t, listed, collection)
	for _, listedObject := range listed {
		id := listedObject.Text("id") + listedObject.Text("access_key")
		assert.True(r.t, id != "" && strings.Contains(stored, id), "%s has an object that is not in state: %s", collection, listedObject.Text())
	}
}

// change applies a step twice. Fastly refuses every write of the first apply, with an error that repeats the request.
func (r lifecycleRun) change(step int) {
	before := readLifecycleState(r.w)
	r.configure(step)
	r.w.Emulator().Inject(func(request emulator.Request) *emulator.Fault {
		if !request.IsWrite() {
			return nil
		}
		body, _ := json.Marshal(object{"title": "Refused", "detail": request.Body})
		return &emulator.Fault{Status: http.StatusUnprocessableEntity, Body: string(body)}
	})
	refused := r.w.Run("apply", "-auto-approve", "-refresh=false")
	r.w.Emulator().Inject(nil)
	afterRefusal := readLifecycleState(r.w)

	r.w.Emulator().ResetRequests()
	held := r.holdLaterMembers(before)
	applied := r.w.Must("apply", "-auto-approve")
	r.w.Emulator().Inject(nil)
	after := readLifecycleState(r.w)
	for _, row := range r.rows {
		if step > len(row.Stages) {
			continue
		}
		label, stage, plan := fmt.Sprintf("%s at stage %d", row.address(), step), row.stage(step), row.planIn(applied)
		assert.Equal(r.t, withoutEmptyValues(before.of(row)), withoutEmptyValues(afterRefusal.of(row)), "the state of %s after a refusal", label)
		for _, secret := range secretsOf(r.t, row, stage) {
			assert.NotContains(r.t, errorsOf(refused), secret, "a secret of %s", label)
		}
		r.assertSent(row, stage)
		if len(stage.Replaces) == 0 {
			assert.True(r.t, row.failedIn(refused), "%s did not report the refusal", label)
			assert.Contains(r.t, plan, "will be updated in-place", label)
			r.assertLaterMembersKept(row, before.fill(row, row.Path), held[before.fill(row, row.Path)])
			assert.Equal(r.t, before.of(row).Text("id"), after.of(row).Text("id"), label)
			continue
		}
		for _, argument := range stage.Replaces {
			assert.Regexp(r.t, `(?m)^\s*[-+~] `+argument+` .*# forces replacement`, plan, label)
		}
		if former := before.fill(row, row.Path); former != after.fill(row, row.Path) {
			r.assertGone(row, former)
		}
	}
	r.assertHeld(step)
}

func (r lifecycleRun) assertSent(row lifecycleRow, stage lifecycleStage) {
	sent := slices.ContainsFunc(r.w.Emulator().Requests(), func(request emulator.Request) bool { return strings.Contains(request.Body, stage.Sends) })
	assert.True(r.t, sent, "no request for %s has %s", row.address(), stage.Sends)
}

func (r lifecycleRun) assertHeld(step int) {
	state := readLifecycleState(r.w)
	for _, row := range r.rows {
		assertHolds(r.t, fmt.Sprintf("at stage %d, Fastly's %s", step, row.address()), state.output(r.t, row.output()), r.w.Get(state.fill(row, row.Path)))
	}
}

func (r lifecycleRun) deleteElsewhere() {
	state := readLifecycleState(r.w)
	for _, row := range r.rows {
		if row.AfterDestroy == "" {
			r.w.Do(http.MethodDelete, state.fill(row, row.Path))
		}
	}
}

// destroyRows keeps what the rows need, so that no row can go merely because its parent does.
func (r lifecycleRun) destroyRows(flags ...string) {
	before := readLifecycleState(r.w)
	r.w.Config(r.needs)
	r.w.Must(append([]string{"apply", "-auto-approve"}, flags...)...)
	after := readLifecycleState(r.w)
	for _, row := range r.rows {
		assert.Nil(r.t, after.of(row).Value, row.address())
		r.assertGone(row, before.fill(row, row.Path))
	}
}

func (r lifecycleRun) assertGone(row lifecycleRow, objectPath string) {
	if row.AfterDestroy != "" {
		assertHolds(r.t, "the destroyed "+row.address(), constantHCL(r.t, row.AfterDestroy), r.w.Get(objectPath))
		return
	}
	status, body := r.w.Emulator().Do(http.MethodGet, objectPath, nil)
	assert.True(r.t, status == http.StatusNotFound || r.w.Parse(body).Text("deleted_at") != "", "the destroyed %s: %s", row.address(), body)
}

// assertImports imports every row into a state that has only what the rows need.
func (r lifecycleRun) assertImports(t *testing.T, step int) {
	w, state, config := acctest.On(t, r.w.Emulator()), readLifecycleState(r.w), r.needs
	for _, row := range r.rows {
		ignored := fmt.Sprintf("\nlifecycle { ignore_changes = [%s] }", strings.Join(row.Unreadable, ", "))
		config += row.resource(row.name(), row.stage(step).body()+ignored) +
			fmt.Sprintf("import {\nto = %s\nid = %q\n}\n", row.address(), state.fill(row, row.importID()))
	}
	state.writeWith(t, w, r.rows, nil)
	plan := w.Plan(config)
	for _, row := range r.rows {
		assert.Contains(t, row.planIn(plan), "will be imported", row.address())
	}
}
