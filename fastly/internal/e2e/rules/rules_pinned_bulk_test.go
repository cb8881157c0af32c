//go:build !race

package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// pinnedSample is one object, and the service that holds it.
type pinnedSample struct {
	kind    *catalog.Kind
	object  catalog.Object
	service site.Remote
}

func (s pinnedSample) typeName() string {
	return "fastly_service_" + strings.Replace(s.kind.Name, catalog.VCL, "custom_vcl", 1)
}

type pinnedSamples []pinnedSample

// everyPinnedType returns an object for each pinned type, of which none refers to another. Their services are made outside Terraform.
func everyPinnedType(w *acctest.Workspace) (all pinnedSamples) {
	w.Emulator()
	w.Alias()
	delivery, compute := site.MadeInTheUI(w, "www", "vcl"), site.MadeInTheUI(w, "app", "wasm")
	w.Do("POST", delivery.Path("1")+"/backend", "name", acctest.SampleName(catalog.Backend, 1), "address", "o.example.net", "shield", "amsterdam-nl")
	w.Do("PUT", delivery.Path("1")+"/activate")
	w.Do("PUT", "/enabled-products/v1/image_optimizer/services/"+delivery.ID)
	w.Do("PUT", delivery.Path("1")+"/clone")
	w.Do("PUT", compute.Path("1")+"/clone")
	blocks, computeBlocks := acctest.Samples(catalog.Delivery, acctest.Omitted), site.NewSamples(w, catalog.Compute).Blocks(acctest.Omitted)
	blocks[catalog.Settings][0]["default_ttl"] = catalog.Value{Number: 7}
	blocks[catalog.ImageOptimizer][0]["webp"] = catalog.Value{Bool: true}
	for _, kind := range catalog.For(catalog.AnyType) {
		switch {
		case kind.Versionless || kind.Shape == catalog.Ordered || kind.Name == catalog.HTTP3:
		case kind.Only == catalog.Compute:
			all = append(all, pinnedSample{kind, computeBlocks.One(kind.Name), compute})
		default:
			all = append(all, pinnedSample{kind, blocks.One(kind.Name), delivery})
		}
	}
	return all
}

func (all pinnedSamples) only(keep func(*catalog.Kind) bool) pinnedSamples {
	return slices.DeleteFunc(slices.Clone(all), func(s pinnedSample) bool { return !keep(s.kind) })
}

func (all pinnedSamples) named() pinnedSamples { return all.only((*catalog.Kind).HasNames) }

// removable leaves out what Fastly cannot delete.
func (all pinnedSamples) removable() pinnedSamples {
	return all.only(func(kind *catalog.Kind) bool { return !kind.IsSingleBlock() })
}

func (all pinnedSamples) with(field string, value func(pinnedSample) catalog.Value) (changed pinnedSamples) {
	for _, s := range all {
		s.object = s.object.With(field, value(s))
		changed = append(changed, s)
	}
	return changed
}

func (all pinnedSamples) renamed() pinnedSamples {
	return all.with("name", func(s pinnedSample) catalog.Value { return catalog.Value{Text: "x" + s.object.Name()} })
}

// config declares each object in version 2 under a label. The arguments that are named in unknown are not known until apply.
func (all pinnedSamples) config(label, more string, unknown ...string) (config string) {
	if unknown != nil {
		config = fmt.Sprintf("resource \"terraform_data\" %q { input = 0 }\n", label)
	}
	for _, s := range all {
		lines := strings.Split(fmt.Sprintf("service_id = %q\nversion = 2\n%s%s", s.service.ID, acctest.Arguments(s.kind.Fields, s.object), more), "\n")
		for i, line := range lines {
			if name, value, _ := strings.Cut(line, " = "); slices.Contains(unknown, name) {
				lines[i] = fmt.Sprintf("%s = [%s][terraform_data.%s.output]", name, value, label)
			}
		}
		config += fmt.Sprintf("resource %q %q {\n%s\n}\n", s.typeName(), label, strings.Join(lines, "\n"))
	}
	return config
}

func (all pinnedSamples) each(format func(pinnedSample) string) (texts []string) {
	for _, s := range all {
		texts = append(texts, format(s))
	}
	return texts
}

// addresses has the address of each resource under a label, after a prefix such as "-target=".
func (all pinnedSamples) addresses(prefix, label string) []string {
	return all.each(func(s pinnedSample) string { return prefix + s.typeName() + "." + label })
}

// phrases puts the label of each object in a format.
func (all pinnedSamples) phrases(format string) []string {
	return all.each(func(s pinnedSample) string { return fmt.Sprintf(format, s.kind.Label(s.object)) })
}

// live has all that version 2 holds of each kind, with its IDs.
func (all pinnedSamples) live() table {
	held := table{}
	for _, s := range all {
		reply := s.service.Get(s.service.Path("2") + "/" + s.kind.Path)
		if held[s.kind.Name] = fmt.Sprint(reply.Value); s.kind.HasNames() {
			held[s.kind.Name] = fmt.Sprint(reply.Each()) // A list comes in any order.
		}
	}
	return held
}

// names has the names that version 2 holds of each kind.
func (all pinnedSamples) names() table {
	held := table{}
	for _, s := range all.named() {
		held[s.kind.Name] = fmt.Sprint(s.service.Get(s.service.Path("2") + "/" + s.kind.Path).Each("name"))
	}
	return held
}

// filledPinnedContainers applies a dictionary, an ACL and a dynamic snippet, and fills them outside Terraform.
func filledPinnedContainers(w *acctest.Workspace) pinnedSamples {
	full := everyPinnedType(w).only(func(kind *catalog.Kind) bool { return kind.Fields.Get("force_destroy") != nil })
	w.ApplyOnly(full.config("old", ""))
	in := "/service/" + full[0].service.ID
	w.Do("POST", in+"/dictionary/"+w.State("fastly_service_dictionary.old").Text("dictionary_id")+"/item", "item_key", "key", "item_value", "value")
	w.Do("POST", in+"/acl/"+w.State("fastly_service_acl.old").Text("acl_id")+"/entry", "ip", "192.0.2.1")
	w.Do("PUT", in+"/snippet/"+w.State("fastly_service_dynamicsnippet.old").Text("snippet_id"), "content", "# from another tool")
	return full
}

// pinnedRow is a story that starts with an object of every type that it keeps, under the label "old".
func pinnedRow(name string, keep func(*catalog.Kind) bool, change func(*testing.T, *acctest.Workspace, pinnedSamples) ruleChange) ruleRow {
	return ruleRow{"pinned " + name, func(t *testing.T, w *acctest.Workspace) ruleChange {
		all := everyPinnedType(w).only(keep)
		w.ApplyOnly(all.config("old", ""))
		w.Emulator().ResetRequests()
		c := change(t, w, all)
		if c.Live == nil {
			c.Live = all.live
		}
		return c
	}}
}

func everyKind(*catalog.Kind) bool { return true }

func kindNamed(name string) func(*catalog.Kind) bool {
	return func(kind *catalog.Kind) bool { return kind.Name == name }
}

// canBeRenamed leaves out a link, which Fastly also knows by its store.
func canBeRenamed(kind *catalog.Kind) bool {
	return kind.HasNames() && kind.Name != catalog.ResourceLink
}

const (
	pinnedTaken     = "already has %s, and this resource does not manage it"
	pinnedHandover  = "%s: one resource gives up"
	pinnedOverwrite = "allow_overwrite = true\n"
)

func init() {
	addRows(createTakesNothing, pinnedRow("objects exist", everyKind, func(t *testing.T, w *acctest.Workspace, all pinnedSamples) ruleChange {
		others := all.only(canBeRenamed).renamed()
		// A gzip rule is made again, which is the only way to be sure that it has the lists that Fastly fills in.
		handed := all.only(func(kind *catalog.Kind) bool { return kind.Name != "gzip" })
		return inTurn(
			ruleChange{Name: "move to another alias", Config: all.config("new", "provider = fastly.other"), Flags: []string{"-refresh=false"},
				PlanRefuses: append(all.phrases(pinnedTaken), "moved block", "import it", "allow_overwrite = true")},
			ruleChange{Name: "second resource under -target", Config: all.config("old", "") + all.config("new", ""), Flags: all.addresses("-target=", "new"),
				PlanRefuses: all.phrases(pinnedTaken)},
			ruleChange{Name: "second resource with allow_overwrite", Config: all.config("old", "") + all.config("new", pinnedOverwrite, "version"),
				PlanRefuses: all.phrases("%s: another resource declares the same")},
			ruleChange{Name: "new address with allow_overwrite", Config: all.config("new", pinnedOverwrite), PlanRefuses: all.removable().phrases(pinnedHandover)},
			ruleChange{Name: "new address with an unknown service and version", Config: all.config("new", "", "service_id", "version"), Flags: []string{"-parallelism=1"},
				PlanRefuses: all.removable().phrases(pinnedHandover)},
			ruleChange{Name: "create that the plan cannot check", Config: all.config("old", "") + all.config("new", "", "service_id"), ApplyRefuses: all.phrases(pinnedTaken)},
			ruleChange{Name: "replacement", Before: w.Emulator().ResetRequests, Config: all.config("old", ""), Flags: all.addresses("-replace=", "old"), Live: all.names,
				Then: func() {
					assert.Greater(t, len(w.Writes()), len(all))
					w.RequireEmptyPlan()
				}},
			ruleChange{Name: "rename to a name that exists", Before: func() { w.Sibling().ApplyOnly(others.config("theirs", "")) },
				Config: others.config("old", ""), PlanRefuses: others.phrases(pinnedTaken)},
			ruleChange{Name: "handover with no gap",
				Before: func() {
					w.Must(append([]string{"state", "rm"}, all.addresses("", "old")...)...)
					w.Emulator().ResetRequests()
				},
				Config: handed.config("new", pinnedOverwrite+"provider = fastly.other"), Live: handed.live, Then: func() { assert.Empty(t, w.Writes()) }},
		)
	}))

	addRows(deleteRemovesOnlyDeclared, ruleRow{"pinned containers have contents", func(t *testing.T, w *acctest.Workspace) ruleChange {
		full := filledPinnedContainers(w)
		phrases := append(full.phrases("%s: it would be removed"), "force_destroy = true")
		return inTurn(
			ruleChange{Name: "rename", Config: full.renamed().config("old", ""), PlanRefuses: phrases, Live: full.live},
			ruleChange{Name: "replacement", Config: full.config("old", ""), Flags: full.addresses("-replace=", "old"), PlanRefuses: phrases, Live: full.live},
			ruleChange{Name: "removal", ApplyRefuses: phrases, Live: full.live, Then: func() {
				w.ApplyOnly(full.config("old", "force_destroy = true"))
				w.ApplyOnly("")
				assert.Equal(t, table{"acl": "[]", "dictionary": "[]", "dynamicsnippet": "[]"}, full.names())
			}},
		)
	}})
	addRows(deleteRemovesOnlyDeclared, ruleRow{"pinned removal of a snippet that is live", func(_ *testing.T, w *acctest.Workspace) ruleChange {
		full := filledPinnedContainers(w)
		r := full[0].service
		w.Do("PUT", r.Path("2")+"/clone")
		w.Do("PUT", r.Path("3")+"/activate")
		return ruleChange{Live: full.live, PlanRefuses: []string{"the active version uses it, and it has content"}}
	}})

	for name, content := range map[string]string{"pinned snippet that is emptied": "# first", "pinned snippet that is taken over and emptied": ""} {
		addRows(successMeansLive, ruleRow{name, func(_ *testing.T, w *acctest.Workspace) ruleChange {
			config := func(content string) string {
				return site.Bare + site.Pinned("dynamicsnippet", "s", 1, fmt.Sprintf(`name = "s"; type = "recv"; content = %q; `, content)+pinnedOverwrite)
			}
			w.ApplyOnly(strings.Replace(config("# first"), pinnedOverwrite, "", 1))
			r, id := site.At(w, site.WWW), w.State("fastly_service_dynamicsnippet.s").Text("snippet_id")
			if content == "" {
				w.Must("state", "rm", "fastly_service_dynamicsnippet.s")
			}
			return ruleChange{Config: config(""), Want: table{"content": ""}, Live: func() table {
				return table{"content": w.Get("/service/" + r.ID + "/snippet/" + id).Text("content")}
			}}
		}})
	}
	addRows(successMeansLive, ruleRow{"pinned package that changes after the plan", func(t *testing.T, w *acctest.Workspace) ruleChange {
		code := everyPinnedType(w).only(kindNamed(catalog.Package))
		w.ApplyOnly(code.config("old", ""))
		return ruleChange{Config: code.config("old", ""), Live: code.live, Then: func() {
			before := code.live()
			w.Package("app.tar.gz", "reviewed")
			w.Must("plan", "-out=saved")
			w.Package("app.tar.gz", "not reviewed")
			assert.NotZero(t, w.Run("apply", "saved").Status)
			assert.Equal(t, before, code.live())
		}}
	}})

	addRows(orderIsRefused, ruleRow{"pinned dictionary in use that goes with its items", func(_ *testing.T, w *acctest.Workspace) ruleChange {
		w.ApplyOnly(site.Bare + site.Pinned("dictionary", "d", 1, `name = "d"; force_destroy = true`) + `
resource "fastly_service_dictionary_items" "d" {
  service_id    = fastly_service.www.id
  dictionary_id = fastly_service_dictionary.d.dictionary_id
  items         = { key = "value" }
}`)
		r := site.At(w, site.WWW)
		w.Do("PUT", r.Path("1")+"/clone")
		w.Do("POST", r.Path("2")+"/domain", "name", "www."+w.Domain)
		w.Do("POST", r.Path("2")+"/condition", "name", "c", "type", "REQUEST", "statement", `table.contains(d, "key")`)
		w.Do("PUT", r.Path("2")+"/activate")
		return ruleChange{Config: site.Bare, Live: r.PinnedDictionaries, PlanRefuses: []string{"active version", "uses it"}}
	}})

	addRows(unknownIsNoChange, pinnedRow("service_id, version and name", everyKind, func(t *testing.T, w *acctest.Workspace, all pinnedSamples) ruleChange {
		return ruleChange{Config: all.config("old", "", "service_id", "version", "name"), Then: func() { assert.Empty(t, w.Writes()) }}
	}))

	addRows(successMeansLive,
		pinnedRow("objects are removed", everyKind, func(_ *testing.T, w *acctest.Workspace, all pinnedSamples) ruleChange {
			w.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
				if r.Method != "DELETE" {
					return nil
				}
				return &emulator.Fault{Status: 200, Body: `{"status":"ok"}`}
			})
			lockAndClone := func() {
				w.Emulator().Inject(nil)
				for _, r := range []site.Remote{all[0].service, all.only(kindNamed(catalog.Package))[0].service} {
					w.Do("PUT", r.Path("2")+"/lock")
					w.Do("PUT", r.Path("2")+"/clone")
				}
			}
			return inTurn(
				ruleChange{Name: "with a delete that Fastly drops", Config: all.only(func(kind *catalog.Kind) bool { return !kind.HasNames() }).config("old", ""),
					ApplyRefuses: all.named().phrases("%s is still there")},
				ruleChange{Name: "from a locked version with a later draft", Before: lockAndClone, PlanRefuses: all.removable().phrases("the draft 3 still has %s")},
			)
		}),
		pinnedRow("update that Fastly drops", kindNamed(catalog.Backend), func(_ *testing.T, w *acctest.Workspace, all pinnedSamples) ruleChange {
			acctest.FaultOn(w, "PUT /backend/backend_0", acctest.Always(emulator.Fault{Status: 200, Body: `{"name":"backend_0","port":8080}`}))
			config := strings.Replace(all.config("old", ""), `name = "backend_0"`, "name = \"backend_0\"\nport = 8080", 1)
			return ruleChange{Config: config, ApplyRefuses: []string{`backend "backend_0" has another port`}}
		}),
		ruleRow{"pinned removal from the active version", func(_ *testing.T, w *acctest.Workspace) ruleChange {
			kept := site.Bare + site.Pinned("domain", "www", 1, `name = "www.${local.domain}"`)
			w.ApplyOnly(kept + site.Pinned("dictionary", "d", 1, `name = "d"`))
			r := site.At(w, site.WWW)
			w.Do("PUT", r.Path("1")+"/activate")
			return ruleChange{Config: kept, Live: r.PinnedDictionaries, PlanRefuses: []string{"its object would stay: clone the version"}, Then: func() {
				w.Config(kept + site.Pinned("dictionary", "d", 1, `name = "d"`))
				w.Destroy()
			}}
		}},
		pinnedRow("replacement in a locked version", kindNamed(catalog.Backend), func(_ *testing.T, w *acctest.Workspace, all pinnedSamples) ruleChange {
			w.Do("PUT", all[0].service.Path("2")+"/lock")
			return ruleChange{Config: all.config("old", ""), Flags: []string{"-replace=fastly_service_backend.old"}, PlanRefuses: []string{"is active or locked"}}
		}),
	)

	addRows(orderIsRefused,
		pinnedRow("name that a rename gives up", canBeRenamed, func(_ *testing.T, _ *acctest.Workspace, named pinnedSamples) ruleChange {
			return ruleChange{Config: named.renamed().config("old", "") + named.config("new", pinnedOverwrite),
				PlanRefuses: named.each(func(s pinnedSample) string { return s.object.Name() + `": one resource gives up` })}
		}),
		pinnedRow("store that passes to another link", kindNamed(catalog.ResourceLink), func(_ *testing.T, _ *acctest.Workspace, links pinnedSamples) ruleChange {
			return ruleChange{Config: links.renamed().config("new", ""), PlanRefuses: []string{"one resource gives up a name or a link"}}
		}),
	)
}
