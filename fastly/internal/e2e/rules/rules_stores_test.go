package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

// storeOf has the resource type of the store that each holder is, if it is one.
var storeOf = map[string]string{"config": "fastly_configstore", "kv": "fastly_kvstore", "secret": "fastly_secretstore", "compute": "fastly_compute_acl"}

func everyStore(name, arguments string) (config string) {
	for _, store := range storeOf {
		config += fmt.Sprintf("resource %q \"x\" {\n name = %s\n%s\n}\n", store, name, arguments)
	}
	return config
}

// storesRow starts a story with a store of each type in state, and gives it the holders, whose resources refer to those stores.
func storesRow(name, arguments string, arrange func(t *testing.T, w *acctest.Workspace, all holders) ruleChange) ruleRow {
	return ruleRow{"stores/" + name, func(t *testing.T, w *acctest.Workspace) ruleChange {
		w.NeedsTerraform("1.11.0")
		w.ApplyOnly(everyStore(`"data"`, arguments))
		all := holdersOf(w, holderIDs{
			config: w.IDOf("fastly_configstore.x"), kv: w.IDOf("fastly_kvstore.x"), secret: w.IDOf("fastly_secretstore.x"), computeACL: w.IDOf("fastly_compute_acl.x"),
		}).where(func(h holder) bool { return storeOf[h.name] != "" })
		for i, h := range all {
			all[i].container = strings.Replace(h.container, `"`+h.id+`"`, storeOf[h.name]+".x.id", 1)
		}
		change := arrange(t, w, all)
		if change.Live == nil {
			change.Live = all.live
		}
		return change
	}}
}

func init() {
	eachStore := func(phrase string) []string {
		return []string{phrase, "with fastly_configstore.x", "with fastly_kvstore.x", "with fastly_secretstore.x", "with fastly_compute_acl.x"}
	}
	storesLeft := func(w *acctest.Workspace) func() table {
		return func() table {
			left := table{}
			for address, path := range fixture.StorePaths {
				if listed := w.Get(path); len(listed.Items())+len(listed.At("data").Items()) > 0 {
					left[address] = "there"
				}
			}
			return left
		}
	}
	const forced = "force_destroy = true"
	addRows(createTakesNothing, storesRow("a resource is renamed", forced, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
		w.Alias()
		all.put(fixture.OtherWritersIP, fixture.Deny)
		renamed := func(arguments string) string {
			return strings.ReplaceAll(everyStore(`"data"`, arguments), `"x"`, `"y"`)
		}
		return inTurn(
			ruleChange{Name: "under one alias", Config: renamed(forced), PlanRefuses: []string{"moved block"}},
			ruleChange{Name: "under another alias", Config: renamed(forced + "\n" + otherAlias), PlanRefuses: []string{"moved block"}},
		)
	}))
	addRows(deleteRemovesOnlyDeclared,
		storesRow("they have the keys of others", "", func(t *testing.T, w *acctest.Workspace, all holders) ruleChange {
			all.put(fixture.OtherWritersIP, fixture.Deny)
			var replace []string
			for address := range fixture.StorePaths {
				replace = append(replace, "-replace="+address)
			}
			return inTurn(
				ruleChange{Name: "-replace", Config: everyStore(`"data"`, ""), Flags: replace, PlanRefuses: eachStore("force_destroy")},
				// The plan refuses a KV store, which would keep the apply from reaching the others.
				ruleChange{Name: "a removal", Config: `resource "fastly_kvstore" "x" { name = "data" }`, ApplyRefuses: []string{
					"the config store still has contents", "the secret store still has contents", "the Compute ACL still has contents",
				}},
				ruleChange{Name: "a rename", Config: everyStore(`"renamed"`, ""), PlanRefuses: eachStore("force_destroy"), Then: func() {
					w.ApplyOnly(everyStore(`"data"`, forced))
					assert.Contains(t, w.Apply(everyStore(`"renamed"`, forced)).Text(), "deleted with it")
					fixture.RequireStoresNamed(t, w, "renamed")
				}},
			)
		}),
		storesRow("a destroy of everything", "", func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
			var links string
			for name, store := range storeOf {
				links += site.Block("resource_link", name, "resource_id = "+store+".x.id")
			}
			config := everyStore(`"data"`, "") + all.config("x", oneAndTwo) +
				site.ConfigOf("fastly_service_compute", fmt.Sprintf("package { filename = %q }\n", w.Package("code.tar.gz", "code"))+links)
			w.ApplyOnly(config)
			return ruleChange{Config: config, Flags: []string{"-destroy"}, Live: storesLeft(w), Want: table{}}
		}),
	)
	addRows(unknownIsNoChange, storesRow("an unknown name", forced, func(_ *testing.T, _ *acctest.Workspace, all holders) ruleChange {
		all.put(fixture.OtherWritersIP, fixture.Deny)
		return ruleChange{Config: everyStore("terraform_data.late.output", forced) + `resource "terraform_data" "late" { input = "data" }`}
	}))
	addRows(successMeansLive, storesRow("a new location", "", func(_ *testing.T, _ *acctest.Workspace, all holders) ruleChange {
		all.put(fixture.IP1, fixture.Allow)
		return ruleChange{
			Config:      strings.Replace(everyStore(`"data"`, ""), `"fastly_kvstore" "x" {`, `"fastly_kvstore" "x" {`+"\n"+`location = "EU"`, 1),
			PlanRefuses: []string{"A KV store cannot move"},
		}
	}))
	addRows(orderIsRefused, storesRow("a linked store", forced, func(_ *testing.T, w *acctest.Workspace, all holders) ruleChange {
		w.ApplyOnly(everyStore(`"data"`, forced) + all.config("x", oneAndTwo))
		fixture.LinkStoresOutside(w, "fastly_configstore.x", "fastly_kvstore.x", "fastly_secretstore.x", "fastly_compute_acl.x")
		links := []string{"links to the config store", "links to the KV store", "links to the secret store", "links to the Compute ACL"}
		return inTurn(ruleChange{Name: "is removed", PlanRefuses: links}, ruleChange{Name: "is destroyed", Flags: []string{"-destroy"}, PlanRefuses: links})
	}))
}
