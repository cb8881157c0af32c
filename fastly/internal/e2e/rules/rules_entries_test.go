package rules

import (
	"cmp"
	"encoding/json"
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

func contentsThatChangeHands() (rows []ruleRow) {
	for name, arguments := range map[string]string{"a rename": "", "a rename with allow_overwrite": allowOverwrite} {
		rows = append(rows, contentsRow(name, hasManyKeys, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", oneAndTwo))
			return ruleChange{Config: all.config("y", oneAndTwo, arguments), PlanRefuses: all.conflicts("moved block")}
		}))
	}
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
	return append(rows,
		contentsRow("a rename with an unknown ID", hasManyKeys, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", justOne))
			return ruleChange{Config: fixture.WithUnknownIDs(all.config("y", justOne), 1), PlanRefuses: []string{
				"in the dictionary", "in the ACL", "in the config store", "in the Compute ACL", "in the KV store", "in the secret store",
			}}
		}),
		contentsRow("a rename with moved", nil, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", oneAndTwo))
			return ruleChange{Config: all.config("y", oneAndTwo) + strings.Join(all.each("moved {\n from = %s\n to = %s\n}\n", "x", "y"), "")}
		}),
		contentsRow("a merge", hasManyKeys, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", justOne) + all.config("y", table{fixture.IP2: fixture.Allow}))
			return ruleChange{Config: all.config("x", oneAndTwo), PlanRefuses: all.conflicts("moved block")}
		}),
		contentsRow("a move to another alias", isReadable, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", justOne))
			return ruleChange{Config: all.config("y", justOne, otherAlias), PlanRefuses: all.failures(alreadyThere)}
		}),
		contentsRow("a second resource under -target", isReadable, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(all.config("x", justOne))
			return ruleChange{Config: all.config("x", justOne) + all.config("y", justOne), Flags: all.each("-target=%s", "y"), PlanRefuses: all.failures(alreadyThere)}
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
	)
}

func contentsOfOthers() []ruleRow {
	theirs := table{fixture.OtherWritersIP: fixture.Deny}
	importAll := func(w *acctest.Workspace, all holders, config string) {
		all.put(fixture.IP1, fixture.Allow)
		all.put(fixture.OtherWritersIP, fixture.Deny)
		w.Config(config)
		for _, h := range all {
			w.Must("import", h.instance("x"), h.importID(fixture.IP1))
		}
	}
	return []ruleRow{
		contentsRow("an import and then a removal", nil, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			importAll(w, all, all.config("x", justOne))
			return ruleChange{}
		}),
		contentsRow("an import, an apply and then a removal", hasManyKeys, func(t *testing.T, w *acctest.Workspace, all holders) ruleChange {
			importAll(w, all, all.config("x", justOne))
			w.Apply(all.config("x", justOne))
			assert.Empty(t, w.Writes())
			return ruleChange{Want: all.holding(theirs)}
		}),
		contentsRow("an import under ignore_changes, an apply and then a removal", hasOneResourceForAll, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			importAll(w, all, ignoringKeys(all))
			w.Apply(ignoringKeys(all))
			return ruleChange{Want: all.holding(theirs)}
		}),
		contentsRow("an import under ignore_changes, which then goes", hasOneResourceForAll, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			importAll(w, all, ignoringKeys(all))
			w.Apply(ignoringKeys(all))
			return ruleChange{Config: all.config("x", justOne)}
		}),
		contentsRow("owning all under ignore_changes, then no mode, then a removal", func(h holder) bool { return hasModes(h) && hasManyKeys(h) }, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			w.ApplyOnly(ignoringKeys(all, "MANAGE = true"))
			all.put(fixture.OtherWritersIP, fixture.Deny)
			w.Apply(ignoringKeys(all))
			return ruleChange{Want: all.holding(theirs)}
		}),
		contentsRow("an import that matched, an apply and then a removal", hasManyKeys, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			all.put(fixture.IP1, fixture.Allow)
			w.Config(all.config("x", justOne))
			for _, h := range all {
				w.Must("import", h.instance("x"), h.importID(fixture.IP1))
			}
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
		contentsRow("a removal with state from another release, which has the keys of others", hasModes, func(t *testing.T, w *acctest.Workspace, all holders) ruleChange {
			importAll(w, all, all.config("x", justOne))
			asOtherRelease(t, w, func(attributes object) {
				delete(attributes, "manage_items")
				delete(attributes, "manage_entries")
			})
			return ruleChange{}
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
	text, err := json.Marshal(state.Value)
	require.NoError(t, err)
	w.Write("terraform.tfstate", string(text))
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
			w.Config(all.config("x", justOne))
			for _, h := range all {
				w.Must("import", h.instance("x"), h.importID(fixture.IP1))
			}
			w.Apply(all.config("x", justOne))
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
