//go:build !race

package rules

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
)

// Each walk rearranges the resources that fill a container of every type, through the real CLI. Before every write and after
// every apply, each declared key that was live has to be live, and other people's keys have to be as they left them.
func TestAWalkOverContentsLosesNoLiveData(t *testing.T) {
	eachWalk(t, func(t *testing.T, random *rand.Rand) {
		w := acctest.New(t)
		w.Provider("max_retries = 1")
		w.Alias()
		k := &contentsWalk{walker: walker{Workspace: w, t: t, random: random}, all: newHolders(w), theirs: table{}, serial: 1}
		for _, h := range k.all {
			k.layout = append(k.layout, contentsResource{holder: h, name: "r0", keys: table{fixture.IP1: fixture.Allow}})
			if !h.isSnippet {
				k.layout = append(k.layout, contentsResource{holder: h, name: "r1", keys: table{k.newKey(): fixture.Allow, k.newKey(): fixture.Deny}})
			}
		}
		k.reach(k.layout, "")
		for range *walkRounds {
			for _, i := range random.Perm(len(contentsSteps)) {
				t.Log(contentsSteps[i].name)
				contentsSteps[i].take(k)
			}
		}
	})
}

type contentsResource struct {
	holder
	name                  string
	keys                  table
	isAliased, isEnforced bool
	arguments             string
}

type contentsLayout []contentsResource

type contentsWalk struct {
	walker
	all    holders
	layout contentsLayout
	// theirs has other people's keys, as holders.live names them.
	theirs             table
	serial, generation int
}

func (k *contentsWalk) newName() string {
	k.serial++
	return fmt.Sprint("r", k.serial)
}

func (k *contentsWalk) newKey() string {
	k.serial++
	return keyText("acl", 1000+k.serial)
}

// edited returns the layout with edit applied to a copy of each resource.
func (k *contentsWalk) edited(edit func(r *contentsResource)) contentsLayout {
	layout := slices.Clone(k.layout)
	for i := range layout {
		layout[i].keys = maps.Clone(layout[i].keys)
		edit(&layout[i])
	}
	return layout
}

// someResource returns the position of a random resource. A step that should be refused changes only one, because its refusal
// would hide what becomes of the others.
func (k *contentsWalk) someResource(keep func(holder) bool) int {
	for {
		if i := k.random.IntN(len(k.layout)); keep == nil || keep(k.layout[i].holder) {
			return i
		}
	}
}

var contentsSteps = []struct {
	name string
	take func(*contentsWalk)
}{
	{"edit", func(k *contentsWalk) {
		k.reach(k.edited(func(r *contentsResource) {
			for _, key := range slices.Sorted(maps.Keys(r.keys)) {
				if r.keys[key] = k.pick(fixture.Allow, fixture.Deny); key != fixture.IP1 && k.random.IntN(2) == 0 {
					delete(r.keys, key)
				}
			}
			if !r.isSnippet {
				r.keys[k.newKey()] = fixture.Allow
			}
		}), "")
	}},
	{"change modes and aliases", func(k *contentsWalk) {
		k.reach(k.edited(func(r *contentsResource) { r.isEnforced, r.isAliased = k.random.IntN(2) == 0, k.random.IntN(2) == 0 }), "")
	}},
	{"make the IDs unknown", func(k *contentsWalk) {
		k.generation++
		k.reach(k.layout, "")
	}},
	{"add keys outside", func(k *contentsWalk) {
		key, many := k.newKey(), k.all.where(hasManyKeys)
		many.put(key, fixture.Deny)
		maps.Copy(k.theirs, many.holding(table{key: fixture.Deny}))
	}},
	{"declare a key of others", func(k *contentsWalk) {
		i, key, layout := k.someResource(hasManyKeys), k.newKey(), k.edited(func(*contentsResource) {})
		layout[i].put(key, fixture.Deny)
		k.theirs[layout[i].holder.name+" "+key], layout[i].keys[key] = fixture.Deny, fixture.Allow
		k.tryAndGoBack(layout)
	}},
	{"rename with no moved", func(k *contentsWalk) {
		i, layout := k.someResource(nil), slices.Clone(k.layout)
		layout[i].name = k.newName()
		k.tryAndGoBack(layout)
	}},
	{"rename under the other alias", func(k *contentsWalk) {
		// No plan can see a private item's key, and no ledger spans two aliases, so that move fails only in the apply.
		i, layout := k.someResource(isReadable), slices.Clone(k.layout)
		layout[i].name, layout[i].isAliased = k.newName(), !layout[i].isAliased
		k.tryAndGoBack(layout)
	}},
	{"merge", func(k *contentsWalk) {
		i, layout := k.someResource(hasManyKeys), k.edited(func(*contentsResource) {})
		j := slices.IndexFunc(layout, func(r contentsResource) bool { return r.id == layout[i].id && r.name != layout[i].name })
		if layout[i].isHidden && layout[i].isAliased != layout[j].isAliased {
			return
		}
		maps.Copy(layout[i].keys, layout[j].keys)
		k.tryAndGoBack(slices.Delete(layout, j, j+1))
	}},
	{"rename with moved", func(k *contentsWalk) {
		var moved string
		layout := k.edited(func(r *contentsResource) {
			from := r.address(r.name)
			r.name = k.newName()
			moved += fmt.Sprintf("moved {\n from = %s\n to = %s\n}\n", from, r.address(r.name))
		})
		k.reach(layout, moved)
	}},
	{"hand a key over", func(k *contentsWalk) {
		k.reach(k.edited(func(r *contentsResource) { r.arguments = skipDelete + "\n" + allowOverwrite }), "")
		layout := k.edited(func(*contentsResource) {})
		for i := 1; i < len(layout); i++ {
			if to, from := layout[i-1], layout[i]; to.id == from.id && len(from.keys) > 1 {
				key := slices.Min(slices.Collect(maps.Keys(from.keys)))
				to.keys[key] = from.keys[key]
				delete(from.keys, key)
			}
		}
		k.reach(layout, "")
		k.reach(k.edited(func(r *contentsResource) { r.arguments = "" }), "")
	}},
	{"replace", func(k *contentsWalk) {
		r := k.layout[k.someResource(nil)]
		k.reach(k.layout, "", "-replace="+r.instances()[0].address)
	}},
	{"forget and import", func(k *contentsWalk) {
		forget, imports := []string{"state", "rm"}, ""
		for _, r := range k.layout {
			if r.isHidden && !r.perKey || k.random.IntN(2) == 0 && len(forget) > 2 {
				continue
			}
			forget = append(forget, r.address(r.name))
			for _, instance := range r.instances() {
				imports += fmt.Sprintf("import {\n to = %s\n id = %q\n}\n", instance.address, instance.importID)
			}
		}
		k.Must(forget...)
		k.reach(k.layout, imports)
	}},
	{"import and remove", func(k *contentsWalk) {
		r := k.layout[k.someResource(nil)]
		r.name = k.newName()
		k.Config(k.hcl(append(slices.Clone(k.layout), r)))
		k.Must("import", r.instances()[0].address, r.instances()[0].importID)
		k.reach(k.layout, "")
	}},
}

func (r contentsResource) instances() (all []struct{ address, importID string }) {
	for _, key := range slices.Sorted(maps.Keys(r.keys)) {
		all = append(all, struct{ address, importID string }{r.address(r.name) + map[bool]string{true: `["` + key + `"]`}[r.perKey], r.importID(key)})
		if !r.perKey {
			break
		}
	}
	return all
}

func (k *contentsWalk) hcl(layout contentsLayout) (config string) {
	for _, r := range layout {
		arguments := []string{r.arguments}
		if r.isAliased {
			arguments = append(arguments, otherAlias)
		}
		if r.isEnforced && hasModes(r.holder) {
			arguments = append(arguments, map[bool]string{true: "MANAGE = true", false: fixture.OwnDeclared}[r.isSnippet])
		}
		config += holders{r.holder}.config(r.name, r.keys, arguments...)
	}
	return fixture.WithUnknownIDs(config, k.generation)
}

func (layout contentsLayout) declared() table {
	declared := table{}
	for _, r := range layout {
		maps.Copy(declared, holders{r.holder}.holding(r.keys))
	}
	return declared
}

// apply runs one apply of a layout under the walk's invariants.
func (k *contentsWalk) apply(layout contentsLayout, extra string, flags []string, disturbs bool) acctest.Result {
	k.Config(k.hcl(layout) + extra)
	before, declared, broken := k.all.live(), layout.declared(), table{}
	result := k.run(flags, disturbs, func() {
		now := k.all.live()
		for key := range declared {
			if before[key] != "" && now[key] == "" {
				broken[key] = "is declared, and went missing"
			}
		}
		for key, value := range k.theirs {
			if now[key] != value {
				broken[key] = "is someone else's, and changed"
			}
		}
	})
	require.Empty(k.t, broken, result.Output)
	return result
}

func (k *contentsWalk) someFlags(layout contentsLayout, canTarget bool) []string {
	flags := k.randomFlags()
	if r := layout[k.random.IntN(len(layout))]; canTarget && k.random.IntN(4) == 0 {
		flags = append(flags, "-target="+r.address(r.name))
	}
	return flags
}

// reach applies a layout that has to be accepted, perhaps with a disturbed run first. Then exactly what is declared has to be live.
func (k *contentsWalk) reach(layout contentsLayout, extra string, flags ...string) {
	// Terraform refuses to target a part of a move.
	flags = append(flags, k.someFlags(layout, extra == "")...)
	result := k.apply(layout, extra, flags, true)
	if result.Status != 0 || strings.Contains(strings.Join(flags, " "), "-target") {
		result = k.apply(layout, extra, nil, false)
		require.Zero(k.t, result.Status, "a rerun without a fault failed:\n%s", result.Output)
	}
	k.layout = layout
	want := layout.declared()
	maps.Copy(want, k.theirs)
	require.Equal(k.t, want, k.all.live(), result.Output)
	k.requireSettled(result, flags)
}

// tryAndGoBack applies a layout that would lose data unless it is refused, and then the last one again.
func (k *contentsWalk) tryAndGoBack(layout contentsLayout) {
	result := k.apply(layout, "", k.randomFlags(), false)
	require.NotZero(k.t, result.Status, "this should be refused:\n%s", result.Output)
	k.reach(k.layout, "")
}
