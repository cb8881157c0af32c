package rules

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
)

// holder is one container at Fastly, with the type of resource that fills it. Every holder takes IP addresses as keys, and
// ALLOW or BLOCK as values.
type holder struct {
	name, resourceType string
	// container has the arguments that name the container, and id its ID.
	container, id string
	importID      func(key string) string
	// manage is the type's boolean for its mode, if it has one.
	manage string
	// perKey is true if each key takes a resource of its own. A snippet has room for one key only.
	perKey, isSnippet bool
	// isHidden is true if Fastly does not show the container's keys.
	isHidden bool

	declare func(table) string
	// put writes outside Terraform, and live reads what the emulator holds.
	put  func(key, value string)
	live func() table
}

// holders is a set of containers that one story runs over at once.
type holders []holder

// newHolders makes a container of each type outside Terraform.
func newHolders(w *acctest.Workspace) holders {
	w.NeedsTerraform("1.11.0")
	service := w.Do("POST", "/service", "name", "holder").Text("id")
	inService := func(collection, name string, more ...string) string {
		return w.Do("POST", "/service/"+service+"/version/1/"+collection, append([]string{"name", name}, more...)...).Text("id")
	}
	store := func(path string) string { return w.Do("POST", "/resources/"+path, "name", "holder").Text("id") }
	return holdersOf(w, holderIDs{
		service: service, dictionary: inService("dictionary", "items"), private: inService("dictionary", "private", "write_only", "1"),
		blocks: inService("acl", "blocks"), acl: inService("acl", "map"), snippet: inService("snippet", "live", "type", "recv", "dynamic", "1"),
		config: store("stores/config"), kv: store("stores/kv"), secret: store("stores/secret"), computeACL: store("acls"),
	})
}

type holderIDs struct{ service, dictionary, private, blocks, acl, snippet, config, kv, secret, computeACL string }

func holdersOf(w *acctest.Workspace, ids holderIDs) holders {
	inService := func(h holder, argument, id string) holder {
		h.id, h.container = id, fmt.Sprintf("service_id = %q\n%s = %q\n", ids.service, argument, id)
		h.importID = func(key string) string { return ids.service + "/" + id + map[bool]string{true: "/" + key}[h.perKey] }
		return h
	}
	inStore := func(h holder, argument, id, suffix string) holder {
		h.id, h.container = id, fmt.Sprintf("%s = %q\n", argument, id)
		h.importID = func(key string) string { return id + suffix + map[bool]string{true: "/" + key}[h.perKey] }
		return h
	}
	dictionary := func(h holder, id string) holder {
		h.put = func(key, value string) {
			w.Do("PUT", "/service/"+ids.service+"/dictionary/"+id+"/item/"+key, "item_value", value)
		}
		h.live = func() table { return w.Emulator().DictionaryItems(ids.service, id) }
		return inService(h, "dictionary_id", id)
	}
	acl := func(name, id string, declare func(table) string) holder {
		c := fixture.Containers{Workspace: w, Service: ids.service, ACL: id}
		return inService(holder{name: name, resourceType: "fastly_service_acl_entries", manage: "manage_entries", declare: declare, live: c.StoredACL, put: func(key, value string) {
			operation := object{"op": "create", "ip": key, "comment": value}
			if id := fixture.TableOf(w.Get(c.ACLPath()+"?per_page=100"), "ip", "id")[key]; id != "" {
				operation["op"], operation["id"] = "update", id
			}
			w.DoJSON("PATCH", c.ACLPath(), object{"entries": []object{operation}})
		}}, "acl_id", id)
	}
	c := fixture.Containers{Workspace: w, Service: ids.service, Snippet: ids.snippet, Store: ids.config, ComputeACL: ids.computeACL}
	return holders{
		dictionary(holder{name: "dictionary", resourceType: "fastly_service_dictionary_items", manage: "manage_items", declare: asMap("items", "")}, ids.dictionary),
		dictionary(holder{name: "private", resourceType: "fastly_service_private_dictionary_item", perKey: true, isHidden: true, declare: asWriteOnly("key")}, ids.private),
		acl("blocks", ids.blocks, func(keys table) (blocks string) {
			for _, key := range slices.Sorted(maps.Keys(keys)) {
				blocks += fmt.Sprintf("entry {\n ip = %q\n comment = %q\n}\n", key, keys[key])
			}
			return blocks + map[bool]string{true: "entries = {}\n"}[blocks == ""]
		}),
		acl("acl", ids.acl, asMap("entries", "")),
		inService(snippetHolder(c), "snippet_id", ids.snippet),
		inStore(holder{
			name: "config", resourceType: "fastly_configstore_entries", manage: "manage_entries", declare: asMap("entries", ""),
			put: func(key, value string) {
				w.Do("PUT", strings.TrimSuffix(c.StorePath(), "s")+"/"+key, "item_value", value)
			},
			live: func() table { return fixture.TableOf(w.Get(c.StorePath()), "item_key", "item_value") },
		}, "store_id", ids.config, "/entries"),
		inStore(computeACLHolder(c), "compute_acl_id", ids.computeACL, "/entries"),
		inStore(kvHolder(w, "/resources/stores/kv/"+ids.kv+"/keys"), "store_id", ids.kv, ""),
		inStore(secretHolder(w, "/resources/stores/secret/"+ids.secret+"/secrets"), "store_id", ids.secret, ""),
	}
}

func mapLiteral(keys table, suffix string) string {
	text := "{\n"
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		text += fmt.Sprintf("%q = %q\n", key+suffix, keys[key])
	}
	return text + "}"
}

func asMap(argument, suffix string) func(table) string {
	return func(keys table) string { return argument + " = " + mapLiteral(keys, suffix) + "\n" }
}

func asWriteOnly(keyArgument string) func(table) string {
	return func(keys table) string {
		return asMap("for_each", "")(keys) + keyArgument + " = each.key\nvalue_wo = each.value\nvalue_wo_version = each.value == \"ALLOW\" ? 1 : 2\n"
	}
}

// snippetHolder keeps the key one as the snippet's content.
func snippetHolder(c fixture.Containers) holder {
	return holder{
		name: "snippet", resourceType: "fastly_service_dynamic_snippet_content", manage: "manage_snippets", isSnippet: true,
		declare: func(keys table) string {
			return fmt.Sprintf("content = %q\n", map[bool]string{true: "# " + keys[fixture.IP1]}[keys[fixture.IP1] != ""])
		},
		put: func(key, value string) {
			if key == fixture.IP1 {
				c.Do("PUT", c.SnippetPath(), "content", "# "+value)
			}
		},
		live: func() table {
			if value, isSet := strings.CutPrefix(c.StoredVCL(), "# "); isSet {
				return table{fixture.IP1: value}
			}
			return nil
		},
	}
}

func computeACLHolder(c fixture.Containers) holder {
	return holder{
		name: "compute", resourceType: "fastly_compute_acl_entries", manage: "manage_entries", declare: asMap("entries", "/32"),
		put: func(key, value string) {
			c.DoJSON("PATCH", c.ComputeACLPath(), object{"entries": []object{{"op": "update", "prefix": key + "/32", "action": value}}})
		},
		live: func() table {
			held := table{}
			for prefix, action := range fixture.TableOf(c.Get(c.ComputeACLPath()).At("entries"), "prefix", "action") {
				held[strings.TrimSuffix(prefix, "/32")] = action
			}
			return held
		},
	}
}

func kvHolder(w *acctest.Workspace, path string) holder {
	return holder{
		name: "kv", resourceType: "fastly_kvstore_items", declare: asMap("items", ""),
		put: func(key, value string) {
			w.DoJSON("PUT", strings.TrimSuffix(path, "keys")+"batch", object{"key": key, "value": []byte(value)})
		},
		live: func() table {
			held := table{}
			for _, key := range w.Get(path).At("data").Each() {
				if status, value := w.Emulator().Do("GET", path+"/"+key, nil); status == http.StatusOK {
					held[key] = string(value)
				}
			}
			return held
		},
	}
}

// secretHolder learns the value behind a new digest from the last write of that secret, because the emulator keeps no secret.
func secretHolder(w *acctest.Workspace, path string) holder {
	var values sync.Map
	return holder{
		name: "secret", resourceType: "fastly_secretstore_secret", perKey: true, declare: asWriteOnly("name"),
		put: func(key, value string) {
			values.Store(w.DoJSON("PUT", path, object{"name": key, "secret": []byte(value)}).Text("digest"), value)
		},
		live: func() table {
			held := table{}
			for name, digest := range fixture.TableOf(w.Get(path+"?limit=100").At("data"), "name", "digest") {
				var last []byte
				for _, request := range w.Emulator().Requests() {
					if request.Path == path && strings.Contains(request.Body, `"`+name+`"`) {
						last, _ = base64.StdEncoding.DecodeString(w.Parse([]byte(request.Body)).Text("secret"))
					}
				}
				value, _ := values.LoadOrStore(digest, string(last))
				held[name] = value.(string)
			}
			return held
		},
	}
}

func (all holders) where(keep func(holder) bool) holders {
	return slices.DeleteFunc(slices.Clone(all), func(h holder) bool { return !keep(h) })
}

func hasModes(h holder) bool    { return h.manage != "" }
func hasManyKeys(h holder) bool { return !h.isSnippet }
func isReadable(h holder) bool  { return !h.isHidden }

func (h holder) address(name string) string { return h.resourceType + "." + h.name + "_" + name }

// config declares keys in each container. In arguments, MANAGE stands for each type's boolean.
func (all holders) config(name string, keys table, arguments ...string) (config string) {
	for _, h := range all {
		config += fmt.Sprintf("resource %q \"%s_%s\" {\n%s%s%s\n}\n", h.resourceType, h.name, name, h.container, h.declare(keys),
			strings.ReplaceAll(strings.Join(arguments, "\n"), "MANAGE", h.manage))
	}
	return config
}

// each formats a block, or a flag, for the resource of each container.
func (all holders) each(format string, names ...string) (texts []string) {
	for _, h := range all {
		addresses := make([]any, len(names))
		for i, name := range names {
			addresses[i] = h.address(name)
		}
		texts = append(texts, fmt.Sprintf(format, addresses...))
	}
	return texts
}

// instance returns the address of the resource that has the key one.
func (h holder) instance(name string) string {
	return h.address(name) + map[bool]string{true: `["` + fixture.IP1 + `"]`}[h.perKey]
}

// conflicts is failures for an error that either of two resources may report. That of a removed resource has no address.
func (all holders) conflicts(phrase string) []string {
	phrases := []string{phrase}
	for _, h := range all {
		phrases = append(phrases, h.id+", one resource would delete")
	}
	return phrases
}

// failures returns what the errors say if a resource of each container has one.
func (all holders) failures(phrase string) []string {
	phrases := []string{phrase}
	for _, h := range all {
		phrases = append(phrases, "with "+h.address(""))
	}
	return phrases
}

func (all holders) put(key, value string) {
	for _, h := range all {
		h.put(key, value)
	}
}

// live returns what the emulator holds, by container and key.
func (all holders) live() table {
	held := table{}
	for _, h := range all {
		for key, value := range h.live() {
			held[h.name+" "+key] = value
		}
	}
	return held
}

// holding returns what live does if each container has keys.
func (all holders) holding(keys table) table {
	held := table{}
	for _, h := range all {
		for key, value := range keys {
			if key == fixture.IP1 || !h.isSnippet {
				held[h.name+" "+key] = value
			}
		}
	}
	return held
}
