package domain

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
	"terraform-provider-fastly/fastly/internal/resources/service"
)

const (
	configType, routingLinkType = "fastly_routing_config", "fastly_routing_config_domain_link"
	configPath                  = "/domain-management/v1/routing-configs/${config}"
	routed                      = `domain_id = domain, routing_config_id = config`
)

// routes writes a config from paths such as "/a green? blue". Each word after the path is a rule for that service, with a condition if it has a question mark.
func routes(paths ...string) string {
	config := `name = "routes", path = [`
	for _, path := range paths {
		words := strings.Fields(path)
		config += fmt.Sprintf(`{path = %q, rule = [`, words[0])
		for _, word := range words[1:] {
			name, conditional := strings.CutSuffix(word, "?")
			config += `{action_type = "service", action_value = ` + name
			if conditional {
				config += `, condition = [{type = "header", key = "X-To", operator = "contains", value = "a"}]`
			}
			config += "},"
		}
		config += "]},"
	}
	return config + "]"
}

// underEitherReading gives a test a config that routes /a, once with lists that show the active version and once with lists that show the draft.
func underEitherReading(t *testing.T, test func(*testing.T, *resourcetest.Account, *resourcetest.Resource)) {
	for _, showDraft := range []bool{false, true} {
		t.Run(fmt.Sprint("lists show the draft: ", showDraft), func(t *testing.T) {
			a, r := withConfig(t, emulator.Options{RoutingListsShowDraft: showDraft})
			test(t, a, r)
		})
	}
}

func withConfig(t *testing.T, options emulator.Options) (*resourcetest.Account, *resourcetest.Resource) {
	types := Types()
	types.Resources = append(types.Resources, service.Types().Resources...)
	a := addServices(resourcetest.NewWith(t, types, options))
	r := a.Create(configType, routes("/a green? blue?"))
	a.Vars["config"], a.Vars["a"] = r.Get("id"), r.Get("path.0.path_id")
	return a, r
}

// liveRoutes reads Fastly's side, of a config that must have no draft, in the form that routes takes. The newest path is first.
func liveRoutes(t *testing.T, a *resourcetest.Account) (found []string) {
	require.Contains(t, a.Send("GET "+configPath), `"state":"active"`)
	var paths struct{ Data []routingPath }
	require.NoError(t, json.Unmarshal([]byte(a.Send("GET "+configPath+"/paths")), &paths))
	for _, path := range paths.Data {
		var rules struct{ Data []routingRule }
		require.NoError(t, json.Unmarshal([]byte(a.Send("GET "+configPath+"/paths/"+path.ID+"/rules")), &rules))
		for _, rule := range rules.Data {
			path.Path += " " + map[string]string{a.Vars["blue"]: "blue", a.Vars["green"]: "green"}[rule.Action.Value] + strings.Repeat("?", len(rule.Conditions))
		}
		found = append(found, path.Path)
	}
	return found
}

const (
	theirPath = "POST " + configPath + `/paths {"path":"/theirs"}`
	theirRule = "POST " + configPath + `/paths/${a}/rules {"action":{"type":"service","value":"${blue}"}}`
)

func TestReorderedRulesChangeTheRouteAndReorderedPathsDoNot(t *testing.T) {
	underEitherReading(t, func(t *testing.T, a *resourcetest.Account, r *resourcetest.Resource) {
		r.Converges(routes("/a blue? green?"))
		assert.Equal(t, []string{"/a blue? green?"}, liveRoutes(t, a))

		first, next := r.Get("path.0.rule.0.rule_id"), routes("/b blue", "/a blue? green")
		planned := r.Plan(next).OK().Planned
		r.Converges(next)
		for attribute, want := range map[string]string{"path.1.path_id": a.Vars["a"], "path.1.rule.0.rule_id": first} {
			assert.Equal(t, []string{want, want}, []string{planned.Get(attribute), r.Get(attribute)})
		}
		assert.Equal(t, []string{"unknown", "unknown"}, []string{planned.Get("path.0.path_id"), planned.Get("path.1.rule.1.rule_id")})

		a.ResetRequests()
		r.Converges(routes("/a blue? green", "/b blue"))
		assert.Empty(t, a.Writes())
		r.Converges(routes())
		assert.Empty(t, liveRoutes(t, a))
	})
}

func TestPathsAndRulesAddedElsewhereAreSeen(t *testing.T) {
	underEitherReading(t, func(t *testing.T, a *resourcetest.Account, r *resourcetest.Resource) {
		for _, write := range []string{theirPath, theirRule} {
			a.Send(write)
			a.Send("POST " + configPath + "/activate")
			a.ApplyUnplanned(r.To(routes("/a blue"))).Fails("not those that the plan saw")
			assert.True(t, r.Apply(routes("/a green? blue?")).OK().Changes)
			assert.Equal(t, []string{"/a green? blue?"}, liveRoutes(t, a))
		}
	})
}

func TestAnImportReadsEveryPageInOrder(t *testing.T) {
	a, r := withConfig(t, emulator.Options{})
	paths := []string{"/a" + strings.Repeat(" green? blue?", 6)}
	for i := range 11 {
		paths = append(paths, fmt.Sprintf("/%d blue", i))
	}
	r.Converges(routes(paths...))
	imported := a.Resource(configType)
	imported.Import("${config}").OK()
	assert.False(t, imported.Plan(routes(paths...)).OK().Changes)
}

func TestARefusalHalfwayLeavesLiveRoutingAsItWas(t *testing.T) {
	underEitherReading(t, func(t *testing.T, a *resourcetest.Account, r *resourcetest.Resource) {
		r.Apply(routes("/a blue", `/b "missing"`)).Fails("service that exists")
		assert.Equal(t, []string{"/a green? blue?"}, liveRoutes(t, a))
		r.Apply(routes("/a draft")).Fails("has no active version")
		a.Fail("POST", "/activate", emulator.Fault{Status: 400})
		r.Apply(routes("/b blue")).Fails("400")
		assert.Equal(t, []string{"/a green? blue?"}, liveRoutes(t, a))
		a.Fail("POST", "/activate", emulator.Fault{Body: `{"state":"active"}`})
		r.Apply(routes("/b blue")).Fails("goes on reporting")
	})
}

// meanwhile calls during at the provider's first request whose path ends as given.
func meanwhile(a *resourcetest.Account, method, pathEnd string, during func() *emulator.Fault) {
	done := false
	a.Inject(func(r emulator.Request) *emulator.Fault {
		if done || r.Method != method || !strings.HasSuffix(r.Path, pathEnd) {
			return nil
		}
		done = true
		return during()
	})
}

func TestALostReplyDoublesNoRule(t *testing.T) {
	underEitherReading(t, func(t *testing.T, a *resourcetest.Account, r *resourcetest.Resource) {
		for end, want := range map[string]string{"/rules": "/a blue?", "/activate": "/a green?"} {
			meanwhile(a, "POST", end, func() *emulator.Fault { return &emulator.Fault{Status: 502, AfterEffect: true} })
			r.Converges(routes(want))
			assert.Equal(t, []string{want}, liveRoutes(t, a))
		}
	})
}

func TestSomeoneElsesDraftIsNeitherPublishedNorLost(t *testing.T) {
	underEitherReading(t, func(t *testing.T, a *resourcetest.Account, r *resourcetest.Resource) {
		a.Send(theirPath)
		a.ResetRequests()
		assert.False(t, r.Plan(routes("/a green? blue?")).OK().Warns("has a draft").Changes)
		r.Apply(routes("/a blue")).Refused(discardDraft)
		r.Apply(removed).Refused(discardDraft)
		a.ApplyUnplanned(r.To(removed)).Fails(discardDraft)
		a.Resource(configType).Import("${config}").Fails("has a draft")
		assert.Empty(t, a.Writes())
		r.Apply(routes("/a blue") + ", discard_draft = true").OK().Warns("was discarded")
		assert.Equal(t, []string{"/a blue"}, liveRoutes(t, a))

		// This draft is started while the apply writes its own.
		meanwhile(a, "POST", "/rules", func() *emulator.Fault { a.Send(theirPath); return nil })
		r.Apply(routes("/a green")).Fails("someone else has written")
		assert.Contains(t, a.Send("GET "+configPath+"/draft/diff"), "/theirs")

		empty := a.Create(configType, `name = "empty"`)
		a.Vars["config"] = empty.Get("id")
		a.Send(theirPath)
		empty.Apply(routes("/a blue") + `, name = "empty"`).Refused(discardDraft)
	})
}

func TestMistakesInPathsFailThePlan(t *testing.T) {
	a, r := withConfig(t, emulator.Options{})
	for config, problem := range map[string]string{
		routes("/a blue", "/a green"): "blocks 1 and 2", routes("/a blue green"): "only one default", routes("a blue"): "starts with /",
		strings.Replace(routes("/a blue?"), `"X-To"`, "null", 1): "no key", strings.Replace(routes("/a blue?"), `"X-To"`, "unknown", 1): "",
		routes("/a unknown? unknown"): "", `name = unknown, path = unknown`: "", `name = "routes", path = [{path = unknown, rule = unknown}]`: "",
	} {
		r.Plan(config).Fails(problem)
		a.Resource(configType).Plan(config).Fails(problem)
	}
}

func TestAConfigWithDomainsIsNotDestroyedOrReplaced(t *testing.T) {
	a, r := withConfig(t, emulator.Options{})
	record(a)
	link := a.Create(routingLinkType, routed)
	r.Apply(routes("/a green? blue?") + `, name = "renamed"`).Refused("has 1 domain")
	a.Apply(r.Replace(routes("/a green? blue?"))).Refused("has 1 domain")
	for _, config := range []string{routed, `domain_id = domain, routing_config_id = unknown`} {
		a.Plan(r.To(removed), link.To(config)).Fails("still has a domain")
		a.Plan(link.To(config), r.To(removed)).Fails("still has a domain")
	}
	r.Apply(removed).Fails("First link its domains")
	assert.Equal(t, []string{"/a green? blue?"}, liveRoutes(t, a))
	a.Apply(link.To(removed), r.To(removed)).OK()
}

func TestAPathDoesNotLeaveAServiceInTheApplyThatDestroysIt(t *testing.T) {
	a, r := withConfig(t, emulator.Options{})
	old := a.Create("fastly_service", `name = "old", domains = ["old.example.com"], force_destroy = true`)
	a.Vars["old"] = old.Get("id")
	r.Converges(routes("/a old"))
	a.Plan(old.To(removed), r.To(routes("/a blue"))).Fails("allow_domain_gap")
	a.Plan(old.To(removed), r.To(routes("/b blue"))).OK()
}

func TestEveryEditOfADomainKeepsItsOtherMembers(t *testing.T) {
	a, _ := withConfig(t, emulator.Options{})
	holds := func(description, service, config string) {
		t.Helper()
		assert.Equal(t, domain{Description: description, ServiceID: nullable(a.Vars[service]), RoutingID: nullable(a.Vars[config])}, live(t, a, "domain").editable())
	}
	r := a.Create(domainType, www+`description = "one"`)
	a.Vars["domain"] = r.Get("id")
	toConfig, toService := a.Resource(routingLinkType), a.Resource(linkType)
	a.Apply(toConfig.To(routed), toService.To(`domain_id = domain, service_id = blue`)).OK()
	holds("one", "blue", "config")
	r.Converges(www + `description = "two"`)
	toService.Converges(`domain_id = domain, service_id = green`)
	holds("two", "green", "config")
	toConfig.Apply(removed).OK()
	holds("two", "green", "")
	a.Plan(toService.To(removed), toConfig.To(routed)).Fails("no service would serve it")
	toConfig.Converges(routed)
	toService.Apply(removed).OK()
	holds("two", "", "config")
}

func TestARoutedDomainIsNeitherTakenNorDeleted(t *testing.T) {
	a, _ := withConfig(t, emulator.Options{})
	r := a.Create(domainType, www)
	a.Vars["domain"] = r.Get("id")
	link := a.Create(routingLinkType, routed)
	a.Resource(domainType).Apply(www).Refused("routing configuration")
	r.Apply(www + `service_id = blue`).Refused("routing configuration")
	a.Resource(routingLinkType).Apply(routed).Refused("already linked")
	a.Resource("fastly_service").Apply(`name = "new", domains = ["WWW.example.com"]`).Refused("the routing config")
	a.Plan(r.To(removed), link.To(routed)).Fails("no service would serve it")
	r.Apply(removed).Fails("did not make that link")

	a.Make("other", `POST /domain-management/v1/routing-configs {"name":"other"}`)
	a.Send(`PATCH /domain-management/v1/domains/${domain} {"routing_configuration_id":"${other}"}`)
	link.Apply(removed).Refused("did not make that link")
	assert.Equal(t, nullable(a.Vars["other"]), live(t, a, "domain").RoutingID)
}

func TestRoutingStateOfTheOfficialProviderPlansNothing(t *testing.T) {
	a, r := withConfig(t, emulator.Options{})
	r.Converges(routes("/a blue"))
	record(a)
	a.Create(routingLinkType, routed)
	stored := a.Stored(configType, `id = config, routing_config_id = config, name = "routes", state = "active", path = [{path = "/a", path_id = a, `+
		`rule = [{action_type = "service", action_value = blue, is_default = true, condition = [], rule_id = "`+r.Get("path.0.rule.0.rule_id")+`"}]}]`)
	assert.False(t, a.Plan(stored.To(routes("/a blue")), a.Stored(routingLinkType, "id = domain, "+routed).To(routed)).OK().Changes)
}

func TestAConfigWithDomainsKeepsAPath(t *testing.T) {
	a, r := withConfig(t, emulator.Options{})
	record(a)
	a.Create(routingLinkType, routed)
	r.Apply(routes()).Refused("removes every path")
	r.Plan(`name = "routes", path = unknown`).OK()
	r.Converges(routes() + ", allow_domain_gap = true")
	r.Converges(routes())
}

func TestThePlanWarnsOfARuleThatMayNeverMatch(t *testing.T) {
	a, r := withConfig(t, emulator.Options{})
	const same = `{type = "header", key = "X-To", operator = "contains", value = "a"}`
	first := func(condition string) string {
		return strings.Replace(routes("/b blue? green? blue"), same, condition, 1)
	}
	for config, warning := range map[string]string{
		routes("/b blue", "/c blue green?"):                     "Rule 2 of path block 2 comes after rule 1",
		first(strings.Replace(same, "X-To", "x-to", 1)):         "Rule 2 of path block 1 comes after rule 1",
		first(strings.Replace(same, "X-To", "X-To:", 1)):        "Rule 1 of path block 1 has a key",
		first(strings.Replace(same, `"a"`, "unknown", 1)):       "",
		first(same + "," + strings.Replace(same, "To", "B", 1)): "",
	} {
		r.Plan(config).OK().Warns(warning)
		a.Resource(configType).Plan(config + `, name = "new"`).OK().Warns(warning)
	}
	r.Plan(routes("/a green? blue?")).OK().Warns("")
}

func TestAServiceThatSeveralPathsMoveToIsReportedOnce(t *testing.T) {
	_, r := withConfig(t, emulator.Options{})
	r.Converges(routes("/a blue", "/b blue"))
	result := r.Apply(routes(`/a "missing"`, `/b "missing"`)).Fails("action_value")
	assert.Equal(t, 1, strings.Count(result.Errors, "Cannot find service"))
}

func TestAnApplyReadsAnUnchangedPathOnceBeforeItsWritesAndOnceAfter(t *testing.T) {
	a, r := withConfig(t, emulator.Options{})
	a.ResetRequests()
	a.ApplyUnplanned(r.To(routes("/a green? blue?", "/b blue"))).OK()
	reads := slices.DeleteFunc(a.Requests(), func(r emulator.Request) bool { return !strings.HasSuffix(r.Path, a.Vars["a"]+"/rules") })
	assert.Len(t, reads, 2)
}
