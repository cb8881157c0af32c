//go:build !race

package rules

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

// Each walk changes a service with a dictionary, an ACL, a dynamic snippet and a store at random, through the real CLI.
// Before every write and after every apply, nothing may have left production that the plan did not show going.
func TestAWalkOverAServiceLosesNoLiveData(t *testing.T) {
	eachWalk(t, func(t *testing.T, random *rand.Rand) {
		k := startWalk(t, random)
		for range *walkRounds {
			for _, i := range random.Perm(len(walkSteps)) {
				k.take(walkSteps[i])
			}
		}
	})
}

// walk is one random walk.
type walk struct {
	site.Remote
	t      *testing.T
	random *rand.Rand
	walker walker
	config walkConfig
	store  string
	// replaced is the kind of container whose contents resource the next apply replaces.
	replaced string
	serial   int
}

type walkStep struct {
	name string
	take func(*walk)
}

var walkSteps = []walkStep{
	{"edit the service", func(k *walk) { k.config.port++ }},
	{"edit the contents", func(k *walk) {
		k.config.port += k.random.IntN(2)
		k.config.keys = append(k.config.keys[1:], k.next())
	}},
	{"rename", func(k *walk) {
		kind := k.walker.pick("dictionary", "acl", "dynamicsnippet")
		k.config.names[kind] = k.walker.pick(slices.DeleteFunc([]string{"a", "b", "c"}, func(name string) bool { return name == k.config.names[kind] })...)
	}},
	{"start a draft", func(k *walk) { k.config.activate, k.config.port = false, k.config.port+1 }},
	{"promote", func(k *walk) { k.config.activate = true }},
	{"replace", func(k *walk) { k.replaced = k.walker.pick(containerKinds...) }},
	{"make the IDs unknown", func(k *walk) { k.config.generation++ }},
	{"roll back outside", func(k *walk) {
		var numbers []string
		for _, version := range k.Details().At("versions").Items() {
			if version.Text("locked") == "true" {
				numbers = append(numbers, version.Text("number"))
			}
		}
		slices.Sort(numbers)
		k.Do("PUT", k.Path(k.walker.pick(numbers...))+"/activate")
	}},
	{"add entries outside", func(k *walk) {
		key := k.next()
		for _, container := range k.liveContainers() {
			container.add(k.Remote, key)
		}
	}},
}

func startWalk(t *testing.T, random *rand.Rand) *walk {
	w := acctest.New(t)
	w.Provider("max_retries = 1")
	// Version 1 has no container, so that a rollback can go to a time before them.
	w.ApplyOnly(site.Config(""))
	k := &walk{Remote: site.At(w, site.WWW), t: t, random: random, walker: walker{w, t, random}}
	k.config = walkConfig{port: 1, activate: true, keys: []int{k.next(), k.next()}, names: map[string]string{"dictionary": "a", "acl": "a", "dynamicsnippet": "a"}}
	w.Apply(k.config.hcl())
	k.store = w.IDOf("fastly_configstore.it")
	return k
}

func (k *walk) next() int {
	k.serial++
	return k.serial
}

// refusedContainer finds the container for whose contents a plan or an apply was refused.
var refusedContainer = regexp.MustCompile(`Error: .*?(dictionary|acl|dynamicsnippet) "(\w)": (it would be|the active version)`)

func (k *walk) take(step walkStep) {
	step.take(k)
	k.t.Logf("%s: %+v, replacing %q", step.name, k.config, k.replaced)
	k.Config(k.config.hcl())

	// The rerun meets no fault, and may be refused once for each container that would lose entries.
	result := k.applyAndCheck(true)
	for reruns := 0; result.Status != 0; reruns++ {
		require.Less(k.t, reruns, 4, "the reruns do not converge:\n%s", result.Output)
		if refused := refusedContainer.FindStringSubmatch(result.Text()); refused != nil {
			k.emptyEverywhere(refused[1], refused[2])
		} else {
			require.Zero(k.t, reruns, "a rerun without a fault failed:\n%s", result.Output)
		}
		result = k.applyAndCheck(false)
	}
	k.walker.requireSettled(result, nil) // This walk always refreshes.
	if k.config.activate {
		require.Subset(k.t, slices.Concat(slices.Collect(maps.Values(k.liveData()))...), k.config.declaredData(), "what is declared is live")
	}
}

// applyAndCheck applies, and requires that whatever left production, if only for a moment, was shown going in the plan.
func (k *walk) applyAndCheck(disturbs bool) acctest.Result {
	before := k.liveData()
	// A datum goes either with its container, or out of a container that is still live.
	wentWithContainer, wasDeleted := map[liveDatum]bool{}, map[liveDatum]bool{}
	look := func() {
		now := k.liveData()
		for path, data := range before {
			remaining, isLive := now[path]
			for _, datum := range data {
				wentWithContainer[datum] = wentWithContainer[datum] || !isLive
				wasDeleted[datum] = wasDeleted[datum] || isLive && !slices.Contains(remaining, datum)
			}
		}
	}
	var flags []string
	if k.random.IntN(3) == 0 {
		flags = append(flags, "-parallelism=1")
	}
	if k.replaced != "" {
		flags = append(flags, "-replace="+contentsResources[k.replaced]+".it")
	}
	result := k.walker.run(flags, disturbs, look)
	for datum := range wasDeleted {
		require.True(k.t, !wentWithContainer[datum] || showsContainerGoing(datum, result.Text()), "%+v left production with its container:\n%s", datum, result.Output)
		require.True(k.t, !wasDeleted[datum] || k.showsDeletion(datum, result.Text()), "%+v left production:\n%s", datum, result.Output)
	}
	k.replaced = ""
	return result
}

func showsContainerGoing(datum liveDatum, plan string) bool {
	_, summary, _ := strings.Cut(plan, `Warning: Service "www"`)
	return regexp.MustCompile(fmt.Sprintf(`will be activated.*? (-|-/\+) %s %q`, datum.kind, datum.container)).MatchString(summary)
}

func (k *walk) showsDeletion(datum liveDatum, plan string) bool {
	declared := datum.key == "" || slices.ContainsFunc(k.config.keys, func(key int) bool { return keyText(datum.kind, key) == datum.key })
	// After a failed apply, the plan hides the text that is going.
	return !declared && regexp.MustCompile(`- (ip += )?"?(\(hidden by|`+regexp.QuoteMeta(datum.key)+`\b)`).MatchString(plan)
}
