package review

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/review/report"
)

func kindsOf(result report.Report) string {
	var kinds []string
	for _, danger := range result.Dangers {
		kinds = append(kinds, string(danger.Type))
	}
	return strings.Join(slices.Compact(kinds), " ")
}

func official(changes string) string {
	return strings.ReplaceAll(changes, `"mode":"managed"`, `"mode":"managed","provider_name":"registry.terraform.io/fastly/fastly"`)
}

func certificateFor(t *testing.T, names ...string) string {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{SerialNumber: big.NewInt(1), DNSNames: names}
	der, err := x509.CreateCertificate(nil, template, template, key.Public(), key)
	require.NoError(t, err)
	return fmt.Sprintf("%q", strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), "\n", "\r\n"))
}

func TestTheDangersOfEachType(t *testing.T) {
	const (
		weaker, wider, gone = "weaker_protection", "wider_access", "domain_removed"
		rule, list          = "ngwaf_workspace_rule", "ngwaf_workspace_list"
		path, ip            = `{"field":"path","operator":"equals","value":"/a"}`, `{"field":"ip","operator":"in_list","value":"site.bad-ips"}`
		block               = `"enabled":true,"action":[{"type":"block"}],"condition":[` + path + `]`
		allow               = `"enabled":true,"action":[{"type":"allow"}],"condition":[` + path + `]`
		both                = `,"condition":[` + path + `,` + ip + `]`
		threshold           = `"enabled":true,"action":"block","limit":10`
	)
	// A later member takes the place of an earlier one, so an edit has only what changes.
	edit := func(name, before, edits string) string {
		return change("fastly_"+name, update, before, before+","+edits, "")
	}
	add := func(name, after string) string { return change("fastly_"+name, create, "", after, "") }
	remove := func(name, before string) string { return change("fastly_"+name, destroy, before, "", "") }
	keep := func(name, value string) string { return "," + change("fastly_"+name, noOp, value, value, "") }
	unknown := func(name, before, argument string) string {
		return change("fastly_"+name, update, before, before, `,"after_unknown":{"`+argument+`":true}`)
	}
	body := func(names ...string) string { return `"id":"c","certificate_body":` + certificateFor(t, names...) }
	entries := func(next string) string { return edit(list, `"name":"Bad IPs","entries":["a","b"]`, `"entries":`+next) }
	for name, row := range map[string][2]string{
		"the firewall only logs":       {edit("ngwaf_workspace", `"mode":"block"`, `"mode":"log"`), weaker},
		"the firewall blocks":          {edit("ngwaf_workspace", `"mode":"log"`, `"mode":"block"`), ""},
		"an unknown mode":              {unknown("ngwaf_workspace", `"mode":"block"`, "mode"), weaker},
		"an unknown mode that was off": {unknown("ngwaf_workspace", `"mode":"off"`, "mode"), ""},
		"a marked mode":                {change("fastly_ngwaf_workspace", update, `"mode":"block"`, `"mode":"off"`, `,"after_sensitive":{"mode":true}`), weaker},
		"more attacks are needed":      {edit("ngwaf_workspace", `"attack_signal_thresholds":[{"one_hour":9}]`, `"attack_signal_thresholds":[{"one_hour":10}]`), weaker},
		"a workspace goes":             {remove("ngwaf_workspace", `"mode":"block"`), "data_loss"},
		"a new blocking rule":          {add(rule, block), ""},
		"a rule's description":         {edit(rule, block, `"description":"d"`), ""},
		"a blocking rule is off":       {edit(rule, block, `"enabled":false`), weaker},
		"a blocking rule challenges":   {edit(rule, block, `"action":[{"type":"browser_challenge"}]`), weaker},
		"a blocking rule is narrower":  {edit(rule, block, both[1:]), weaker},
		"a blocking rule is broader":   {edit(rule, block+`,"group_operator":"any"`, both[1:]), ""},
		"a blocking rule expires":      {edit(rule, block, `"expires_at":"2030-01-01T00:00:00Z"`), weaker},
		"a blocking rule goes":         {remove(rule, block), weaker},
		"a rule that was off goes":     {remove(rule, block+`,"enabled":false`), ""},
		"a higher rate limit":          {edit(rule, block+`,"rate_limit":[{"threshold":9}]`, `"rate_limit":[{"threshold":10}]`), weaker},
		"a rule leaves a workspace":    {edit("ngwaf_account_rule", block+`,"applies_to":["*"]`, `"applies_to":["w"]`), weaker},
		"a rule gets all workspaces":   {edit("ngwaf_account_rule", block+`,"applies_to":["w"]`, `"applies_to":["*"]`), ""},
		"a new allow rule":             {add(rule, allow), weaker},
		"an allow rule is broader":     {edit(rule, allow+both, `"condition":[`+path+`]`), weaker},
		"an allow rule is narrower":    {edit(rule, allow, both[1:]), ""},
		"an allow rule goes":           {remove(rule, allow), ""},
		"a blocklist grows":            {entries(`["a","b","c"]`) + keep(rule, block+both), ""},
		"a blocklist shrinks":          {entries(`["a"]`) + keep(rule, block+both), weaker},
		"an allowlist grows":           {entries(`["a","b","c"]`) + keep(rule, allow+both), weaker},
		"all but a list is blocked":    {entries(`["a","b","c"]`) + keep(rule, block+strings.Replace(both, "in_list", "not_in_list", 1)), weaker},
		"a list of no known use":       {entries(`["a","b","c"]`), weaker},
		"a higher threshold":           {edit("ngwaf_thresholds", threshold, `"limit":11`), weaker},
		"a lower threshold":            {edit("ngwaf_thresholds", threshold, `"limit":9`), ""},
		"a patch only logs":            {edit("ngwaf_virtual_patches", threshold, `"action":"log"`), weaker},
		"a redaction goes":             {remove("ngwaf_redaction", `"field":"f"`), weaker},
		"mutual TLS is optional":       {edit("tls_mutual_authentication", `"enforced":true`, `"enforced":false`), weaker},
		"a silent alert":               {edit("alert", `"integration_ids":["i"]`, `"integration_ids":[]`), weaker},
		"a dashboard goes":             {remove("custom_dashboard", `"name":"d"`), ""},
		"a new user":                   {add("user", `"role":"user"`), ""},
		"a new superuser":              {add("user", `"role":"superuser"`), wider},
		"a promoted user":              {edit("user", `"role":"engineer"`, `"role":"superuser"`), wider},
		"a demoted user":               {edit("user", `"role":"superuser"`, `"role":"engineer"`), ""},
		"a wider authorization":        {edit("service_authorization", `"permission":"read_only"`, `"permission":"full"`), wider},
		"new access keys":              {add("object_storage_access_keys", `"permission":"read-only-objects"`), wider},
		"a renewed certificate":        {edit("tls_certificate", body("a.test", "b.test"), body("B.test", "a.test", "c.test")), ""},
		"a wildcard takes a name":      {edit("tls_certificate", body("a.b.test"), body("*.b.test")), ""},
		"a certificate drops a name":   {edit("tls_certificate", body("a.test", "b.test"), body("a.test")) + keep("tls_activation", `"domain":"b.test","certificate_id":"c"`), gone},
		"another certificate has it":   {edit("tls_certificate", body("a.test", "b.test"), body("a.test")) + keep("tls_activation", `"domain":"b.test","certificate_id":"d"`), ""},
		"an imported one drops a name": {edit("tls_certificate", `"domains":["a.test","b.test"]`, body("a.test")), gone},
		"an unknown certificate":       {unknown("tls_certificate", body("a.test"), "certificate_body"), gone},
		"a subscription drops a name":  {edit("tls_subscription", `"domains":["a.test","b.test"]`, `"domains":["a.test"]`), gone},
		"an activation goes":           {remove("tls_activation", `"domain":"a.test"`), gone + " destroys_resource"},
		"a type that we lack":          {edit("service_cdn_auto", `"name":"a"`, `"name":"b"`), "unknown_type"},
	} {
		assert.Equal(t, row[1], kindsOf(reviewed(t, row[0], "", false)), name)
		assert.Equal(t, row[1], kindsOf(reviewed(t, official(row[0]), "", false)), "official: "+name)
	}
}

func TestAnInsertedBlockIsOneChangeAndAnUndoneEditIsADanger(t *testing.T) {
	const ruleType, first = "fastly_ngwaf_workspace_rule", `{"field":"path","value":"/a"}`
	result := reviewed(t, change(ruleType, update, `"enabled":true,"condition":[`+first+`]`, `"enabled":false,"condition":[{"field":"ip","value":"b"},`+first+`]`, ""),
		change(ruleType, update, `"enabled":false,"description":null`, `"enabled":true,"description":""`, ""), false)
	assert.Contains(t, result.Text(false), "  ~ arguments: enabled true -> false (undoes a change made outside this resource)\n"+`  + condition[0]: field "ip", value "b"`+"\n")
	assert.Len(t, result.Resources[0].Changes, 2)
	assert.Equal(t, "undoes_outside_change", kindsOf(result))
}

func TestALongListGetsADiff(t *testing.T) {
	const entries = `"entries":["::1","::2","::3","::4","::5","::6"]`
	result := reviewed(t, change("fastly_ngwaf_account_list", update, entries, strings.Replace(entries, "::6", "::7", 1), ""), "", false)
	assert.Contains(t, result.Text(false), "entries (+1 -1 lines)")
	assert.Contains(t, result.Text(false), "-::6\n      +::7\n")
}

func TestTheOfficialProvidersServicesAndContents(t *testing.T) {
	const newDraft, marked = `,"after_unknown":{"cloned_version":true}`, `,"before_sensitive":{"backend":true},"after_sensitive":{"backend":true}`
	for name, row := range map[string]struct{ changes, dangers, shown string }{
		"a backend": {change("fastly_service_vcl", update, origin(`"address":"a.test","use_ssl":true`), origin(`"address":"b.test","use_ssl":false`), newDraft+marked),
			"weaker_protection", `use_ssl true -> false`},
		"a domain":                 {change("fastly_service_vcl", update, www, site, newDraft), "domain_removed", "in a new version that will be activated"},
		"an argument that we lack": {change("fastly_service_vcl", update, origin(`"later":1`), origin(`"later":2`), newDraft), "", `later "1" -> "2"`},
		"a block that we lack":     {change("fastly_service_vcl", update, site, site+`,"later":[{"name":"n"}]`, newDraft), "", `+ later[0]: name "n"`},
		"an ID that is planned anew": {change("fastly_service_vcl", update, site+`,"dictionary":[{"name":"d","dictionary_id":"i"}]`, site+`,"dictionary":[{"name":"d","force_destroy":true}]`,
			`,"after_unknown":{"cloned_version":true,"dictionary":[{"dictionary_id":true}]}`), "", "force_destroy false -> true"},
		"managed items":           {change(itemsType, update, `"manage_items":true,"items":{"a":"1"}`, `"manage_items":true,"items":{"b":"1"}`, ""), "data_loss", `+ item "b"`},
		"unmanaged items that go": {change(itemsType, destroy, `"manage_items":false,"items":{"a":"1"}`, "", ""), "data_loss", "- item (old name hidden)"},
		"an unmanaged snippet":    {change(snippetContentType, destroy, `"manage_snippets":false,"content":"x"`, "", ""), "", "It will be destroyed."},
	} {
		result := reviewed(t, official(row.changes), "", false)
		assert.Equal(t, row.dangers, kindsOf(result), name)
		assert.Contains(t, result.Text(false), row.shown, name)
	}
}
