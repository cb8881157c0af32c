package contents_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/resources/entries"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

func withService(t *testing.T) *resourcetest.Account {
	a := resourcetest.New(t, entries.Types())
	a.MakeService("service")
	return a
}

func TestAnACLFromAFileIsTheSameAsFromACleanOne(t *testing.T) {
	for _, row := range []struct{ create, resourceType, config string }{
		{"POST /service/${service}/version/1/acl name=a", "fastly_service_acl_entries", `service_id = service, acl_id = box, entries = { "\uFEFF!10.0.0.0/8\r" = "a\r" }`},
		{"POST /service/${service}/version/1/acl name=a", "fastly_service_acl_entries", `service_id = service, acl_id = box, entry = [{ ip = "\uFEFF10.0.0.0", subnet = "8\r" }]`},
		{`POST /resources/acls {"name":"a"}`, "fastly_compute_acl_entries", `compute_acl_id = box, entries = { "\uFEFF10.0.0.0/8" = "BLOCK\r" }`},
	} {
		a := withService(t)
		a.Make("box", row.create)
		a.Resource(row.resourceType).Converges(row.config)
		writes := a.Writes()
		assert.Len(t, writes, 1)
		assert.Contains(t, writes[0], `"10.0.0.0`)
		assert.NotContains(t, writes[0], `\r`)
	}
}

func TestAnItemThatKeepsPartOfAFileIsRefusedUnlessItIsLive(t *testing.T) {
	const itemsType, inDictionary = "fastly_service_dictionary_items", "service_id = service, dictionary_id = first, "
	a := withService(t)
	a.Make("first", "POST /service/${service}/version/1/dictionary name=first")
	for config, problem := range map[string]string{
		`"\uFEFFs3cret" = "a"`: "items has text that starts with a byte order mark",
		`"s3cret\r" = "a"`:     "items has text that ends with a carriage return",
		`a = "s3cret\r"`:       "items has text that ends with a carriage return",
		`a = "\uFEFFa\r\nb"`:   "",
	} {
		a.Resource(itemsType).Plan(inDictionary + `items = { ` + config + ` }`).Fails(problem).Hides("s3cret")
	}

	a.Send(`PATCH /service/${service}/dictionary/${first}/items {"items":[{"op":"create","item_key":"a\r","item_value":"1"}]}`)
	r := a.Resource(itemsType)
	r.Import("${service}/${first}").OK()
	r.Converges(inDictionary + `manage_items = true, items = { "a\r" = 2, b = 1 }`)
}

func TestSnippetContentIsSentWithoutAByteOrderMark(t *testing.T) {
	a := withService(t)
	a.Make("snippet", "POST /service/${service}/version/1/snippet name=s&type=recv&dynamic=1")
	a.Resource("fastly_service_dynamic_snippet_content").Converges(`service_id = service, snippet_id = snippet, content = "\uFEFF# a\r\n"`)
	assert.Contains(t, a.Send("GET /service/${service}/snippet/${snippet}"), `"content":"# a\n"`)
}
