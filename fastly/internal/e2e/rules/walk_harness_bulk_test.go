//go:build !race

package rules

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

var (
	walkSeeds  = flag.Int("walk.seeds", 1, "how many random walks to take")
	walkFirst  = flag.Int("walk.first", 1, "the seed of the first random walk")
	walkRounds = flag.Int("walk.rounds", 1, "how often each random walk takes every kind of step")
)

func eachWalk(t *testing.T, take func(*testing.T, *rand.Rand)) {
	t.Parallel()
	for seed := uint64(*walkFirst); seed < uint64(*walkFirst+*walkSeeds); seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { take(t, rand.New(rand.NewPCG(seed, seed))) })
	}
}

// walker runs the applies of a random walk.
type walker struct {
	*acctest.Workspace
	t      *testing.T
	random *rand.Rand
}

func (k walker) pick(choices ...string) string { return choices[k.random.IntN(len(choices))] }

func (k walker) randomFlags() (flags []string) {
	for _, name := range []string{"-refresh=false", "-parallelism=1"} {
		if k.random.IntN(3) == 0 {
			flags = append(flags, name)
		}
	}
	return flags
}

// requireSettled requires an empty plan after an apply, unless that apply began with one.
func (k walker) requireSettled(apply acctest.Result, flags []string) {
	if slices.Contains(flags, "-refresh=false") || !strings.Contains(apply.Output, "No changes. Your infrastructure matches") {
		k.RequireEmptyPlan()
	}
}

// run applies, and calls look before every write and at the end. If it disturbs, every other run meets a fault or Ctrl-C at a random write.
func (k walker) run(flags []string, disturbs bool, look func()) acctest.Result {
	faults := []*emulator.Fault{
		&acctest.Refusal, {Status: http.StatusServiceUnavailable}, {Status: http.StatusServiceUnavailable, AfterEffect: true}, {Drop: true, AfterEffect: true}, nil,
	}
	disturbs = disturbs && k.random.IntN(2) == 0
	fault, writesToFault := faults[k.random.IntN(len(faults))], k.random.IntN(5)
	k.t.Logf("apply %v", flags)

	var mutex sync.Mutex
	var terraform *os.Process
	k.Emulator().Inject(func(request emulator.Request) *emulator.Fault {
		mutex.Lock()
		defer mutex.Unlock()
		if !request.IsWrite() {
			return nil
		}
		look()
		// A fault lasts for two writes, which outlasts the one retry. Ctrl-C is pressed once, because a second kills Terraform.
		if writesToFault--; !disturbs || writesToFault != -1 && (writesToFault != -2 || fault == nil) {
			return nil
		}
		k.t.Logf("fault %+v at %s %s", fault, request.Method, request.Path)
		if fault == nil {
			_ = terraform.Signal(os.Interrupt) // It fails only if Terraform has ended.
		}
		return fault
	})
	mutex.Lock()
	terraform, wait := k.Start(nil, append([]string{"apply", "-auto-approve"}, flags...)...)
	mutex.Unlock()
	result := wait()
	k.Emulator().Inject(nil)
	mutex.Lock()
	defer mutex.Unlock()
	look()
	return result
}
