//go:build !race

package rules

import (
	"fmt"
	"strings"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

var containerKinds = []string{"dictionary", "acl", "dynamicsnippet", "store"}

var contentsResources = map[string]string{
	"dictionary": "fastly_service_dictionary_items", "acl": "fastly_service_acl_entries",
	"dynamicsnippet": "fastly_service_dynamic_snippet_content", "store": "fastly_configstore_entries",
}

// walkConfig is the configuration of a walk. Only its dictionary has force_destroy, so renaming its ACL or its snippet is refused at first.
type walkConfig struct {
	port, generation int
	activate         bool
	names            map[string]string
	keys             []int
}

func keyText(kind string, key int) string {
	if kind == "acl" {
		return fmt.Sprintf("10.0.%d.%d", key/256, key%256)
	}
	return fmt.Sprint("key", key)
}

func (c walkConfig) hcl() string {
	var items, entries string
	for _, key := range c.keys {
		items += keyText("dictionary", key) + " = \"v\"\n"
		entries += fmt.Sprintf("entry { ip = %q }\n", keyText("acl", key))
	}
	config := site.Config(site.OnPort(c.port)+fmt.Sprintf("activate = %t\n", c.activate)+site.Block("dictionary", c.names["dictionary"], "force_destroy = true")+
		site.Block("acl", c.names["acl"], "")+site.Block("dynamicsnippet", c.names["dynamicsnippet"], `type = "recv"`)) + fmt.Sprintf(`
resource "fastly_configstore" "it" { name = "it" }

resource "terraform_data" "ids" {
  input = {
    generation = %d
    service    = fastly_service.www.id
    dictionary = one(fastly_service.www.dictionary).dictionary_id
    acl        = one(fastly_service.www.acl).acl_id
    snippet    = one(fastly_service.www.dynamicsnippet).snippet_id
    store      = fastly_configstore.it.id
  }
}
`, c.generation)
	const ofService, declared = "service_id = ID.service\n", "ownership = \"declared\"\n"
	for _, kind := range containerKinds {
		body := map[string]string{
			"dictionary":     ofService + declared + "dictionary_id = ID.dictionary\nitems = {\n" + items + "}",
			"acl":            ofService + declared + "acl_id = ID.acl\n" + entries,
			"dynamicsnippet": ofService + fmt.Sprintf("snippet_id = ID.snippet\nmanage_snippets = true\ncontent = \"# %d\"", c.keys[0]),
			"store":          declared + "store_id = ID.store\nentries = {\n" + items + "}",
		}[kind]
		config += fmt.Sprintf("resource %q \"it\" {\n%s\n}\n",
			contentsResources[kind], strings.ReplaceAll(body, "ID.", "terraform_data.ids.output."))
	}
	return config
}

// liveDatum is a key in a container that serves traffic. A snippet that has any content has one datum, with no key.
type liveDatum struct{ kind, container, key string }

func (c walkConfig) declaredData() []liveDatum {
	data := []liveDatum{{kind: "dynamicsnippet", container: c.names["dynamicsnippet"]}}
	for _, key := range c.keys {
		for _, kind := range []string{"dictionary", "acl", "store"} {
			data = append(data, liveDatum{kind, c.names[kind], keyText(kind, key)})
		}
	}
	return data
}

// container is a dictionary, an ACL, a dynamic snippet or a store, as Fastly has it.
type container struct{ kind, name, path string }

func (k *walk) containersOf(version string) (containers []container) {
	for kind, collection := range map[string]string{"dictionary": "dictionary", "acl": "acl", "dynamicsnippet": "snippet"} {
		for _, found := range k.Get(k.Path(version) + "/" + collection).Items() {
			containers = append(containers, container{kind, found.Text("name"), "/service/" + k.ID + "/" + collection + "/" + found.Text("id")})
		}
	}
	return containers
}

func (k *walk) liveContainers() []container {
	return append(k.containersOf(k.Active()), container{kind: "store", path: "/resources/stores/config/" + k.store})
}

// liveData returns what serves traffic, by the path of its container.
func (k *walk) liveData() map[string][]liveDatum {
	data := map[string][]liveDatum{}
	for _, c := range k.liveContainers() {
		data[c.path] = nil
		if c.kind == "dynamicsnippet" && k.Get(c.path).Text("content") != "" {
			data[c.path] = []liveDatum{{kind: c.kind, container: c.name}}
		}
		for _, entry := range c.entries(k.Remote) {
			data[c.path] = append(data[c.path], liveDatum{c.kind, c.name, entry.Text("item_key") + entry.Text("ip")})
		}
	}
	return data
}

func (c container) entries(r site.Remote) []acctest.JSON {
	switch c.kind {
	case "dynamicsnippet":
		return nil
	case "acl":
		return r.Get(c.path + "/entries?per_page=100").Items()
	}
	return r.Get(c.path + "/items").Items()
}

func (c container) add(r site.Remote, key int) {
	switch c.kind {
	case "dynamicsnippet":
	case "acl":
		r.Do("POST", c.path+"/entry", "ip", keyText(c.kind, key))
	default:
		r.Do("POST", c.path+"/item", "item_key", keyText(c.kind, key), "item_value", "theirs")
	}
}

// emptyEverywhere does what a refusal asks for: it deletes the entries of a container, in the active version and in the one in state.
func (k *walk) emptyEverywhere(kind, name string) {
	for _, version := range []string{k.Active(), k.State(site.WWW).Text("cloned_version")} {
		for _, c := range k.containersOf(version) {
			if c.kind != kind || c.name != name {
				continue
			}
			if kind == "dynamicsnippet" {
				k.Do("PUT", c.path, "content", "")
				continue
			}
			for _, entry := range c.entries(k.Remote) {
				k.Do("DELETE", c.path+map[string]string{"acl": "/entry/" + entry.Text("id"), "dictionary": "/item/" + entry.Text("item_key")}[kind])
			}
		}
	}
}
