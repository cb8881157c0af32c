package review

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/report"
)

// change returns one resource of a plan's JSON. Before and after are the insides of objects, or empty for null.
func change(resourceType, action, before, after, more string) string {
	side := func(members string) string {
		if members == "" {
			return "null"
		}
		return "{" + members + "}"
	}
	return fmt.Sprintf(`{"address":"%[1]s.a","mode":"managed","type":%[1]q,"change":{"actions":[%q],"before":%s,"after":%s%s}}`, resourceType, action, side(before), side(after), more)
}

func reviewed(t *testing.T, changes, drift string, showText bool) report.Report {
	plan, err := planjson.Decode("plan", []byte(`{"format_version":"1.2","planned_values":{},"resource_changes":[`+changes+`],"resource_drift":[`+drift+`]}`))
	require.NoError(t, err)
	schemas, err := fastly.ResourceSchemas()
	require.NoError(t, err)
	return Plan(plan, schemas, showText)
}

const (
	itemsType  = "fastly_service_dictionary_items"
	owned      = `"dictionary_id":"d","imported":false,`
	site       = `"id":"s","name":"site","activate":true,"active_version":1,"cloned_version":1`
	newVersion = `,"after_unknown":{"cloned_version":true,"active_version":true}`
	www        = site + `,"domain":[{"name":"www.example.com"}]`
)

func origin(members string) string { return site + `,"backend":[{"name":"origin",` + members + `}]` }

func TestTheDangersOfAPlan(t *testing.T) {
	service := func(before, after string) string {
		return change("fastly_service_vcl", update, before, after, newVersion)
	}
	for name, row := range map[string]struct{ changes, drift, want string }{
		"an edited backend":        {service(origin(`"port":80`), origin(`"port":81`)), "", "[]"},
		"an undone hotfix":         {service(origin(`"port":81`), origin(`"port":80`)), change("fastly_service_vcl", update, origin(`"port":80`), origin(`"port":81`), ""), "[undoes_outside_change]"},
		"a released draft":         {service(site+`,"cloned_version":2`, site), "", "[releases_draft]"},
		"a removed dictionary":     {service(site+`,"dictionary":[{"name":"d"}]`, site), "", "[data_loss]"},
		"a removed domain":         {service(www, site), "", "[domain_removed]"},
		"a domain that stays live": {service(www, site) + "," + change("fastly_domain", noOp, `"fqdn":"WWW.example.com","service_id":"s"`, `"fqdn":"WWW.example.com","service_id":"s"`, ""), "", "[]"},
		"a destroyed service":      {change("fastly_service_vcl", destroy, www, "", ""), "", "[data_loss domain_removed]"},
		"a reused service":         {change("fastly_service_vcl", destroy, site+`,"reuse":true`, "", ""), "", "[destroys_resource]"},
		"a forgotten service":      {change("fastly_service_vcl", forget, www, "", ""), "", "[]"},
		"a destroyed store":        {change("fastly_kvstore", destroy, `"name":"s"`, "", ""), "", "[data_loss]"},
		"a purge":                  {change("fastly_purge", create, "", `"all":true`, ""), "", "[immediate]"},
		"one in a locked version":  {change("fastly_service_dictionary", destroy, `"name":"d","version":1,"locked":true`, "", ""), "", "[]"},
		"a pinned dictionary":      {change("fastly_service_dictionary", destroy, `"name":"d","version":2,"locked":false`, "", ""), "", "[data_loss]"},
		"a swapped item":           {change(itemsType, update, owned+`"items":{"a":"1"}`, owned+`"items":{"b":"1"}`, ""), "", "[data_loss]"},
		"skip_delete":              {change(itemsType, update, owned+`"items":{"a":"1"}`, owned+`"skip_delete":true`, ""), "", "[]"},
		"an imported item":         {change(itemsType, update, `"imported":true,"items":{"a":"1"}`, `"items":{}`, ""), "", "[]"},
		"items that move":          {change(itemsType, update, owned+`"items":{"a":"1"}`, `"dictionary_id":"e","items":{"a":"1"}`, ""), "", "[data_loss]"},
		"an ACL in the other form": {change("fastly_service_acl_entries", update, owned+`"entry":[{"ip":"10.0.0.1"}]`, owned+`"entries":{"10.0.0.1/32":""}`, ""), "", "[]"},
	} {
		var dangers []report.DangerType
		for _, danger := range reviewed(t, row.changes, row.drift, false).Dangers {
			dangers = append(dangers, danger.Type)
		}
		assert.Equal(t, row.want, fmt.Sprint(dangers), name)
	}
}

func TestEachItemThatChangedOutsideIsToldApart(t *testing.T) {
	for resourceType, contents := range map[string]string{
		itemsType:                    owned + `"manage_items":true,"items":{"10.0.0.1":%q,"10.0.0.2":%q,"10.0.0.3":%q}`,
		"fastly_service_acl_entries": owned + `"manage_entries":true,"entries":{"10.0.0.1":%q,"10.0.0.2":%q,"10.0.0.3":%q}`,
	} {
		stored, live, planned := fmt.Sprintf(contents, "a", "b", "c"), fmt.Sprintf(contents, "x", "b", "y"), fmt.Sprintf(contents, "a", "new", "c")
		result := reviewed(t, change(resourceType, update, live, planned, ""), change(resourceType, update, stored, live, ""), true)
		var got []string
		for _, each := range result.Resources[0].Changes {
			got = append(got, fmt.Sprintf("%s %v>%v %t", each.Name, each.Fields[0].Before, each.Fields[0].After, each.UndoesOutside))
		}
		assert.Equal(t, []string{"10.0.0.1 x>a true", "10.0.0.2 b>new false", "10.0.0.3 y>c true"}, got, resourceType)
	}
}

func TestOldTextIsShownOnRequestAndMarkedTextNever(t *testing.T) {
	backends := func(before, after, marks string) string {
		return change("fastly_service_vcl", update, origin(before), origin(after), newVersion+marks)
	}
	for name, row := range map[string]struct {
		changes   string
		onRequest bool
	}{
		"old text":            {backends(`"share_key":"s3cret"`, `"share_key":"new"`, ""), true},
		"a key from Fastly":   {change(itemsType, update, owned+`"manage_items":true,"items":{"s3cret":"1"}`, owned+`"manage_items":true`, ""), true},
		"a marked set":        {backends(`"address":"old"`, `"address":"s3cret"`, `,"after_sensitive":{"backend":true}`), false},
		"a mark on old state": {backends(`"address":"old"`, `"address":"s3cret"`, `,"before_sensitive":{"backend":true}`), false},
		"a credential":        {backends(`"port":80`, `"ssl_client_key":"s3cret"`, ""), false},
		"a password in a URL": {change(itemsType, create, "", `"items":{"a":"https://user:s3cret@example.com"}`, ""), false},
		"a marked item":       {change(itemsType, create, "", `"items":{"a":"s3cret"}`, `,"after_sensitive":{"items":{"a":true}}`), false},
		"a marked map":        {change(itemsType, create, "", `"items":{"s3cret":"1"}`, `,"after_sensitive":{"items":true}`), false},
		"a marked domain":     {change("fastly_service_vcl", update, site+`,"domains":["s3cret.example.com"]`, site, newVersion+`,"before_sensitive":{"domains":[true]}`), false},
		"a marked name":       {change("fastly_kvstore", destroy, `"name":"s3cret"`, "", `,"before_sensitive":{"name":true}`), false},
		"a pinned attribute":  {change("fastly_service_backend", create, "", `"name":"a","address":"s3cret"`, `,"after_sensitive":{"address":true}`), false},
	} {
		for _, showText := range []bool{false, true} {
			// The report holds only what may be shown, so none of its fields may have the text.
			result := reviewed(t, row.changes, "", showText)
			require.NotEqual(t, nothingChanges, result.Title, name)
			assert.Equal(t, showText && row.onRequest, strings.Contains(fmt.Sprint(result), "s3cret"), "%s: %s", name, result.Text(false))
		}
	}
}
