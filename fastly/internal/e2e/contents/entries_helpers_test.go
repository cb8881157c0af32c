package contents

import (
	"fmt"
	"net/http"
	"strings"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
)

// containers is a workspace with one container of each kind, made outside Terraform.
type containers struct{ fixture.Containers }

func newContainers(w *acctest.Workspace) containers {
	c := containers{fixture.Containers{Workspace: w, Service: w.Do("POST", "/service", "name", "www").Text("id")}}
	draft := "/service/" + c.Service + "/version/1"
	c.Dictionary = w.Do("POST", draft+"/dictionary", "name", "items").Text("id")
	c.ACL = w.Do("POST", draft+"/acl", "name", "entries").Text("id")
	c.Snippet = w.Do("POST", draft+"/snippet", "name", "live", "type", "recv", "dynamic", "1").Text("id")
	c.Store = w.Do("POST", "/resources/stores/config", "name", "settings").Text("id")
	c.ComputeACL = w.Do("POST", "/resources/acls", "name", "ranges").Text("id")
	w.Emulator().ResetRequests()
	return c
}

func (c containers) itemsPath() string {
	return "/service/" + c.Service + "/dictionary/" + c.Dictionary + "/items"
}

func (c containers) itemsConfig(name, body string) string {
	return fmt.Sprintf("resource \"fastly_service_dictionary_items\" %q {\n service_id = %q\n dictionary_id = %q\n%s\n}\n", name, c.Service, c.Dictionary, body)
}

func (c containers) aclConfig(body string) string {
	return fmt.Sprintf("resource \"fastly_service_acl_entries\" \"x\" {\n service_id = %q\n acl_id = %q\n%s\n}\n", c.Service, c.ACL, body)
}

func (c containers) configStoreConfig(body string) string {
	return fmt.Sprintf("resource \"fastly_configstore_entries\" \"x\" {\n store_id = %q\n%s\n}\n", c.Store, body)
}

func (c containers) computeACLConfig(body string) string {
	return fmt.Sprintf("resource \"fastly_compute_acl_entries\" \"x\" {\n compute_acl_id = %q\n%s\n}\n", c.ComputeACL, body)
}

func (c containers) snippetConfig(manage bool, vcl string) string {
	return fmt.Sprintf("resource \"fastly_service_dynamic_snippet_content\" \"x\" {\n service_id = %q\n snippet_id = %q\n manage_snippets = %t\n content = %q\n}\n",
		c.Service, c.Snippet, manage, vcl)
}

var entriesAddresses = []string{"fastly_service_dictionary_items.x", "fastly_service_acl_entries.x", "fastly_configstore_entries.x", "fastly_compute_acl_entries.x"}

// configForEach declares the same entries in a dictionary, an ACL, a config store and a Compute ACL.
// Each entry maps an IP address to ALLOW or BLOCK, which all four can hold.
func (c containers) configForEach(mode string, entries table) string {
	var plain, cidr, blocks strings.Builder
	for address, action := range entries {
		fmt.Fprintf(&plain, "%q = %q\n", address, action)
		fmt.Fprintf(&cidr, "\"%s/32\" = %q\n", address, action)
		fmt.Fprintf(&blocks, "entry {\n ip = %q\n comment = %q\n}\n", address, action)
	}
	return c.itemsConfig("x", strings.Replace(mode, "_entries", "_items", 1)+"\nitems = {\n"+plain.String()+"}") +
		c.aclConfig(mode+"\n"+blocks.String()) +
		c.configStoreConfig(mode+"\nentries = {\n"+plain.String()+"}") +
		c.computeACLConfig(mode+"\nentries = {\n"+cidr.String()+"}")
}

// putInEach writes an entry to all four containers outside Terraform. An empty action deletes the entry.
func (c containers) putInEach(address, action string) {
	item, rule, block := object{"op": "upsert", "item_key": address, "item_value": action}, object{"op": "update", "prefix": address + "/32", "action": action},
		object{"op": "create", "ip": address, "comment": action}
	for _, held := range c.Get(c.ACLPath()).Items() {
		if held.Text("ip") == address {
			block["op"], block["id"] = "update", held.Text("id")
		}
	}
	if action == "" {
		item["op"], rule["op"], block["op"] = "delete", "delete", "delete"
	}
	c.DoJSON(http.MethodPatch, c.itemsPath(), object{"items": []object{item}})
	c.DoJSON(http.MethodPatch, c.StorePath(), object{"items": []object{item}})
	c.DoJSON(http.MethodPatch, c.ComputeACLPath(), object{"entries": []object{rule}})
	c.DoJSON(http.MethodPatch, c.ACLPath(), object{"entries": []object{block}})
}

func (c containers) storedItems() table {
	return fixture.TableOf(c.Get(c.itemsPath()+"?per_page=1000"), "item_key", "item_value")
}

// storedInEach returns what the emulator holds in each of the four containers.
func (c containers) storedInEach() []table {
	ranges := table{}
	for prefix, action := range fixture.TableOf(c.Get(c.ComputeACLPath()).At("entries"), "prefix", "action") {
		ranges[strings.TrimSuffix(prefix, "/32")] = action
	}
	return []table{c.storedItems(), fixture.TableOf(c.Get(c.ACLPath()), "ip", "comment"), fixture.TableOf(c.Get(c.StorePath()), "item_key", "item_value"), ranges}
}

func sameInEach(each table) []table { return []table{each, each, each, each} }

func renamed(config, name string) string { return strings.ReplaceAll(config, `"x" {`, `"`+name+`" {`) }
