package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// servedDomains has the name of the service that serves each classic and each versionless domain.
func servedDomains(w *acctest.Workspace) table {
	served, names := table{}, map[string]string{}
	for _, service := range w.Get("/service").Items() {
		r := remote{w, service.Text("id")}
		if names[r.id] = service.Text("name"); r.active() != "" {
			for _, name := range r.live("domain").Each("name") {
				served["classic "+name] = names[r.id]
			}
		}
	}
	for _, domain := range w.Get(domainsPath).At("data").Items() {
		if id := domain.Text("service_id"); id != "" {
			served["versionless "+domain.Text("fqdn")] = names[id]
		}
	}
	return served
}

func serviceNamed(resourceType, name, body string) string {
	return fmt.Sprintf("resource %q %q {\nname = %[2]q\nforce_destroy = true\n%s\n%s\n}\n", resourceType, name, origin, body)
}

func plainService(name, body string) string { return serviceNamed("fastly_service", name, body) }

func versionless(label, fqdn, body string) string {
	return fmt.Sprintf("resource \"fastly_domain\" %q {\nfqdn = %q\n%s\n}\n", label, fqdn, body)
}

func linkOf(label, body string) string {
	return fmt.Sprintf("resource \"fastly_domain_service_link\" %q {\ndomain_id = fastly_domain.a.id\n%s%s\n}\n", label, toWWW, body)
}

const (
	toWWW       = "service_id = fastly_service.www.id\n"
	laterDomain = `resource "terraform_data" "later" { input = "moving.example.com" }` + "\n"
)

// domainRow is a change that has to be refused. The steps are the way out, and each of them has to leave the domain served.
func domainRow(name, before, after, refusal string, steps ...string) ruleRow {
	return ruleRow{"domain: " + name, func(t *testing.T, w *acctest.Workspace) ruleChange {
		w.Alias()
		w.ApplyOnly(before)
		return ruleChange{Config: after, PlanRefuses: []string{refusal}, Live: func() table { return servedDomains(w) }, Then: func() {
			for _, step := range steps {
				if label, forgets := strings.CutPrefix(step, "state rm "); forgets {
					w.Must("state", "rm", label)
					continue
				}
				w.Apply(step)
				served := servedDomains(w)
				assert.NotEmpty(t, served["classic moving.example.com"]+served["versionless moving.example.com"])
			}
		}}
	}}
}

func init() {
	const moving, elsewhere, gap, linked = "moving.example.com", "lets only one service have a domain", "so no service would serve it", "already linked to service"
	for _, resourceType := range []string{"fastly_service", "fastly_service_vcl"} {
		giver, receiver := serviceNamed(resourceType, "www", movingDomain), func(body string) string { return serviceNamed(resourceType, "shop", body) }
		emptied := serviceNamed(resourceType, "www", "domains = []")
		addRows(orderIsRefused,
			domainRow("a block moves between two of "+resourceType, giver+receiver(""), emptied+receiver(movingDomain), elsewhere),
			domainRow("a listed name moves to another alias of "+resourceType, giver+receiver(otherAlias), emptied+receiver(otherAlias+"\n"+domainList(moving)), elsewhere),
			domainRow("a "+resourceType+" is renamed", giver, receiver(movingDomain), elsewhere))
	}
	classic, bare := plainService("www", movingDomain), plainService("www", "domains = []")
	own, unlinked, link := versionless("a", moving, toWWW), versionless("a", moving, ""), linkOf("a", "")
	toShop := versionless("a", moving, "service_id = fastly_service.shop.id")
	const overwrite, pinnedOnly = "allow_overwrite = true\n", "resource \"fastly_service\" \"pinned\" { name = \"pinned\" }\n"
	pinnedDomain := fmt.Sprintf("resource \"fastly_service_domain\" \"a\" {\nservice_id = fastly_service.pinned.id\nversion = 1\nname = %q\n}\n", moving)
	for name, resources := range map[string]string{"fastly_domain": own, "link": unlinked + link} {
		addRows(deleteRemovesOnlyDeclared, ruleRow{"domain: someone has relinked that of a " + name, func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(bare + plainService("shop", "") + resources)
			w.DoJSON("PATCH", domainsPath+"/"+w.IDOf("fastly_domain.a"), object{"service_id": w.IDOf("fastly_service.shop")})
			w.Must("apply", "-refresh-only", "-auto-approve")
			change := ruleChange{Config: bare + plainService("shop", ""), ApplyRefuses: []string{"did not make that link"}, Live: func() table { return servedDomains(w) }}
			if name == "link" {
				change.PlanRefuses, change.ApplyRefuses = change.ApplyRefuses, nil
			}
			return change
		}})
	}
	addRows(orderIsRefused,
		domainRow("an unknown name moves", classic, bare+laterDomain+plainService("shop", "domains = [terraform_data.later.output]"), "not known until apply"),
		domainRow("a block becomes a pinned resource of another service", classic+pinnedOnly, bare+pinnedOnly+pinnedDomain, elsewhere),
		ruleRow{"domain: it moves to a service that is not active", func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(bare + own + plainService("shop", "activate = false"))
			return ruleChange{Config: bare + toShop + plainService("shop", "activate = false"), ApplyRefuses: []string{"has no active version"}, Live: func() table { return servedDomains(w) }}
		}},
		domainRow("a block becomes a fastly_domain", classic, bare+own, gap, classic+own, bare+own),
		domainRow("a block becomes a link", classic+unlinked, bare+unlinked+link, gap, classic+unlinked+link, bare+unlinked+link),
		domainRow("a fastly_domain becomes a block", bare+own, classic, gap, classic+own, classic),
		domainRow("a link becomes a block", bare+unlinked+link, classic+unlinked, gap),
		domainRow("a link becomes service_id, with allow_overwrite", bare+unlinked+link, bare+versionless("a", moving, toWWW+overwrite), gap),
		domainRow("a fastly_domain is renamed, with allow_overwrite", bare+own, bare+versionless("b", moving, toWWW+overwrite), gap),
		domainRow("a fastly_domain leaves a service that is destroyed", bare+own, plainService("shop", "")+toShop, gap, bare+plainService("shop", "")+toShop, plainService("shop", "")+toShop))
	addRows(createTakesNothing,
		domainRow("a block is added that another service has", classic, classic+plainService("shop", movingDomain), elsewhere),
		domainRow("a block is added that is linked to another service", bare+own, bare+own+plainService("shop", movingDomain), elsewhere),
		domainRow("a link becomes service_id", bare+unlinked+link, bare+own, linked,
			"state rm fastly_domain_service_link.a", bare+versionless("a", moving, toWWW+overwrite), bare+own),
		domainRow("service_id becomes a link", bare+own, bare+unlinked+link, linked,
			"state rm fastly_domain.a", bare+versionless("a", moving, overwrite)+linkOf("a", overwrite), bare+unlinked+link),
		domainRow("a fastly_domain is linked past the service that has the block", classic+plainService("shop", ""), classic+plainService("shop", "")+toShop, "as a classic domain",
			classic+plainService("shop", "")+own, bare+plainService("shop", "")+own, bare+plainService("shop", "")+toShop),
		domainRow("a link is made past the service that has the block", bare+plainService("shop", movingDomain)+unlinked, bare+plainService("shop", movingDomain)+unlinked+link, "as a classic domain"),
		domainRow("a fastly_domain is renamed under another alias", bare+own, bare+versionless("b", moving, toWWW+otherAlias), linked),
		domainRow("a link is renamed under another alias", bare+unlinked+link, bare+unlinked+linkOf("b", otherAlias), linked))
	addRows(deleteRemovesOnlyDeclared,
		domainRow("the configuration has neither form", classic, plainService("www", ""), "set domains = [] to delete them"),
		ruleRow{"domain: an import finds a link that the configuration lacks", func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(bare + own)
			id := w.IDOf("fastly_domain.a")
			w.Must("state", "rm", "fastly_domain.a")
			w.Must("import", "fastly_domain.a", id)
			return ruleChange{Config: bare + unlinked, PlanRefuses: []string{"this plan would unlink it"}, Live: func() table { return servedDomains(w) }}
		}},
		ruleRow{"domain: someone else has linked it", func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(bare + unlinked)
			w.DoJSON("PATCH", domainsPath+"/"+w.IDOf("fastly_domain.a"), object{"service_id": w.IDOf(www)})
			return ruleChange{Config: bare, ApplyRefuses: []string{"this resource did not make that link"}, Live: func() table { return servedDomains(w) }}
		}})
}

// liveSnippets has the content of each dynamic snippet of the active version.
func (r remote) liveSnippets() table {
	contents := table{}
	for _, snippet := range r.live("snippet").Items() {
		if snippet.Text("dynamic") == "1" {
			contents[snippet.Text("name")] = r.Get("/service/" + r.id + "/snippet/" + snippet.Text("id")).Text("content")
		}
	}
	return contents
}

func (r remote) writeSnippet(name, content string) {
	r.Do("PUT", "/service/"+r.id+"/snippet/"+r.live("snippet").Text(name, "id"), "content", content)
}

func dynamicSnippet(name, arguments string) string {
	return block("dynamicsnippet", name, `type = "recv"; `+arguments)
}

func init() {
	const declared, undeclared = `content = "# ours"`, "content that its configuration did not declare"
	for name, after := range map[string]string{"removed": "", "renamed": dynamicSnippet("t", declared)} {
		addRows(deleteRemovesOnlyDeclared, ruleRow{"service: a dynamic snippet that someone edited is " + name, func(t *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(site(dynamicSnippet("s", declared)))
			r := remoteOf(w, www)
			r.writeSnippet("s", "# hunter2")
			return ruleChange{Config: site(after), PlanRefuses: []string{undeclared}, Hidden: []string{"hunter2"}, Live: r.liveSnippets, Then: func() {
				w.ApplyOnly(site(dynamicSnippet("s", declared+"; force_destroy = true")))
				w.Apply(site(after))
				assert.NotContains(t, r.liveSnippets(), "s")
			}}
		}})
	}
	for name, c := range map[string][2]string{"removed": {"", undeclared}, "emptied": {dynamicSnippet("s", `content = ""`), "has never declared its content"}} {
		addRows(deleteRemovesOnlyDeclared, ruleRow{"service: an imported dynamic snippet is " + name, func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(site(dynamicSnippet("s", "")))
			r := remoteOf(w, www)
			r.writeSnippet("s", "# theirs")
			w.Must("state", "rm", www)
			w.Must("import", www, r.id)
			return ruleChange{Config: site(c[0]), PlanRefuses: []string{c[1]}, Live: r.liveSnippets}
		}})
	}
	for name, c := range map[string]struct {
		after string
		want  table
	}{
		"an empty content empties a dynamic snippet":        {dynamicSnippet("s", `content = ""`), table{"s": ""}},
		"a content that is left out leaves a snippet alone": {dynamicSnippet("s", "priority = 5"), table{"s": "# ours"}},
		"a snippet that has only what it declared goes":     {"", table{}},
	} {
		addRows(successMeansLive, ruleRow{"service: " + name, func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(site(dynamicSnippet("s", declared)))
			return ruleChange{Config: site(c.after), Live: remoteOf(w, www).liveSnippets, Want: c.want}
		}})
	}
	addRows(deleteRemovesOnlyDeclared, ruleRow{"service: the official provider's empty content is no edit", func(t *testing.T, w *acctest.Workspace) ruleChange {
		config := siteOf("fastly_service_vcl", dynamicSnippet("s", `content = ""`))
		w.ApplyOnly(config)
		r := remoteOf(w, "fastly_service_vcl.www")
		r.writeSnippet("s", "# theirs")
		state := w.Parse([]byte(w.Read("terraform.tfstate")))
		delete(state.At("resources", "0", "instances", "0").Value.(object), "private")
		official, err := json.Marshal(state.Value)
		require.NoError(t, err)
		w.Write("terraform.tfstate", string(official))
		return ruleChange{Config: strings.Replace(config, "domain {", origin+"domain {", 1), Live: r.liveSnippets}
	}})
}

func init() {
	const lookup = `table.contains(d, "k")`
	dictionary, acl := block("dictionary", "d", ""), block("acl", "d", "")
	for name, c := range map[string]struct{ container, user string }{
		"a dictionary that a snippet":         {dictionary, block("snippet", "s", fmt.Sprintf(`type = "recv"; content = %q`, "if ("+lookup+") { esi;}"))},
		"a dictionary that a dynamic snippet": {dictionary, dynamicSnippet("s", fmt.Sprintf("content = %q", "if ("+lookup+") { esi;}"))},
		"a dictionary that a header":          {dictionary, block("header", "h", `type = "request"; action = "set"; destination = "http.A"; source = "table.lookup(d, req.url)"`)},
		"an ACL that a condition":             {acl, block("condition", "c", `type = "REQUEST"; statement = "client.ip ~ d"`)},
	} {
		addRows(orderIsRefused, ruleRow{"service: " + name + " uses is removed with its entries", func(t *testing.T, w *acctest.Workspace) ruleChange {
			entries, path := itemsOfD, "/dictionary/%s/items"
			if c.container == acl {
				entries, path = `resource "fastly_service_acl_entries" "d" {
					service_id = fastly_service.www.id
					acl_id     = one(fastly_service.www.acl).acl_id
					entry { ip = "192.0.2.1" }
				}`, "/acl/%s/entries"
			}
			w.ApplyOnly(site(c.container+c.user) + entries)
			r, kind := remoteOf(w, www), strings.Split(path, "/")[1]
			path = "/service/" + r.id + fmt.Sprintf(path, r.live(kind).Text("d", "id"))
			return ruleChange{
				Config: site(""), PlanRefuses: []string{"the active version uses it", "first stop using it"},
				Live: func() table { return table{"entries": fmt.Sprint(len(w.Get(path).Items())), "version": r.active()} },
				Then: func() {
					w.ApplyOnly(site(strings.Replace(c.container, "}", "force_destroy = true\n}", 1)+c.user) + entries)
					w.PlanFails(site(""), "first stop using it")
					w.ApplyOnly(site(c.container+block("snippet", "note", `type = "recv"; content = "# table.lookup(d, req.url)"`)) + entries)
					w.Apply(site(""))
					assert.Empty(t, r.live(kind).Items())
				},
			}
		}})
	}
}

func init() {
	// Fastly answers each of these writes with a success, and drops it.
	for name, c := range map[string]struct{ before, after, write, reply, refusal string }{
		"snippet content": {dynamicSnippet("s", `content = "# a"`), dynamicSnippet("s", `content = "# b"`), `^PUT /service/\w+/snippet/`, `{"content":"# b"}`, "the content that was sent"},
		"comment":         {`comment = "a"`, `comment = "b"`, `^PUT /service/\w+$`, `{"comment":"b"}`, "what was sent"},
		"version_comment": {`version_comment = "a"`, `version_comment = "b"`, `^PUT .*/version/1$`, `{"comment":"b"}`, "what was sent"},
		"product":         {"", "product_enablement { websockets = true }", `^PUT /enabled-products`, `{"product":{}}`, "does not read back"},
		"backend":         {onPort(1), onPort(2), `^PUT .*/backend/origin`, `{"name":"origin","port":1}`, "is not what was planned"},
	} {
		addRows(successMeansLive, ruleRow{"service: a dropped write of a " + name, func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(site(c.before))
			w.Emulator().Inject(func(request emulator.Request) *emulator.Fault {
				if regexp.MustCompile(c.write).MatchString(request.Method + " " + request.Path) {
					return &emulator.Fault{Status: http.StatusOK, Body: c.reply}
				}
				return nil
			})
			r := remoteOf(w, www)
			return ruleChange{Config: site(c.after), ApplyRefuses: []string{c.refusal}, Live: func() table { return table{"version": r.active()} }}
		}})
	}
	for name, hash := range map[string]string{"no hash": "", "another kind of hash": `source_code_hash = filesha512("app.tar.gz")`} {
		addRows(successMeansLive, ruleRow{"service: a package with " + name + " is rebuilt after the plan", func(t *testing.T, w *acctest.Workspace) ruleChange {
			config := site(fmt.Sprintf("type = \"compute\"\npackage {\nfilename = %q\n%s\n}", w.Package("app.tar.gz", "first"), hash))
			w.ApplyOnly(config)
			r := remoteOf(w, www)
			live := func() table { return table{"code": r.live("package").Text("metadata", "files_hash")} }
			first := live()
			w.Package("app.tar.gz", "reviewed")
			w.Must("plan", "-out=reviewed.tfplan")
			w.Package("app.tar.gz", "never reviewed")
			assert.NotZero(t, w.Run("apply", "reviewed.tfplan").Status)
			require.Equal(t, first, live())

			// This build comes later still, when the apply has checked the file and is about to upload it.
			on(w, "PUT /clone", func() *emulator.Fault { w.Package("app.tar.gz", "later still"); return nil })
			return ruleChange{Config: config, ApplyRefuses: []string{"is not the package that the plan saw"}, Live: live}
		}})
	}
}

func init() {
	for name, c := range map[string]struct{ names, plan, apply string }{
		"is no name":            {names: `"https://hunter2.example.com"`, plan: "domains[0]"},
		"is given twice":        {names: `"hunter2.example.com", null, "hunter2.example.com"`, plan: "domains[2]"},
		"is on another service": {names: `"hunter2.example.org"`, plan: "domains[0]"},
		"is refused by Fastly":  {names: `"hunter2.example.com"`, apply: "creating domain (domains[0])"},
	} {
		addRows(onlyHarmlessIsPrinted, ruleRow{"service: a sensitive domain " + name, func(_ *testing.T, w *acctest.Workspace) ruleChange {
			other := serviceNamed("fastly_service", "other", `domains = sensitive(["hunter2.example.org"])`)
			w.ApplyOnly(site("") + other)
			change := ruleChange{Config: site("domains = sensitive(["+c.names+"])") + other, Hidden: []string{"hunter2"}, Live: func() table { return servedDomains(w) }}
			if c.plan != "" {
				change.PlanRefuses = []string{c.plan}
				return change
			}
			on(w, "POST /domain", with(emulator.Fault{Status: http.StatusBadRequest, Body: `{"msg":"Bad request","detail":"Domain 'hunter2.example.com' is owned by another customer"}`}))
			change.ApplyRefuses = []string{c.apply}
			return change
		}})
	}
}
