package rules

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// ordinaryType is one resource named x. Its object is at path in the API, and edit is a change that an update makes.
type ordinaryType struct {
	name, body, path string
	edit             [2]string
	// identified is true if the arguments say which object it is.
	identified bool
}

const (
	inWorkspace   = "workspace_id = fastly_ngwaf_workspace.parent.id; "
	inService     = "service_id = fastly_service.parent.id; "
	workspacePath = fixture.FirewallAPI + "/workspaces/{workspace_id}"
)

// ordinaryParents are what the types refer to. Each comes before those that it refers to itself.
var ordinaryParents = []struct{ address, config string }{
	{"fastly_ngwaf_workspace.parent", `resource "fastly_ngwaf_workspace" "parent" { name = "parent"; description = ""; mode = "log"; attack_signal_thresholds {} }`},
	{"fastly_service.parent", `resource "fastly_service" "parent" { name = "parent"; activate = false }`},
	{"fastly_user.parent", `resource "fastly_user" "parent" { login = "parent@example.com"; name = "Parent" }`},
	{"fastly_tls_configuration.platform", `data "fastly_tls_configuration" "platform" { tls_service = "PLATFORM" }`},
	{"fastly_tls_certificate.parent", `resource "fastly_tls_certificate" "parent" { certificate_body = file("certificate.pem"); depends_on = [fastly_tls_private_key.parent] }`},
	{"fastly_tls_private_key.parent", `resource "fastly_tls_private_key" "parent" { name = "parent"; key_pem = file("key.pem") }`},
}

var ordinaryTypes = []ordinaryType{
	{"user", `login = "kim@example.com"; name = "old"`, "/user/{id}", [2]string{"old", "new"}, true},
	{"service_authorization", inService + `user_id = fastly_user.parent.id; permission = "full"`, "/service-authorizations/{id}", [2]string{"full", "read_only"}, true},
	{
		"api_security_operation", inService + `method = "get"; domain = "API.example.com"; path = "/a"; description = "old"`,
		"/api-security/v1/services/{service_id}/operations/{operation_id}", [2]string{"old", "new"}, true,
	},
	{"api_security_operation_tag", inService + `name = "tag"; description = "old"`, "/api-security/v1/services/{service_id}/tags/{tag_id}", [2]string{`"old"`, "null"}, true},
	{"dns_zone", `name = "Z.example"; description = "old"`, fixture.ZonesPath + "/{id}", [2]string{"old", "new"}, true},
	{"tsig_key", `name = "old"; algorithm = "hmac-sha256"; secret = "Zmlyc3Q="`, fixture.TSIGKeysPath + "/{id}", [2]string{"old", "new"}, false},
	{"object_storage_access_keys", `description = "logs"; permission = "read-only-objects"; buckets = ["a", "b"]`, "/resources/object-storage/access-keys/{id}", [2]string{}, false},
	{"ngwaf_workspace", `name = "other"; description = ""; mode = "log"; attack_signal_thresholds {}`, fixture.FirewallAPI + "/workspaces/{id}", [2]string{"log", "block"}, false},
	{"ngwaf_account_list", `name = "A list"; type = "string"; entries = ["old"]`, fixture.FirewallAPI + "/lists/{id}", [2]string{`"old"`, `"old", "new"`}, true},
	{"ngwaf_workspace_list", inWorkspace + `name = "A list"; type = "string"; entries = ["a", "old"]`, workspacePath + "/lists/{id}", [2]string{`, "old"`, ""}, true},
	{"ngwaf_account_signal", `name = "A signal"; applies_to = ["*"]; description = "old"`, fixture.FirewallAPI + "/signals/{id}", [2]string{"old", ""}, true},
	{"ngwaf_workspace_signal", inWorkspace + `name = "A signal"; description = "old"`, workspacePath + "/signals/{id}", [2]string{"old", "new"}, true},
	{"ngwaf_redaction", inWorkspace + `field = "Old"; type = "request_header"`, workspacePath + "/redactions/{id}", [2]string{"Old", "New"}, true},
	{"ngwaf_thresholds", inWorkspace + fixture.SQLIThreshold, workspacePath + "/thresholds/{id}", [2]string{"true", "false"}, false},
	{"ngwaf_virtual_patches", inWorkspace + fixture.StrutsPatch, workspacePath + "/virtual-patches/{id}", [2]string{"block", "log"}, false},
	{"ngwaf_workspace_rule", inWorkspace + fixture.BlockingRule + "; " + fixture.OnLoginPath, workspacePath + "/rules/{id}", [2]string{"/login", "/admin"}, false},
	{"ngwaf_account_rule", `applies_to = ["*"]; ` + fixture.BlockingRule + "; " + fixture.OnLoginPath, fixture.AccountRulesPath + "/{id}", [2]string{"true", "false"}, false},
	{"ngwaf_alert_webhook_integration", inWorkspace + `description = "a"; webhook = "https://example.com/old"`, workspacePath + "/alerts/{id}", [2]string{"old", "new"}, false},
	{
		"alert", inService + `name = "x"; source = "stats"; metric = "status_5xx"; evaluation_strategy { type = "above_threshold"; period = "5m"; threshold = 1 }`,
		fixture.AlertDefinitionsPath + "/{id}", [2]string{"5m", "15m"}, false,
	},
	{"integration", `name = "x"; type = "datadog"; config = { apikey = "secret", site = "datadoghq.eu" }`, fixture.NotificationsPath + "/{id}", [2]string{`, site = "datadoghq.eu"`, ""}, false},
	{"audit_log_event_mapping", `name = "x"; scope_type = "vcl"; scope_ids = ["old"]; event_types = ["a"]; integration_ids = ["a"]`, "/notifications/v1/event-mappings/{id}", [2]string{`"old"`, ""}, false},
	{
		"ai_runtime_control_provider_connection", `name = "x"; base_url = "https://example.com/"; models = ["old"]; api_key = "secret"`,
		"/ai-runtime-control/v1/provider-connections/{id}", [2]string{"old", "new"}, true,
	},
	{"ai_runtime_control_virtual_key", `name = "x"; model = "old"; provider_name = "Example"`, "/ai-runtime-control/v1/keys/{id}", [2]string{"old", "new"}, false},
	{"custom_dashboard", `name = "old"`, fixture.CustomDashboardsPath + "/{id}", [2]string{"old", "new"}, false},
	{"tls_private_key", `name = "other"; key_pem = file("other.pem")`, "/tls/private_keys/{id}", [2]string{}, true},
	{"tls_certificate", `certificate_body = file("old.pem"); depends_on = [fastly_tls_private_key.parent]`, "/tls/certificates/{id}", [2]string{"old", "new"}, false},
	{
		"tls_platform_certificate", `configuration_id = data.fastly_tls_configuration.platform.id; certificate_body = file("old.pem"); ` +
			`intermediates_blob = file("authority.pem"); depends_on = [fastly_tls_private_key.parent]`, "/tls/bulk/certificates/{id}", [2]string{"old", "new"}, false,
	},
	{"tls_activation", `domain = "A.example.com"; certificate_id = fastly_tls_certificate.parent.id`, "/tls/activations/{id}", [2]string{}, true},
	{"tls_mutual_authentication", `cert_bundle = file("authority.pem"); enforced = false`, "/tls/mutual_authentications/{id}", [2]string{"false", "true"}, false},
	{"tls_subscription", `certificate_authority = "lets-encrypt"; domains = ["old.example.net"]; force_update = true; force_destroy = true`, fixture.SubscriptionsPath + "/{id}", [2]string{"old", "new"}, false},
}

func (o ordinaryType) address() string { return "fastly_" + o.name + ".x" }

// ordinaryStory is some of the types, applied together because each Terraform command is costly.
type ordinaryStory struct {
	*acctest.Workspace
	types []ordinaryType
	paths table
}

func applyOrdinary(t *testing.T, w *acctest.Workspace, selects func(ordinaryType) bool) ordinaryStory {
	key := fixture.NewKey(t)
	for name, text := range (table{
		"key": key.PEM, "other": fixture.NewKey(t).PEM, "authority": fixture.NewKey(t).Sign(9, "ca.example.com"),
		"certificate": key.Sign(1, "*.example.com"), "old": key.Sign(2, "example.org"), "new": key.Sign(3, "example.org"),
	}) {
		w.Write(name+".pem", text)
	}
	s := ordinaryStory{w, slices.DeleteFunc(slices.Clone(ordinaryTypes), func(o ordinaryType) bool { return !selects(o) }), table{}}
	w.ApplyOnly(s.config("x", asWritten))
	// The emulator would otherwise issue the certificate once the subscription has been read a few times.
	if slices.ContainsFunc(s.types, named("tls_subscription")) {
		w.Emulator().SetSubscriptionState(w.IDOf(fixture.SubscriptionAddress), "issued")
	}
	for _, o := range s.types {
		s.paths[o.name] = regexp.MustCompile(`\{\w+\}`).ReplaceAllStringFunc(o.path, func(name string) string { return w.State(o.address()).Text(strings.Trim(name, "{}")) })
	}
	return s
}

func everyType(ordinaryType) bool { return true }

func asWritten(o ordinaryType) string { return o.body }

func named(names ...string) func(ordinaryType) bool {
	return func(o ordinaryType) bool { return slices.Contains(names, o.name) }
}

func (s ordinaryStory) config(label string, body func(ordinaryType) string) string {
	return s.parents() + s.resources(label, body)
}

// parents declares what the story's types refer to.
func (s ordinaryStory) parents() (config string) {
	resources := s.resources("x", asWritten)
	for _, parent := range ordinaryParents {
		if strings.Contains(resources+config, parent.address) {
			config += fixture.OnLines(parent.config)
		}
	}
	return config
}

func (s ordinaryStory) resources(label string, body func(ordinaryType) string) (config string) {
	for _, o := range s.types {
		config += fixture.OnLines(fmt.Sprintf(`resource "fastly_%s" %q { %s }`, o.name, label, body(o)))
	}
	return config
}

// live returns each object as Fastly has it.
func (s ordinaryStory) live() table {
	objects := table{}
	for name, path := range s.paths {
		status, body := s.Emulator().Do(http.MethodGet, path, nil)
		objects[name] = fmt.Sprint(status, " ", string(body))
	}
	return objects
}

// eachFails returns phrases that show an error for each type.
func (s ordinaryStory) eachFails(label string, phrases ...string) []string {
	for _, o := range s.types {
		phrases = append(phrases, "with fastly_"+o.name+"."+label+",")
	}
	return phrases
}

func (s ordinaryStory) answer(fault emulator.Fault, selects func(emulator.Request) bool) {
	s.Emulator().Inject(func(r emulator.Request) *emulator.Fault {
		if selects(r) {
			return &fault
		}
		return nil
	})
}

func ordinaryRow(name string, selects func(ordinaryType) bool, arrange func(t *testing.T, s ordinaryStory) ruleChange) ruleRow {
	return ruleRow{"ordinary " + name, func(t *testing.T, w *acctest.Workspace) ruleChange {
		s := applyOrdinary(t, w, selects)
		change := arrange(t, s)
		if change.Live == nil {
			change.Live = s.live
		}
		return change
	}}
}

func init() {
	identified := func(o ordinaryType) bool { return o.identified }
	underAlias := func(o ordinaryType) string { return o.body + "; provider = fastly.other" }
	addRows(createTakesNothing,
		ordinaryRow("objects exist", identified, func(t *testing.T, s ordinaryStory) ruleChange {
			s.Alias()
			return inTurn(
				ruleChange{Name: "move to an alias", Config: s.config("y", underAlias),
					PlanRefuses: s.eachFails("y", "import it as a fastly_api_security_operation with the ID "+s.IDOf("fastly_api_security_operation.x"))},
				ruleChange{Name: "second resource with unknown arguments", Config: s.config("x", asWritten) + lateIndex + s.resources("second", withUnknownArguments),
					ApplyRefuses: s.eachFails("second", "Fastly already has")},
				ruleChange{Name: "rename", Config: s.config("y", asWritten) + lateIndex, PlanRefuses: []string{"moved block"}, Then: func() {
					moved := s.config("y", asWritten) + lateIndex
					for _, o := range s.types {
						moved += fmt.Sprintf("moved {\nfrom = %s\nto = fastly_%s.y\n}\n", o.address(), o.name)
					}
					assert.Contains(t, s.ApplyOnly(moved).Output, "0 added, 0 changed, 0 destroyed")
				}},
			)
		}),
		ordinaryRow("objects replace themselves", func(o ordinaryType) bool { return o.identified || o.name == "ngwaf_virtual_patches" }, func(_ *testing.T, s ordinaryStory) ruleChange {
			var flags []string
			for _, o := range s.types {
				flags = append(flags, "-replace="+o.address())
			}
			s.Must("taint", "fastly_dns_zone.x")
			return ruleChange{
				Config: s.config("x", func(o ordinaryType) string {
					return o.body + fmt.Sprintf("; lifecycle { create_before_destroy = %t }", !o.identified)
				}), Flags: flags, Want: table{"zones": "1", "patch": "true"},
				Live: func() table {
					return table{"zones": fmt.Sprint(len(s.Get(fixture.ZonesPath).At("data").Items())), "patch": s.Get(s.paths["ngwaf_virtual_patches"]).Text("enabled")}
				},
			}
		}),
		ordinaryRow("mutual authentication is renamed", named("tls_activation", "tls_mutual_authentication"), func(_ *testing.T, s ordinaryStory) ruleChange {
			config := strings.Replace(s.config("x", asWritten), "enforced = false", "activation_ids = [fastly_tls_activation.x.id]", 1)
			s.ApplyOnly(config)
			return ruleChange{Config: strings.Replace(config, `authentication" "x"`, `authentication" "y"`, 1), PlanRefuses: []string{"has another mutual authentication"}}
		}),
		ordinaryRow("patch", named("ngwaf_virtual_patches"), func(_ *testing.T, s ordinaryStory) ruleChange {
			const another = "Another fastly_ngwaf_virtual_patches in this plan"
			return inTurn(
				ruleChange{Name: "is renamed", Config: s.config("y", asWritten), PlanRefuses: []string{another, "moved block"}},
				ruleChange{Name: "gets a second resource", Config: s.config("x", asWritten) + s.resources("y", edited), PlanRefuses: []string{another}},
			)
		}),
	)

	addRows(deleteRemovesOnlyDeclared, ordinaryRow("workspace holds what others made", named("ngwaf_workspace"), func(t *testing.T, s ordinaryStory) ruleChange {
		path := s.paths["ngwaf_workspace"]
		s.DoJSON("POST", path+"/rules", fixture.BlockingRuleJSON("workspace", s.IDOf("fastly_ngwaf_workspace.x"), "/theirs"))
		s.DoJSON("POST", path+"/redactions", object{"field": "theirs", "type": "request_header"})
		return ruleChange{Config: s.parents(), ApplyRefuses: []string{"rules (1), redactions (1)", "force_destroy = true"}, Then: func() {
			s.ApplyOnly(s.config("x", func(o ordinaryType) string { return o.body + "; force_destroy = true" }))
			s.Destroy()
			assert.Empty(t, s.Get(fixture.FirewallAPI+"/workspaces").At("data").Items())
		}}
	}))

	addRows(unknownIsNoChange,
		ordinaryRow("arguments end the same", everyType, func(t *testing.T, s ordinaryStory) ruleChange {
			s.Emulator().ResetRequests()
			return ruleChange{Config: s.config("x", withUnknownArguments) + lateIndex, Live: func() table { return table{"writes": fmt.Sprint(s.Writes())} }, Then: func() {
				s.Destroy()
				assert.Empty(t, s.Get(fixture.FirewallAPI+"/workspaces").At("data").Items(), "a whole configuration is destroyed in one run")
			}}
		}),
		ordinaryRow("parts of arguments end the same", named("object_storage_access_keys", "ngwaf_workspace_rule"), func(_ *testing.T, s ordinaryStory) ruleChange {
			templated := strings.NewReplacer(`"request"`, `"templated_signal"`, `"same"`, `""`, `"block"`, `"templated_signal"; signal = "LOGINATTEMPT"`)
			config := s.config("x", func(o ordinaryType) string { return templated.Replace(o.body) })
			s.ApplyOnly(config)
			s.Emulator().ResetRequests()
			late := strings.NewReplacer(`"b"`, `["b"][terraform_data.late.output]`, `"/login"`, `["/login"][terraform_data.late.output]`)
			return ruleChange{Config: late.Replace(config) + lateIndex, Live: func() table { return table{"writes": fmt.Sprint(s.Writes())} }}
		}),
		ordinaryRow("list with an unknown element grows", named("object_storage_access_keys"), func(_ *testing.T, s ordinaryStory) ruleChange {
			return ruleChange{
				Config: strings.Replace(s.config("x", asWritten), `"b"`, `"b", ["c"][terraform_data.late.output]`, 1) + lateIndex, Want: table{"buckets": "[a b c]"},
				Live: func() table {
					return table{"buckets": s.Get("/resources/object-storage/access-keys").Text("data", "0", "buckets")}
				},
			}
		}),
		ordinaryRow("parents are replaced", func(o ordinaryType) bool { return strings.Contains(o.body, ".parent.id") }, func(_ *testing.T, s ordinaryStory) ruleChange {
			return ruleChange{
				Config: s.config("x", asWritten), Flags: []string{"-replace=fastly_ngwaf_workspace.parent", "-replace=fastly_service.parent"}, Want: table{"rules": "1", "tags": "1"},
				Live: func() table {
					count := func(path string) string { return fmt.Sprint(len(s.Get(path).At("data").Items())) }
					return table{
						"rules": count(fixture.WorkspaceRulesPath(s.IDOf("fastly_ngwaf_workspace.parent"))),
						"tags":  count("/api-security/v1/services/" + s.IDOf("fastly_service.parent") + "/tags"),
					}
				},
			}
		}),
	)

	addRows(successMeansLive,
		ordinaryRow("updates are dropped", func(o ordinaryType) bool { return o.edit[0] != "" }, func(_ *testing.T, s ordinaryStory) ruleChange {
			s.answer(emulator.Fault{Body: `{"id":"accepted"}`}, emulator.Request.IsWrite)
			return ruleChange{Config: s.config("x", edited), ApplyRefuses: s.eachFails("x", "goes on reporting another value"), Then: func() {
				s.Emulator().Inject(nil)
				s.Apply(s.config("x", edited))
			}}
		}),
		ordinaryRow("operation's description changes and its tags stay", named("api_security_operation", "api_security_operation_tag"), func(_ *testing.T, s ordinaryStory) ruleChange {
			s.ApplyOnly(withTag(s.config("x", asWritten)))
			return ruleChange{Config: withTag(s.config("x", edited)), Live: func() table {
				return table{"tags": s.Get(s.paths["api_security_operation"]).Text("tag_ids")}
			}}
		}),
		ordinaryRow("imported certificates get a new intermediate", named("tls_certificate", "tls_platform_certificate"), func(t *testing.T, s ordinaryStory) ruleChange {
			intermediate := fixture.NewKey(t).Sign(10, "next.example.com")
			s.Write("authority.pem", intermediate)
			config := strings.Replace(s.config("x", asWritten), `file("old.pem")`, `"${file("old.pem")}${file("authority.pem")}"`, 1)
			for _, o := range s.types {
				id := s.IDOf(o.address())
				s.Must("state", "rm", o.address())
				config += fmt.Sprintf("import {\nto = %s\nid = %q\n}\n", o.address(), id)
			}
			return ruleChange{Config: config, Want: table{s.paths["tls_certificate"]: "sent", s.paths["tls_platform_certificate"]: "sent"}, Live: func() table {
				sent := table{}
				for _, r := range s.Emulator().Requests() {
					if strings.Contains(r.Body, strings.ReplaceAll(intermediate, "\n", `\n`)) {
						sent[r.Path] = "sent"
					}
				}
				return sent
			}}
		}),
		ordinaryRow("activation loses its mutual authentication", named("tls_activation", "tls_mutual_authentication"), func(_ *testing.T, s ordinaryStory) ruleChange {
			config := s.config("x", asWritten)
			s.ApplyOnly(strings.Replace(config, `"A.example.com"`, `"A.example.com"`+"\nmutual_authentication_id = fastly_tls_mutual_authentication.x.id", 1))
			return ruleChange{Config: config, Want: table{"mutual": ""}, Live: func() table {
				return table{"mutual": fixture.TLSActivated(s.Workspace, "mutual_authentication")[0]}
			}}
		}),
	)
	addRows(successMeansLive, ordinaryRow("objects seem to be gone", everyType, func(t *testing.T, s ordinaryStory) ruleChange {
		areRemembered := func() {
			for _, o := range s.types {
				assert.NotEmpty(t, s.IDOf(o.address()), "state has forgotten %s", o.address())
			}
		}
		var refreshes, destroys []ruleChange
		for _, reply := range []struct{ name, body string }{{"no body", " "}, {"a proxy's page", "<html>Not Found</html>"}} {
			notFound := func() {
				s.answer(emulator.Fault{Status: http.StatusNotFound, Body: reply.body}, func(r emulator.Request) bool {
					return slices.ContainsFunc(s.types, func(o ordinaryType) bool { return s.paths[o.name] == r.Path })
				})
			}
			refreshes = append(refreshes, ruleChange{Name: "a refresh meets a 404 with " + reply.name, Before: notFound,
				Config: s.config("x", asWritten), PlanRefuses: s.eachFails("x"), Then: areRemembered})
			destroys = append(destroys, ruleChange{Name: "a destroy meets a 404 with " + reply.name, Before: notFound,
				Config: s.config("x", asWritten), Flags: []string{"-destroy", "-refresh=false"}, ApplyRefuses: []string{"status 404"}, Then: areRemembered})
		}
		return inTurn(slices.Concat(refreshes, destroys)...)
	}))

	// Fastly's answer to these deletes is not known, so it may carry them out.
	deletesAnyway := func(s ordinaryStory) {
		s.answer(emulator.Fault{Status: http.StatusNoContent}, func(r emulator.Request) bool { return r.Method == http.MethodDelete })
	}
	addRows(orderIsRefused,
		ordinaryRow("tag goes while an operation has it", named("api_security_operation", "api_security_operation_tag"), func(t *testing.T, s ordinaryStory) ruleChange {
			both := s.config("x", asWritten)
			s.ApplyOnly(withTag(both))
			s.types = s.types[:1]
			return ruleChange{Config: s.config("x", asWritten), ApplyRefuses: []string{"still has the tag", "second apply"}, Then: func() {
				s.ApplyOnly(both)
				assert.Contains(t, s.ApplyOnly(s.config("x", asWritten)).Output, "0 added, 0 changed, 1 destroyed")
			}}
		}),
		ordinaryRow("lists and signals go while a rule uses them", named("ngwaf_account_list", "ngwaf_workspace_list", "ngwaf_account_signal", "ngwaf_workspace_signal"),
			func(t *testing.T, s ordinaryStory) ruleChange {
				workspace := s.IDOf("fastly_ngwaf_workspace.parent")
				rule := fixture.BlockingRuleJSON("workspace", workspace, "")
				var conditions, actions []object
				for _, prefix := range []string{"corp.", "site."} {
					conditions = append(conditions, object{"type": "single", "field": "path", "operator": "in_list", "value": prefix + "a-list"})
					actions = append(actions, object{"type": "add_signal", "signal": prefix + "a-signal"})
				}
				rule["conditions"], rule["actions"] = conditions, actions
				id := s.DoJSON("POST", fixture.WorkspaceRulesPath(workspace), rule).Text("id")
				deletesAnyway(s)
				s.Emulator().ResetRequests()
				return ruleChange{Config: s.parents(), ApplyRefuses: []string{"the rule " + id + " still uses it"}, Then: func() { assert.Empty(t, s.Writes()) }}
			}),
	)

	const hidden = "hunter2"
	addRows(onlyHarmlessIsPrinted,
		ordinaryRow("values are invalid", named("dns_zone"), func(_ *testing.T, s ordinaryStory) ruleChange {
			// Terraform stops when it validates the configuration, so the other types need not be in state.
			s.types = ordinaryTypes
			// The locals keep the text out of the lines that Terraform quotes.
			invalid := strings.NewReplacer(`"full"`, "local.text", `"get"`, "local.text", `"Z.example"`, "local.text", `"A.example.com"`, "local.text",
				`"old.example.net"`, "local.text", `"equals"`, "local.text", `"5m"`, "local.text", "limit = 10", "limit = local.number")
			config := s.config("x", func(o ordinaryType) string { return invalid.Replace(o.body) }) + fixture.OnLines(`locals { text = sensitive("hunter2: x"); number = sensitive(987654) }
				resource "fastly_purge" "keys" { service_id = "s"; keys = [local.text] }
				resource "fastly_purge" "urls" { service_id = "s"; urls = [local.text] }`)
			return ruleChange{Config: config, PlanRefuses: []string{"keys[0] holds white space", "urls[0] is not a URL"}, Hidden: []string{hidden, "HUNTER2", "987654"}}
		}),
		ordinaryRow("refusals repeat the request", named("ngwaf_account_list", "ngwaf_workspace_rule"), func(_ *testing.T, s ordinaryStory) ruleChange {
			s.answer(emulator.Fault{Status: http.StatusBadRequest, Body: `{"detail":"` + hidden + ` is not valid"}`}, emulator.Request.IsWrite)
			config := strings.NewReplacer(`["old"]`, "[local.text]", `"/login"`, "local.text").Replace(s.config("x", asWritten))
			return ruleChange{Config: config + `locals { text = sensitive("hunter2") }`, ApplyRefuses: s.eachFails("x", "is not valid"), Hidden: []string{hidden}}
		}),
	)
}

func edited(o ordinaryType) string { return strings.Replace(o.body, o.edit[0], o.edit[1], 1) }

func withTag(config string) string {
	return strings.Replace(config, `path = "/a"`, "path = \"/a\"\ntag_ids = [fastly_api_security_operation_tag.x.tag_id]", 1)
}

const lateIndex = "resource \"terraform_data\" \"late\" { input = 0 }\n"

// withUnknownArguments makes each argument unknown until apply, with its value unchanged.
func withUnknownArguments(o ordinaryType) string {
	return regexp.MustCompile(`(\w+) = ("[^"]*"|\[[^\]]*\]|file\([^)]*\)|[\w.]+\.id)`).ReplaceAllStringFunc(o.body, func(argument string) string {
		name, value, _ := strings.Cut(argument, " = ")
		if name == "depends_on" {
			return argument
		}
		return name + " = [" + value + "][terraform_data.late.output]"
	})
}
