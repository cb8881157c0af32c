package review

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/report"
)

// BenchmarkSummaryOfLargePlans reports the time as a multiple of one pass of encoding/json, and the peak memory as a multiple of the plan's size.
func BenchmarkSummaryOfLargePlans(b *testing.B) {
	schemas, err := fastly.ResourceSchemas()
	require.NoError(b, err)
	formats := map[string]func(report.Report){
		"text":     func(r report.Report) { r.Text(false) },
		"markdown": func(r report.Report) { r.Markdown() },
		"json":     func(r report.Report) { require.NoError(b, r.WriteJSON(io.Discard)) },
	}
	for _, shape := range slices.Sorted(maps.Keys(shapes)) {
		for _, scale := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/x%d", shape, scale), func(b *testing.B) {
				content := generatePlan(b, schemas, shape, scale)
				start := time.Now()
				require.NoError(b, json.Unmarshal(content, new(any)))
				decoding := time.Since(start)
				for _, format := range slices.Sorted(maps.Keys(formats)) {
					b.Run(format, func(b *testing.B) {
						growth := watchMemory()
						for b.Loop() {
							plan, err := planjson.Decode("plan", content)
							require.NoError(b, err)
							result := Plan(plan, schemas, false)
							require.NotEmpty(b, result.Resources)
							formats[format](result)
						}
						b.ReportMetric(float64(len(content))/1e6, "plan-MB")
						b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/decoding.Seconds(), "x-decoding")
						b.ReportMetric(1+float64(growth())/float64(len(content)), "x-size")
					})
				}
			})
		}
	}
}

// watchMemory returns a function that gives the most by which the heap has grown since.
func watchMemory() (growth func() uint64) {
	debug.FreeOSMemory()
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	read := func() uint64 { metrics.Read(sample); return sample[0].Value.Uint64() }
	base, result := read(), make(chan uint64)
	go func() {
		for peak := base; ; {
			peak = max(peak, read())
			select {
			case result <- peak - base:
				return
			case <-time.After(time.Millisecond):
			}
		}
	}()
	return func() uint64 { return <-result }
}

type object = map[string]any

// shapes each give a plan of some tens of megabytes at most, at a scale of 10.
var shapes = map[string]func(g *generator, scale int){
	"items beside a sensitive map": func(g *generator, scale int) {
		old, next, secrets := object{}, object{}, object{}
		for range 2500 * scale {
			key := g.word()
			old[key], next[key], secrets[g.word()] = "/old/"+g.word(), "/new/"+g.word(), g.word()
		}
		items := func(id string, all object) object {
			return object{"id": id, "dictionary_id": id, "imported": false, "items": all}
		}
		g.add("", itemsType, items("a", old), items("a", next), nil)
		g.add("", itemsType, items("b", secrets), nil, object{"items": true})
		for range 10 * scale {
			g.addService("", true, 5)
		}
	},
	"new items beside a sensitive map": func(g *generator, scale int) {
		items, secrets := object{}, object{}
		for range 2500 * scale {
			items[g.word()] = "/new/" + g.word()
		}
		for range 500 {
			secrets[g.word()] = g.word()
		}
		g.add("", itemsType, nil, object{"id": unknownValue, "dictionary_id": unknownValue, "items": items}, nil)
		g.add("", "fastly_configstore_entries", nil, object{"id": unknownValue, "store_id": unknownValue, "entries": secrets}, object{"entries": true})
	},
	"new ACL entries": func(g *generator, scale int) {
		entries := object{}
		for i := range 2500 * scale {
			entries[fmt.Sprintf("10.%d.%d.0/24", i/256, i%256)] = g.word()
		}
		g.add("", "fastly_service_acl_entries", nil, object{"id": unknownValue, "acl_id": unknownValue, "entries": entries}, nil)
	},
	"pinned backends": func(g *generator, scale int) {
		service := g.word()
		for range 400 * scale {
			old := object{"id": g.word(), "service_id": service, "version": 2, "name": g.word(), "address": g.word() + ".example.net", "port": 443}
			g.add("", "fastly_service_backend", old, with(old, "port", 8443), nil)
		}
	},
	"few services change": func(g *generator, scale int) {
		for i := range 100 * scale {
			g.addService("", i%100 == 0, 5)
		}
	},
	"all services change": func(g *generator, scale int) {
		for range 100 * scale {
			g.addService("", true, 5)
		}
	},
	"ordinary resources": func(g *generator, scale int) {
		for range 1000 * scale {
			old := object{"id": g.word(), "fqdn": g.word() + ".example.com", "service_id": g.word(), "description": g.word()}
			g.add("", "fastly_domain", old, with(old, "description", g.word()), nil)
		}
	},
	"large VCL": func(g *generator, scale int) {
		for range scale {
			g.addService("", true, 5000)
		}
	},
	"many modules": func(g *generator, scale int) {
		for i := range 100 * scale {
			module, store := g.word(), object{"id": g.word(), "name": g.word()}
			g.addService(module, i%4 == 0, 5)
			g.add(module, "fastly_kvstore", store, nil, nil)
		}
	},
}

// generator writes a plan in the form of terraform show -json.
type generator struct {
	random  *rand.Rand
	schemas Schemas
	changes []any
	// These have the resources by the name of their module.
	prior, planned, configured map[string][]any
}

func generatePlan(tb testing.TB, schemas Schemas, shape string, scale int) []byte {
	g := &generator{random: rand.New(rand.NewPCG(1, 2)), schemas: schemas, prior: map[string][]any{}, planned: map[string][]any{}, configured: map[string][]any{}}
	shapes[shape](g, scale)
	calls := object{}
	var priorModules, plannedModules []any
	for _, name := range slices.Sorted(maps.Keys(g.configured)) {
		if name != "" {
			calls[name] = object{"source": "./site", "module": object{"resources": g.configured[name]}}
			priorModules = append(priorModules, object{"address": "module." + name, "resources": g.prior[name]})
			plannedModules = append(plannedModules, object{"address": "module." + name, "resources": g.planned[name]})
		}
	}
	content, err := json.Marshal(object{
		"format_version": "1.2", "resource_changes": g.changes,
		"planned_values": object{"root_module": object{"resources": g.planned[""], "child_modules": plannedModules}},
		"prior_state":    object{"format_version": "1.0", "values": object{"root_module": object{"resources": g.prior[""], "child_modules": priorModules}}},
		"configuration":  object{"root_module": object{"resources": g.configured[""], "module_calls": calls}},
	})
	require.NoError(tb, err)
	return content
}

func (g *generator) word() string { return fmt.Sprintf("w%012x", g.random.Uint64()>>16) }

func with(old object, name string, value any) object {
	next := maps.Clone(old)
	next[name] = value
	return next
}

func (g *generator) addService(module string, changes bool, rules int) {
	var backends []object
	for range 4 {
		backends = append(backends, object{"name": g.word(), "address": g.word() + ".example.net", "port": 443})
	}
	var vcl strings.Builder
	for range rules {
		fmt.Fprintf(&vcl, "if (req.url.path == \"/%s\") {\n  set req.http.X-Route = \"%s\";\n}\n", g.word(), g.word())
	}
	snippet := object{"name": "routes", "type": "recv", "content": vcl.String()}
	old := object{
		"id": g.word(), "name": g.word(), "activate": true, "active_version": 1, "cloned_version": 1,
		"domain": []object{{"name": g.word() + ".example.com"}}, "backend": backends, "snippet": []object{snippet},
		"logging_datadog": []object{{"name": "logs", "token": g.word(), "format": `{"host":"%h","url":"%U","status":%>s,"site":"` + g.word() + `"}`}},
	}
	var next object
	if changes {
		next = with(old, "backend", append([]object{with(backends[0], "port", 8443)}, backends[1:]...))
		next["snippet"] = []object{with(snippet, "content", vcl.String()+"set req.http.X-Release = \""+g.word()+"\";\n")}
		next["active_version"], next["cloned_version"] = unknownValue, unknownValue
	}
	g.add(module, "fastly_service_vcl", old, next, object{"logging_datadog": true})
}

// add takes a nil old for a new resource, and a nil next for one that does not change.
func (g *generator) add(module, resourceType string, old, next, marked object) {
	action, name := update, g.word()
	if next == nil {
		action, next = noOp, old
	}
	before, marks := complete(g.schemas(resourceType), old)
	after, unknown := complete(g.schemas(resourceType), next)
	maps.Copy(marks, marked)
	for attribute, value := range next {
		if value == unknownValue {
			unknown[attribute] = true
			delete(after, attribute)
		}
	}
	local := object{"address": resourceType + "." + name, "mode": "managed", "type": resourceType, "name": name, "provider_name": "example.com/ours/fastly"}
	g.configured[module] = append(g.configured[module], with(local, "expressions", expressionsOf(next)))
	if module != "" {
		local = with(with(local, "address", "module."+module+"."+resourceType+"."+name), "module_address", "module."+module)
	}
	change := object{"actions": []string{create}, "before": nil, "after": after, "after_unknown": unknown, "before_sensitive": false, "after_sensitive": marks}
	if old != nil {
		change["actions"], change["before"], change["before_sensitive"] = []string{action}, before, marks
		g.prior[module] = append(g.prior[module], with(with(local, "values", before), "sensitive_values", marks))
	}
	g.planned[module] = append(g.planned[module], with(with(local, "values", after), "sensitive_values", marks))
	g.changes = append(g.changes, with(local, "change", change))
}

// complete adds the attributes that are left out, and also returns a tree of marks with none in it.
func complete(declared map[string]*schema.Schema, given object) (values, marks object) {
	values, marks = object{}, object{}
	for name, attribute := range declared {
		if values[name] = attribute.Default; nestedSchema(attribute) == nil {
			continue
		}
		blocks, _ := given[name].([]object)
		completed, each := make([]object, len(blocks)), make([]object, len(blocks))
		for i, block := range blocks {
			completed[i], each[i] = complete(nestedSchema(attribute), block)
		}
		values[name], marks[name] = completed, each
	}
	for name, value := range given {
		if marks[name] == nil {
			values[name] = value
		}
	}
	return values, marks
}

// expressionsOf writes maps, secrets and long text as references, and all else as constants.
func expressionsOf(values object) object {
	expressions := object{}
	for name, value := range values {
		if blocks, isBlocks := value.([]object); isBlocks {
			var nested []object
			for _, block := range blocks {
				nested = append(nested, expressionsOf(block))
			}
			expressions[name] = nested
		} else if slices.Contains([]string{"items", "entries", "token", "content", "format"}, name) {
			expressions[name] = object{"references": []string{"local." + name}}
		} else if name != "id" && value != unknownValue {
			expressions[name] = object{"constant_value": value}
		}
	}
	return expressions
}
