//go:build !race

package lifecycle

func init() {
	const toFirst, toSecond = `action_type = "service"; action_value = local.service_ids[0]`, `action_type = "service"; action_value = local.service_ids[1]`
	lifecycleAreas = append(lifecycleAreas, lifecycleArea{
		Name: "routing",
		Rows: []lifecycleRow{{
			// Paths and rules are not part of the config's own object, so the tests of resources/domain check them at Fastly.
			Type: "fastly_routing_config", Path: "/domain-management/v1/routing-configs/{id}?force=true",
			Unreadable: []string{"discard_draft", "allow_domain_gap"}, OneValue: []string{"path.rule.action_type", "path.rule.condition.type"},
			Stages: []lifecycleStage{{
				Config: `name = "routes"`, Holds: `{ name = "routes" }`,
			}, {
				Config: `name = "routes"; path { path = "/a"; rule { ` + toFirst + `; condition { type = "header"; key = "A"; operator = "equals"; value = "a & é" } } }`,
				Holds:  `{ state = "active" }`,
			}, {
				Config: `name = "routes"; discard_draft = true; allow_domain_gap = true
					path { path = "/b"; rule { ` + toSecond + `; condition { type = "header"; key = "B"; operator = "contains"; value = "b" } }; rule { ` + toFirst + ` } }`,
				Holds: `{ state = "active" }`,
			}, {
				Config: `name = "routes"; path { path = "/b"; rule { ` + toSecond + ` } }`, Holds: `{ state = "active" }`,
			}},
		}, {
			Type: "fastly_routing_config", Name: "renamed", Path: "/domain-management/v1/routing-configs/{id}",
			Stages: []lifecycleStage{
				{Config: `name = "one"`, Holds: `{ name = "one" }`, Replaces: []string{"name"}},
				{Config: `name = "two"`, Holds: `{ name = "two" }`, Replaces: []string{"name"}},
			},
		}},
	})
}
