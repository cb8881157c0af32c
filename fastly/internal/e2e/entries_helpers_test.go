package e2e

import (
	"fmt"
	"net/http"
	"strings"

	"terraform-provider-fastly/fastly/internal/acctest"
)

type table = map[string]string

// containers is a workspace with one container of each kind, made outside Terraform.
type containers struct {
	*acctest.Workspace
	service, dictionary, acl, snippet, store, computeACL string
}

func newContainers(w *acctest.Workspace) containers {
	c := containers{Workspace: w, service: w.Do("POST", "/service", "name", "www").Text("id")}
	draft := "/service/" + c.service + "/version/1"
	c.dictionary = w.Do("POST", draft+"/dictionary", "name", "items").Text("id")
	c.acl = w.Do("POST", draft+"/acl", "name", "entries").Text("id")
	c.snippet = w.Do("POST", draft+"/snippet", "name", "live", "type", "recv", "dynamic", "1").Text("id")
	c.store = w.Do("POST", "/resources/stores/config", "name", "settings").Text("id")
	c.computeACL = w.Do("POST", "/resources/acls", "name", "ranges").Text("id")
	w.Emulator().ResetRequests()
	return c
}

func (c containers) itemsPath() string {
	return "/service/" + c.service + "/dictionary/" + c.dictionary + "/items"
}
func (c containers) aclPath() string     { return "/service/" + c.service + "/acl/" + c.acl + "/entries" }
func (c containers) storePath() string   { return "/resources/stores/config/" + c.store + "/items" }
func (c containers) rangesPath() string  { return "/resources/acls/" + c.computeACL + "/entries" }
func (c containers) snippetPath() string { return "/service/" + c.service + "/snippet/" + c.snippet }

func (c containers) items(name, body string) string {
	return fmt.Sprintf("resource \"fastly_service_dictionary_items\" %q {\n service_id = %q\n dictionary_id = %q\n%s\n}\n", name, c.service, c.dictionary, body)
}

func (c containers) entries(body string) string {
	return fmt.Sprintf("resource \"fastly_service_acl_entries\" \"x\" {\n service_id = %q\n acl_id = %q\n%s\n}\n", c.service, c.acl, body)
}

func (c containers) settings(body string) string {
	return fmt.Sprintf("resource \"fastly_configstore_entries\" \"x\" {\n store_id = %q\n%s\n}\n", c.store, body)
}

func (c containers) ranges(body string) string {
	return fmt.Sprintf("resource \"fastly_compute_acl_entries\" \"x\" {\n compute_acl_id = %q\n%s\n}\n", c.computeACL, body)
}

func (c containers) content(manage bool, vcl string) string {
	return fmt.Sprintf("resource \"fastly_service_dynamic_snippet_content\" \"x\" {\n service_id = %q\n snippet_id = %q\n manage_snippets = %t\n content = %q\n}\n",
		c.service, c.snippet, manage, vcl)
}

var allFour = []string{"fastly_service_dictionary_items.x", "fastly_service_acl_entries.x", "fastly_configstore_entries.x", "fastly_compute_acl_entries.x"}

// fourWith declares the same entries in each of the four containers. An entry is an address, and ALLOW or BLOCK.
func (c containers) fourWith(mode string, entries table) string {
	var plain, cidr, blocks strings.Builder
	for address, action := range entries {
		fmt.Fprintf(&plain, "%q = %q\n", address, action)
		fmt.Fprintf(&cidr, "\"%s/32\" = %q\n", address, action)
		fmt.Fprintf(&blocks, "entry {\n ip = %q\n comment = %q\n}\n", address, action)
	}
	return c.items("x", strings.Replace(mode, "_entries", "_items", 1)+"\nitems = {\n"+plain.String()+"}") +
		c.entries(mode+"\n"+blocks.String()) +
		c.settings(mode+"\nentries = {\n"+plain.String()+"}") +
		c.ranges(mode+"\nentries = {\n"+cidr.String()+"}")
}

// putInFour writes an entry outside Terraform, or with no action deletes it.
func (c containers) putInFour(address, action string) {
	item, rule, block := object{"op": "upsert", "item_key": address, "item_value": action}, object{"op": "update", "prefix": address + "/32", "action": action},
		object{"op": "create", "ip": address, "comment": action}
	for _, held := range c.Get(c.aclPath()).Items() {
		if held.Text("ip") == address {
			block["op"], block["id"] = "update", held.Text("id")
		}
	}
	if action == "" {
		item["op"], rule["op"], block["op"] = "delete", "delete", "delete"
	}
	c.DoJSON(http.MethodPatch, c.itemsPath(), object{"items": []object{item}})
	c.DoJSON(http.MethodPatch, c.storePath(), object{"items": []object{item}})
	c.DoJSON(http.MethodPatch, c.rangesPath(), object{"entries": []object{rule}})
	c.DoJSON(http.MethodPatch, c.aclPath(), object{"entries": []object{block}})
}

func tableOf(list acctest.JSON, key, value string) table {
	held := table{}
	for _, row := range list.Items() {
		held[row.Text(key)] = row.Text(value)
	}
	return held
}

func (c containers) heldItems() table {
	return tableOf(c.Get(c.itemsPath()+"?per_page=1000"), "item_key", "item_value")
}

func (c containers) heldInFour() []table {
	ranges := table{}
	for prefix, action := range tableOf(c.Get(c.rangesPath()).At("entries"), "prefix", "action") {
		ranges[strings.TrimSuffix(prefix, "/32")] = action
	}
	return []table{c.heldItems(), tableOf(c.Get(c.aclPath()), "ip", "comment"), tableOf(c.Get(c.storePath()), "item_key", "item_value"), ranges}
}

func four(each table) []table { return []table{each, each, each, each} }
