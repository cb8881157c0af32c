package rules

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
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func serviceNamed(resourceType, name, body string) string {
	return fmt.Sprintf("resource %q %q {\nname = %[2]q\nforce_destroy = true\n%s\n%s\n}\n", resourceType, name, site.Origin, body)
}

func plainService(name, body string) string { return serviceNamed("fastly_service", name, body) }

const (
	laterDomain = `resource "terraform_data" "later" { input = "moving.example.com" }` + "\n"
)

// domainRow is a change that has to be refused. The steps are the way out, and each of them has to leave the domain served.
func domainRow(name, before, after, refusal string, steps ...string) ruleRow {
	return ruleRow{"domain: " + name, func(t *testing.T, w *acctest.Workspace) ruleChange {
		w.Alias()
		w.ApplyOnly(before)
		return ruleChange{Config: after, PlanRefuses: []string{refusal}, Live: func() table { return site.ServedDomains(w) }, Then: func() {
			for _, step := range steps {
				if label, forgets := strings.CutPrefix(step, "state rm "); forgets {
					w.Must("state", "rm", label)
					continue
				}
				w.Apply(step)
				served := site.ServedDomains(w)
				assert.NotEmpty(t, served["classic moving.example.com"]+served["versionless moving.example.com"])
			}
		}}
	}}
}

func init() {
	const moving, elsewhere, gap, linked = "moving.example.com", "lets only one service have a domain", "so no service would serve it", "already linked to service"
	for _, resourceType := range []string{"fastly_service", "fastly_service_vcl"} {
		giver, receiver := serviceNamed(resourceType, "www", site.MovingDomain), func(body string) string { return serviceNamed(resourceType, "shop", body) }
		emptied := serviceNamed(resourceType, "www", "domains = []")
		addRows(orderIsRefused,
			domainRow("a block moves between two of "+resourceType, giver+receiver(""), emptied+receiver(site.MovingDomain), elsewhere),
			domainRow("a listed name moves to another alias of "+resourceType, giver+receiver(otherAlias), emptied+receiver(otherAlias+"\n"+site.DomainList(moving)), elsewhere),
			domainRow("a "+resourceType+" is renamed", giver, receiver(site.MovingDomain), elsewhere))
	}
	classic, bare := plainService("www", site.MovingDomain), plainService("www", "domains = []")
	own, unlinked, link := site.Versionless("a", moving, site.ToWWW), site.Versionless("a", moving, ""), site.LinkOf("a", "")
	toShop := site.Versionless("a", moving, "service_id = fastly_service.shop.id")
	const overwrite, pinnedOnly = "allow_overwrite = true\n", "resource \"fastly_service\" \"pinned\" { name = \"pinned\" }\n"
	pinnedDomain := fmt.Sprintf("resource \"fastly_service_domain\" \"a\" {\nservice_id = fastly_service.pinned.id\nversion = 1\nname = %q\n}\n", moving)
	for name, resources := range map[string]string{"fastly_domain": own, "link": unlinked + link} {
		addRows(deleteRemovesOnlyDeclared, ruleRow{"domain: someone has relinked that of a " + name, func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(bare + plainService("shop", "") + resources)
			w.DoJSON("PATCH", site.DomainsPath+"/"+w.IDOf("fastly_domain.a"), object{"service_id": w.IDOf("fastly_service.shop")})
			w.Must("apply", "-refresh-only", "-auto-approve")
			change := ruleChange{Config: bare + plainService("shop", ""), ApplyRefuses: []string{"did not make that link"}, Live: func() table { return site.ServedDomains(w) }}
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
			return ruleChange{Config: bare + toShop + plainService("shop", "activate = false"), ApplyRefuses: []string{"has no active version"}, Live: func() table { return site.ServedDomains(w) }}
		}},
		domainRow("a block becomes a fastly_domain", classic, bare+own, gap, classic+own, bare+own),
		domainRow("a block becomes a link", classic+unlinked, bare+unlinked+link, gap, classic+unlinked+link, bare+unlinked+link),
		domainRow("a fastly_domain becomes a block", bare+own, classic, gap, classic+own, classic),
		domainRow("a link becomes a block", bare+unlinked+link, classic+unlinked, gap),
		domainRow("a link becomes service_id, with allow_overwrite", bare+unlinked+link, bare+site.Versionless("a", moving, site.ToWWW+overwrite), gap),
		domainRow("a fastly_domain is renamed, with allow_overwrite", bare+own, bare+site.Versionless("b", moving, site.ToWWW+overwrite), gap),
		domainRow("a fastly_domain leaves a service that is destroyed", bare+own, plainService("shop", "")+toShop, gap, bare+plainService("shop", "")+toShop, plainService("shop", "")+toShop))
	addRows(createTakesNothing,
		domainRow("a block is added that another service has", classic, classic+plainService("shop", site.MovingDomain), elsewhere),
		domainRow("a block is added that is linked to another service", bare+own, bare+own+plainService("shop", site.MovingDomain), elsewhere),
		domainRow("a link becomes service_id", bare+unlinked+link, bare+own, linked,
			"state rm fastly_domain_service_link.a", bare+site.Versionless("a", moving, site.ToWWW+overwrite), bare+own),
		domainRow("service_id becomes a link", bare+own, bare+unlinked+link, linked,
			"state rm fastly_domain.a", bare+site.Versionless("a", moving, overwrite)+site.LinkOf("a", overwrite), bare+unlinked+link),
		domainRow("a fastly_domain is linked past the service that has the block", classic+plainService("shop", ""), classic+plainService("shop", "")+toShop, "as a classic domain",
			classic+plainService("shop", "")+own, bare+plainService("shop", "")+own, bare+plainService("shop", "")+toShop),
		domainRow("a link is made past the service that has the block", bare+plainService("shop", site.MovingDomain)+unlinked, bare+plainService("shop", site.MovingDomain)+unlinked+link, "as a classic domain"),
		domainRow("a fastly_domain is renamed under another alias", bare+own, bare+site.Versionless("b", moving, site.ToWWW+otherAlias), linked),
		domainRow("a link is renamed under another alias", bare+unlinked+link, bare+unlinked+site.LinkOf("b", otherAlias), linked))
	addRows(deleteRemovesOnlyDeclared,
		domainRow("the configuration has neither form", classic, plainService("www", ""), "set domains = [] to delete them"),
		ruleRow{"domain: an import finds a link that the configuration lacks", func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(bare + own)
			id := w.IDOf("fastly_domain.a")
			w.Must("state", "rm", "fastly_domain.a")
			w.Must("import", "fastly_domain.a", id)
			return ruleChange{Config: bare + unlinked, PlanRefuses: []string{"this plan would unlink it"}, Live: func() table { return site.ServedDomains(w) }}
		}},
		ruleRow{"domain: someone else has linked it", func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(bare + unlinked)
			w.DoJSON("PATCH", site.DomainsPath+"/"+w.IDOf("fastly_domain.a"), object{"service_id": w.IDOf(site.WWW)})
			return ruleChange{Config: bare, ApplyRefuses: []string{"this resource did not make that link"}, Live: func() table { return site.ServedDomains(w) }}
		}})
}

// liveSnippets has the content of each dynamic snippet of the active version.
func liveSnippets(r site.Remote) table {
	contents := table{}
	for _, snippet := range r.Live("snippet").Items() {
		if snippet.Text("dynamic") == "1" {
			contents[snippet.Text("name")] = r.Get("/service/" + r.ID + "/snippet/" + snippet.Text("id")).Text("content")
		}
	}
	return contents
}

func writeSnippet(r site.Remote, name, content string) {
	r.Do("PUT", "/service/"+r.ID+"/snippet/"+r.Live("snippet").Text(name, "id"), "content", content)
}

func dynamicSnippet(name, arguments string) string {
	return site.Block("dynamicsnippet", name, `type = "recv"; `+arguments)
}

func init() {
	const declared, undeclared = `content = "# ours"`, "content that its configuration did not declare"
	for name, after := range map[string]string{"removed": "", "renamed": dynamicSnippet("t", declared)} {
		addRows(deleteRemovesOnlyDeclared, ruleRow{"service: a dynamic snippet that someone edited is " + name, func(t *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(site.Config(dynamicSnippet("s", declared)))
			r := site.At(w, site.WWW)
			writeSnippet(r, "s", "# hunter2")
			return ruleChange{Config: site.Config(after), PlanRefuses: []string{undeclared}, Hidden: []string{"hunter2"}, Live: func() table { return liveSnippets(r) }, Then: func() {
				w.ApplyOnly(site.Config(dynamicSnippet("s", declared+"; force_destroy = true")))
				w.Apply(site.Config(after))
				assert.NotContains(t, liveSnippets(r), "s")
			}}
		}})
	}
	for name, c := range map[string][2]string{"removed": {"", undeclared}, "emptied": {dynamicSnippet("s", `content = ""`), "has never declared its content"}} {
		addRows(deleteRemovesOnlyDeclared, ruleRow{"service: an imported dynamic snippet is " + name, func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(site.Config(dynamicSnippet("s", "")))
			r := site.At(w, site.WWW)
			writeSnippet(r, "s", "# theirs")
			w.Must("state", "rm", site.WWW)
			w.Must("import", site.WWW, r.ID)
			return ruleChange{Config: site.Config(c[0]), PlanRefuses: []string{c[1]}, Live: func() table { return liveSnippets(r) }}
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
			w.ApplyOnly(site.Config(dynamicSnippet("s", declared)))
			return ruleChange{Config: site.Config(c.after), Live: func() table { return liveSnippets(site.At(w, site.WWW)) }, Want: c.want}
		}})
	}
	addRows(deleteRemovesOnlyDeclared, ruleRow{"service: the official provider's empty content is no edit", func(t *testing.T, w *acctest.Workspace) ruleChange {
		config := site.ConfigOf("fastly_service_vcl", dynamicSnippet("s", `content = ""`))
		w.ApplyOnly(config)
		r := site.At(w, "fastly_service_vcl.www")
		writeSnippet(r, "s", "# theirs")
		state := w.Parse([]byte(w.Read("terraform.tfstate")))
		delete(state.At("resources", "0", "instances", "0").Value.(object), "private")
		official, err := json.Marshal(state.Value)
		require.NoError(t, err)
		w.Write("terraform.tfstate", string(official))
		return ruleChange{Config: strings.Replace(config, "domain {", site.Origin+"domain {", 1), Live: func() table { return liveSnippets(r) }}
	}})
}

func init() {
	const lookup = `table.contains(d, "k")`
	dictionary, acl := site.Block("dictionary", "d", ""), site.Block("acl", "d", "")
	for name, c := range map[string]struct{ container, user string }{
		"a dictionary that a snippet":         {dictionary, site.Block("snippet", "s", fmt.Sprintf(`type = "recv"; content = %q`, "if ("+lookup+") { esi;}"))},
		"a dictionary that a dynamic snippet": {dictionary, dynamicSnippet("s", fmt.Sprintf("content = %q", "if ("+lookup+") { esi;}"))},
		"a dictionary that a header":          {dictionary, site.Block("header", "h", `type = "request"; action = "set"; destination = "http.A"; source = "table.lookup(d, req.url)"`)},
		"an ACL that a condition":             {acl, site.Block("condition", "c", `type = "REQUEST"; statement = "client.ip ~ d"`)},
	} {
		addRows(orderIsRefused, ruleRow{"service: " + name + " uses is removed with its entries", func(t *testing.T, w *acctest.Workspace) ruleChange {
			entries, path := site.ItemsOfD, "/dictionary/%s/items"
			if c.container == acl {
				entries, path = `resource "fastly_service_acl_entries" "d" {
					service_id = fastly_service.www.id
					acl_id     = one(fastly_service.www.acl).acl_id
					entry { ip = "192.0.2.1" }
				}`, "/acl/%s/entries"
			}
			w.ApplyOnly(site.Config(c.container+c.user) + entries)
			r, kind := site.At(w, site.WWW), strings.Split(path, "/")[1]
			path = "/service/" + r.ID + fmt.Sprintf(path, r.Live(kind).Text("d", "id"))
			return ruleChange{
				Config: site.Config(""), PlanRefuses: []string{"the active version uses it", "first stop using it"},
				Live: func() table {
					return table{"entries": fmt.Sprint(len(w.Get(path).Items())), "version": r.Active()}
				},
				Then: func() {
					w.ApplyOnly(site.Config(strings.Replace(c.container, "}", "force_destroy = true\n}", 1)+c.user) + entries)
					w.PlanFails(site.Config(""), "first stop using it")
					w.ApplyOnly(site.Config(c.container+site.Block("snippet", "note", `type = "recv"; content = "# table.lookup(d, req.url)"`)) + entries)
					w.Apply(site.Config(""))
					assert.Empty(t, r.Live(kind).Items())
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
		"backend":         {site.OnPort(1), site.OnPort(2), `^PUT .*/backend/origin`, `{"name":"origin","port":1}`, "is not what was planned"},
	} {
		addRows(successMeansLive, ruleRow{"service: a dropped write of a " + name, func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(site.Config(c.before))
			w.Emulator().Inject(func(request emulator.Request) *emulator.Fault {
				if regexp.MustCompile(c.write).MatchString(request.Method + " " + request.Path) {
					return &emulator.Fault{Status: http.StatusOK, Body: c.reply}
				}
				return nil
			})
			r := site.At(w, site.WWW)
			return ruleChange{Config: site.Config(c.after), ApplyRefuses: []string{c.refusal}, Live: func() table { return table{"version": r.Active()} }}
		}})
	}
	for name, hash := range map[string]string{"no hash": "", "another kind of hash": `source_code_hash = filesha512("app.tar.gz")`} {
		addRows(successMeansLive, ruleRow{"service: a package with " + name + " is rebuilt after the plan", func(t *testing.T, w *acctest.Workspace) ruleChange {
			config := site.Config(fmt.Sprintf("type = \"compute\"\npackage {\nfilename = %q\n%s\n}", w.Package("app.tar.gz", "first"), hash))
			w.ApplyOnly(config)
			r := site.At(w, site.WWW)
			live := func() table { return table{"code": r.Live("package").Text("metadata", "files_hash")} }
			first := live()
			w.Package("app.tar.gz", "reviewed")
			w.Must("plan", "-out=reviewed.tfplan")
			w.Package("app.tar.gz", "never reviewed")
			assert.NotZero(t, w.Run("apply", "reviewed.tfplan").Status)
			require.Equal(t, first, live())

			// This build comes later still, when the apply has checked the file and is about to upload it.
			acctest.FaultOn(w, "PUT /clone", func() *emulator.Fault { w.Package("app.tar.gz", "later still"); return nil })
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
			w.ApplyOnly(site.Config("") + other)
			change := ruleChange{Config: site.Config("domains = sensitive(["+c.names+"])") + other, Hidden: []string{"hunter2"}, Live: func() table { return site.ServedDomains(w) }}
			if c.plan != "" {
				change.PlanRefuses = []string{c.plan}
				return change
			}
			acctest.FaultOn(w, "POST /domain", acctest.Always(emulator.Fault{Status: http.StatusBadRequest, Body: `{"msg":"Bad request","detail":"Domain 'hunter2.example.com' is owned by another customer"}`}))
			change.ApplyRefuses = []string{c.apply}
			return change
		}})
	}
}
