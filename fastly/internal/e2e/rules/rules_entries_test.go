package rules

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// Each row here runs one story over every type of contents that it concerns, in one configuration.

const (
	otherAlias     = "provider = fastly.other"
	allowOverwrite = "allow_overwrite = true"
	skipDelete     = "skip_delete = true"
	alreadyThere   = "Fastly already has"
)

var justOne, oneAndTwo = table{fixture.IP1: fixture.Allow}, table{fixture.IP1: fixture.Allow, fixture.IP2: fixture.Allow}

func contentsRow(name string, keep func(holder) bool, arrange func(t *testing.T, w *acctest.Workspace, all holders) ruleChange) ruleRow {
	return ruleRow{"contents/" + name, func(t *testing.T, w *acctest.Workspace) ruleChange {
		w.Alias()
		all := newHolders(w)
		if keep != nil {
			all = all.where(keep)
		}
		change := arrange(t, w, all)
		change.Live = all.live
		return change
	}}
}

func init() {
	addRows(createTakesNothing, contentsThatExist()...)
	addRows(createTakesNothing, contentsThatChangeHands()...)
	addRows(deleteRemovesOnlyDeclared, contentsOfOthers()...)
	addRows(successMeansLive, contentsEdits()...)
	addRows(unknownIsNoChange, contentsRow("an unknown container", nil, func(t *testing.T, w *acctest.Workspace, all holders) ruleChange {
		w.ApplyOnly(fixture.WithUnknownIDs(all.config("x", oneAndTwo), 1))
		all.live() // This learns the secrets' values from the requests.
		w.Emulator().ResetRequests()
		return ruleChange{Config: fixture.WithUnknownIDs(all.config("x", oneAndTwo), 2), Then: func() { assert.Empty(t, w.Writes()) }}
	}))
	addRows(onlyHarmlessIsPrinted, contentsRow("invalid keys", func(h holder) bool { return !h.perKey && !h.isSnippet }, func(_ *testing.T, _ *acctest.Workspace, all holders) ruleChange {
		all.put(fixture.IP1, fixture.Allow)
		// The key is not in the source text, which Terraform quotes.
		config := strings.NewReplacer(`"KEY" =`, "(local.key) =", `"KEY/32" =`, "(local.key) =", `"KEY"`, "local.key").Replace(all.config("x", table{"KEY": fixture.Allow}))
		return ruleChange{
			Config:      config + `locals { key = sensitive(format("%s%01100d", "hush", 0)) }`,
			PlanRefuses: all.failures("Invalid"), Hidden: []string{"hush0"},
		}
	}))
}

func contentsThatExist() []ruleRow {
	return []ruleRow{
		contentsRow("an equal key exists", isReadable, func(t *testing.T, w *acctest.Workspace, all holders) ruleChange {
			all.put(fixture.IP1, fixture.Allow)
			return ruleChange{Config: all.config("x", oneAndTwo), PlanRefuses: all.failures(alreadyThere), Then: func() {
				w.Apply(all.config("x", table{fixture.IP1: fixture.Deny}, allowOverwrite))
				assert.Equal(t, all.holding(table{fixture.IP1: fixture.Deny}), all.live())
			}}
		}),
		contentsRow("an update adds a key that exists", func(h holder) bool { return isReadable(h) && hasManyKeys(h) }, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", justOne))
			all.put(fixture.IP2, fixture.Deny)
			return ruleChange{Config: all.config("x", oneAndTwo), Flags: []string{"-refresh=false"}, PlanRefuses: all.failures(alreadyThere)}
		}),
		contentsRow("the plan cannot look", nil, func(_ *testing.T, _ *acctest.Workspace, all holders) ruleChange {
			all.put(fixture.IP1, fixture.Deny)
			return ruleChange{Config: fixture.WithUnknownIDs(all.config("x", justOne), 1), ApplyRefuses: all.failures(alreadyThere)}
		}),
		contentsRow("the key comes just before the write", hasManyKeys, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			var once sync.Map
			w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
				for _, h := range all {
					if r.IsWrite() && strings.Contains(r.Path, h.id) {
						if _, done := once.LoadOrStore(h.id, true); !done {
							h.put(fixture.IP1, fixture.Deny)
						}
					}
				}
				return nil
			})
			return ruleChange{Config: all.config("x", justOne), ApplyRefuses: all.failures("failed"), Want: all.holding(table{fixture.IP1: fixture.Deny})}
		}),
		contentsRow("two resources declare one key", nil, func(_ *testing.T, _ *acctest.Workspace, all holders) ruleChange {
			return ruleChange{Config: all.config("x", justOne) + all.config("y", table{fixture.IP1: fixture.Deny}), PlanRefuses: all.failures("both declare"), Want: table{}}
		}),
		contentsRow("one resource owns all beside another", func(h holder) bool { return hasModes(h) && hasManyKeys(h) }, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			theirs := all.config("y", table{fixture.IP2: fixture.Allow}, fixture.OwnDeclared)
			w.ApplyOnly(theirs)
			return ruleChange{Config: all.config("x", justOne, "MANAGE = true") + theirs, PlanRefuses: all.failures("would delete the keys of another resource")}
		}),
	}
}

func contentsThatChangeHands() []ruleRow {
	replace := func(all holders) (flags []string) {
		for _, h := range all {
			flags = append(flags, "-replace="+h.instance("x"))
		}
		return flags
	}
	// neverMissing fails the test if a write finds the key one missing.
	neverMissing := func(t *testing.T, w *acctest.Workspace, all holders) {
		w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
			for _, h := range all {
				assert.True(t, !r.IsWrite() || h.live()[fixture.IP1] != "", "%s lacks the key before %s %s", h.name, r.Method, r.Path)
			}
			return nil
		})
	}
	return []ruleRow{
		contentsRow("a rename", hasManyKeys, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", oneAndTwo))
			return inTurn(
				ruleChange{Name: "alone", Config: all.config("y", oneAndTwo), PlanRefuses: all.conflicts("moved block")},
				ruleChange{Name: "with allow_overwrite", Config: all.config("y", oneAndTwo, allowOverwrite), PlanRefuses: all.conflicts("moved block")},
				ruleChange{Name: "with an unknown ID", Config: fixture.WithUnknownIDs(all.config("y", oneAndTwo), 1), PlanRefuses: []string{
					"in the dictionary", "in the ACL", "in the config store", "in the Compute ACL", "in the KV store", "in the secret store",
				}},
			)
		}),
		contentsRow("a rename with moved", nil, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", oneAndTwo))
			return ruleChange{Config: all.config("y", oneAndTwo) + strings.Join(all.each("moved {\n from = %s\n to = %s\n}\n", "x", "y"), "")}
		}),
		contentsRow("a merge", hasManyKeys, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", justOne) + all.config("y", table{fixture.IP2: fixture.Allow}))
			return ruleChange{Config: all.config("x", oneAndTwo), PlanRefuses: all.conflicts("moved block")}
		}),
		contentsRow("a second resource that the first cannot see", isReadable, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", justOne))
			return inTurn(
				ruleChange{Name: "under another alias", Config: all.config("y", justOne, otherAlias), PlanRefuses: all.failures(alreadyThere)},
				ruleChange{Name: "under -target", Config: all.config("x", justOne) + all.config("y", justOne), Flags: all.each("-target=%s", "y"), PlanRefuses: all.failures(alreadyThere)},
			)
		}),
		contentsRow("a handover has no gap", hasManyKeys, func(t *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", oneAndTwo, skipDelete))
			neverMissing(t, w, all)
			return ruleChange{Config: all.config("x", table{fixture.IP2: fixture.Allow}, skipDelete) + all.config("y", justOne, allowOverwrite, otherAlias)}
		}),
		contentsRow("-replace has no gap", nil, func(t *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", oneAndTwo))
			neverMissing(t, w, all)
			return ruleChange{Config: all.config("x", table{fixture.IP1: fixture.Deny}), Flags: replace(all), Want: all.holding(table{fixture.IP1: fixture.Deny})}
		}),
		contentsRow("-replace that creates first", nil, func(t *testing.T, w *acctest.Workspace, all holders) ruleChange {
			const createsFirst = "lifecycle { create_before_destroy = true }"
			w.ApplyOnly(all.config("x", oneAndTwo, createsFirst))
			neverMissing(t, w, all)
			return ruleChange{Config: all.config("x", table{fixture.IP1: fixture.Deny}, createsFirst, allowOverwrite), Flags: replace(all), Want: all.holding(table{fixture.IP1: fixture.Deny})}
		}),
	}
}

// importKeyOne writes the key one outside Terraform, and imports each container into the resource x of a configuration.
func importKeyOne(w *acctest.Workspace, all holders, config string) {
	all.put(fixture.IP1, fixture.Allow)
	w.Config(config)
	for _, h := range all {
		w.Must("import", h.instance("x"), h.importID(fixture.IP1))
	}
}

// keepState returns a function that brings back the present state of some of the resources named x, and forgets all others.
func keepState(t *testing.T, w *acctest.Workspace) (restore func(holders)) {
	kept := w.Read("terraform.tfstate")
	return func(some holders) {
		state := w.Parse([]byte(kept))
		var resources []any
		for _, h := range some {
			resources = append(resources, state.At("resources", h.name+"_x").Value)
		}
		state.Value.(object)["resources"] = resources
		writeState(t, w, state)
	}
}

func writeState(t *testing.T, w *acctest.Workspace, state acctest.JSON) {
	text, err := json.Marshal(state.Value)
	require.NoError(t, err)
	w.Write("terraform.tfstate", string(text))
}

func contentsOfOthers() []ruleRow {
	theirs := table{fixture.OtherWritersIP: fixture.Deny}
	return []ruleRow{
		contentsRow("an import", nil, func(t *testing.T, w *acctest.Workspace, all holders) ruleChange {
			all.put(fixture.OtherWritersIP, fixture.Deny)
			importKeyOne(w, all, all.config("x", justOne))
			restore, many := keepState(t, w), all.where(hasManyKeys)
			return inTurn(
				ruleChange{Name: "and then a removal"},
				ruleChange{Name: "by another release, whose state has the keys of others, and then a removal", Before: func() {
					restore(all.where(hasModes))
					asOtherRelease(t, w, func(attributes object) {
						delete(attributes, "manage_items")
						delete(attributes, "manage_entries")
					})
				}},
				ruleChange{Name: "an apply and then a removal", Live: many.live, Want: many.holding(theirs), Before: func() {
					restore(many)
					w.Apply(many.config("x", justOne))
					assert.Empty(t, w.Writes())
				}},
			)
		}),
		contentsRow("an import and an apply under ignore_changes", hasOneResourceForAll, func(t *testing.T, w *acctest.Workspace, all holders) ruleChange {
			all.put(fixture.OtherWritersIP, fixture.Deny)
			importKeyOne(w, all, ignoringKeys(all))
			w.Apply(ignoringKeys(all))
			restore := keepState(t, w)
			return inTurn(
				ruleChange{Name: "which then goes", Config: all.config("x", justOne)},
				ruleChange{Name: "and then a removal", Before: func() { restore(all) }, Want: all.holding(theirs)},
			)
		}),
		contentsRow("owning all under ignore_changes, then no mode, then a removal", func(h holder) bool { return hasModes(h) && hasManyKeys(h) }, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(ignoringKeys(all, "MANAGE = true"))
			all.put(fixture.OtherWritersIP, fixture.Deny)
			w.Apply(ignoringKeys(all))
			return ruleChange{Want: all.holding(theirs)}
		}),
		contentsRow("an import that matched, an apply and then a removal", hasManyKeys, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			importKeyOne(w, all, all.config("x", justOne))
			w.Apply(all.config("x", justOne))
			return ruleChange{Want: table{}}
		}),
		contentsRow("a key that another release never wrote", func(h holder) bool { return hasModes(h) && hasManyKeys(h) }, func(t *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", justOne))
			asOtherRelease(t, w, func(object) {})
			all.put(fixture.OtherWritersIP, fixture.Deny)
			w.Apply(all.config("x", table{fixture.IP1: fixture.Allow, fixture.OtherWritersIP: fixture.Allow}))
			w.Apply(all.config("x", table{fixture.IP1: fixture.Deny, fixture.OtherWritersIP: fixture.Allow}))
			return ruleChange{Want: all.holding(theirs)}
		}),
		contentsRow("a destroy of a resource that owns all", func(h holder) bool { return hasModes(h) && hasManyKeys(h) }, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", justOne, "MANAGE = true"))
			all.put(fixture.OtherWritersIP, fixture.Deny)
			w.Must("apply", "-auto-approve", "-refresh-only")
			return ruleChange{Want: all.holding(theirs)}
		}),
		contentsRow("a resource stops owning all", func(h holder) bool { return hasModes(h) && hasManyKeys(h) }, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", oneAndTwo, "MANAGE = true"))
			all.put(fixture.OtherWritersIP, fixture.Deny)
			return ruleChange{Config: all.config("x", justOne, fixture.OwnDeclared), Want: all.holding(table{fixture.IP1: fixture.Allow, fixture.OtherWritersIP: fixture.Deny})}
		}),
	}
}

func hasOneResourceForAll(h holder) bool { return !h.perKey && !h.isSnippet }

// ignoringKeys declares one key in each container, under ignore_changes.
func ignoringKeys(all holders, arguments ...string) (config string) {
	for _, h := range all {
		ignored := map[string]string{"dictionary": "items", "kv": "items", "blocks": "entry, entries", "acl": "entry, entries"}[h.name]
		config += holders{h}.config("x", justOne, append(arguments, "lifecycle { ignore_changes = ["+cmp.Or(ignored, "entries")+"] }")...)
	}
	return config
}

// asOtherRelease rewrites state as the official provider or an earlier release has it.
func asOtherRelease(t *testing.T, w *acctest.Workspace, edit func(attributes object)) {
	state := w.Parse([]byte(w.Read("terraform.tfstate")))
	for _, resource := range state.At("resources").Items() {
		for _, instance := range resource.At("instances").Items() {
			delete(instance.Value.(object), "private")
			delete(instance.At("attributes").Value.(object), "imported")
			edit(instance.At("attributes").Value.(object))
		}
	}
	writeState(t, w, state)
}

func contentsEdits() []ruleRow {
	edited := table{fixture.IP1: fixture.Deny, fixture.IP3: fixture.Allow}
	rows := []ruleRow{
		contentsRow("an edit in the default mode", nil, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", oneAndTwo))
			all.put(fixture.OtherWritersIP, fixture.Deny)
			return ruleChange{Config: all.config("x", edited), Want: all.holding(table{fixture.IP1: fixture.Deny, fixture.IP3: fixture.Allow, fixture.OtherWritersIP: fixture.Deny})}
		}),
		contentsRow("an edit of others stays", hasModes, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", justOne))
			all.put(fixture.IP1, fixture.Deny)
			w.RequireEmptyPlan()
			return ruleChange{Config: all.config("x", oneAndTwo), Want: all.holding(table{fixture.IP1: fixture.Deny, fixture.IP2: fixture.Allow})}
		}),
		contentsRow("a key that was taken over is deleted by its former resource", hasModes, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			all = all.where(hasManyKeys)
			taking := all.config("y", justOne, "allow_overwrite = true")
			w.ApplyOnly(all.config("x", justOne))
			other := w.Sibling()
			other.ApplyOnly(taking)
			w.Destroy()
			other.Apply(taking)
			return ruleChange{Live: all.live, Want: all.holding(justOne)}
		}),
		contentsRow("the last key goes", nil, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", justOne))
			return ruleChange{Config: all.config("x", table{}), Want: table{}}
		}),
		contentsRow("a key leaves after an import that matched", hasManyKeys, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			all.put(fixture.IP1, fixture.Allow)
			config := all.config("x", justOne)
			for _, h := range all {
				config += fmt.Sprintf("import {\n to = %s\n id = %q\n}\n", h.instance("x"), h.importID(fixture.IP1))
			}
			w.ApplyOnly(config)
			return ruleChange{Config: all.config("x", table{}), Want: table{}}
		}),
		contentsRow("false writes once", hasModes, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", oneAndTwo, "MANAGE = false"))
			return ruleChange{Config: all.config("x", edited, "MANAGE = false")}
		}),
		contentsRow("a write that Fastly drops", isReadable, func(t *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", table{fixture.IP2: fixture.Allow}))
			w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
				return map[bool]*emulator.Fault{true: {Body: `{"status": "ok"}`}}[r.IsWrite()]
			})
			return ruleChange{Config: all.config("x", oneAndTwo), ApplyRefuses: all.failures("when it is read back"), Then: func() {
				w.Emulator().Inject(nil)
				w.Apply(all.config("x", oneAndTwo))
				assert.Equal(t, all.holding(oneAndTwo), all.live())
			}}
		}),
		contentsRow("an edit in doubt is undone by the old configuration", nil, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.Provider("max_retries = 0")
			w.ApplyOnly(all.config("x", justOne))
			var written sync.Map
			w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
				for _, h := range all {
					if _, isDown := written.Load(h.id); strings.Contains(r.Path, h.id) && (isDown || r.IsWrite()) {
						written.Store(h.id, true)
						return &emulator.Fault{Status: http.StatusServiceUnavailable, AfterEffect: true}
					}
				}
				return nil
			})
			w.ApplyFails(all.config("x", edited), "503")
			w.Emulator().Inject(nil)
			return ruleChange{Config: all.config("x", justOne), Want: all.holding(justOne)}
		}),
	}
	for name, edit := range map[string]func(object){
		"an earlier release": func(object) {},
		"official 9.8": func(attributes object) {
			delete(attributes, "items")
			delete(attributes, "entries")
			delete(attributes, "entry")
		},
	} {
		rows = append(rows, contentsRow("state from "+name, hasModes, func(t *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", oneAndTwo))
			asOtherRelease(t, w, edit)
			stale := table{fixture.IP1: fixture.Deny, fixture.IP2: fixture.Allow}
			assert.Equal(t, len(all), strings.Count(w.Run("plan", "-json").Output, `"summary":"This apply writes nothing`))
			assert.Contains(t, w.Apply(all.config("x", stale)).Text(), "differ in 1 key")
			require.Equal(t, all.holding(oneAndTwo), all.live())
			many := all.where(hasManyKeys)
			want := all.holding(table{fixture.IP1: fixture.Allow, fixture.IP3: fixture.Deny})
			return ruleChange{Config: all.where(func(h holder) bool { return h.isSnippet }).config("x", stale) + many.config("x", table{fixture.IP1: fixture.Deny, fixture.IP3: fixture.Deny}), Want: want}
		}))
	}
	return rows
}
