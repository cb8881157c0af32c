package rules

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/fixture"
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

// domainChange is a change that has to be refused. The steps are the way out, and each of them has to leave the domain served.
type domainChange struct {
	name, after, refusal string
	steps                []string
}

func refusedWith(name, after, refusal string, steps ...string) domainChange {
	return domainChange{name, after, refusal, steps}
}

func (c domainChange) in(t *testing.T, w *acctest.Workspace) ruleChange {
	return ruleChange{Name: c.name, Config: c.after, PlanRefuses: []string{c.refusal}, Live: func() table { return site.ServedDomains(w) }, Then: func() {
		for _, step := range c.steps {
			if label, forgets := strings.CutPrefix(step, "state rm "); forgets {
				w.Must("state", "rm", label)
				continue
			}
			w.Apply(step)
			served := site.ServedDomains(w)
			assert.NotEmpty(t, served["classic moving.example.com"]+served["versionless moving.example.com"])
		}
	}}
}

// domainRows tries several changes to one configuration. Only the last may have steps.
func domainRows(name, before string, changes ...domainChange) ruleRow {
	return ruleRow{"domain: " + name, func(t *testing.T, w *acctest.Workspace) ruleChange {
		w.Alias()
		w.ApplyOnly(before)
		var turns []ruleChange
		for _, change := range changes {
			turns = append(turns, change.in(t, w))
		}
		return inTurn(turns...)
	}}
}

func domainRow(name, before, after, refusal string, steps ...string) ruleRow {
	return domainRows(name, before, refusedWith("is refused", after, refusal, steps...))
}

func init() {
	const moving, elsewhere, gap, linked = "moving.example.com", "lets only one service have a domain", "so no service would serve it", "already linked to service"
	for _, resourceType := range []string{"fastly_service", "fastly_service_vcl"} {
		giver, receiver := serviceNamed(resourceType, "www", site.MovingDomain), func(body string) string { return serviceNamed(resourceType, "shop", body) }
		emptied := serviceNamed(resourceType, "www", "domains = []")
		addRows(orderIsRefused, domainRows("two of "+resourceType, giver+receiver(""),
			refusedWith("a block moves between them", emptied+receiver(site.MovingDomain), elsewhere),
			refusedWith("a listed name moves to another alias", emptied+receiver(otherAlias+"\n"+site.DomainList(moving)), elsewhere),
			refusedWith("the one with the block is renamed", serviceNamed(resourceType, "renamed", site.MovingDomain)+receiver(""), elsewhere)))
	}
	classic, bare := plainService("www", site.MovingDomain), plainService("www", "domains = []")
	own, unlinked, link := site.Versionless("a", moving, site.ToWWW), site.Versionless("a", moving, ""), site.LinkOf("a", "")
	// Activating a domain block makes a record of its name. A fastly_domain that is created in the same apply has to wait for that,
	// or the record may come between its look for one and its write.
	unlinkedAfter := func(service string) string {
		return site.Versionless("a", moving, "depends_on = [fastly_service."+service+"]")
	}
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
		domainRows("a block", classic,
			refusedWith("moves under an unknown name", bare+laterDomain+plainService("shop", "domains = [terraform_data.later.output]"), "not known until apply"),
			refusedWith("becomes a fastly_domain", bare+own, gap, classic+own, bare+own)),
		domainRow("a block becomes a pinned resource of another service", classic+pinnedOnly, bare+pinnedOnly+pinnedDomain, elsewhere),
		ruleRow{"domain: it moves to a service that is not active", func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(bare + own + plainService("shop", "activate = false"))
			return ruleChange{Config: bare + toShop + plainService("shop", "activate = false"), ApplyRefuses: []string{"has no active version"}, Live: func() table { return site.ServedDomains(w) }}
		}},
		domainRow("a block becomes a link", classic+unlinkedAfter("www"), bare+unlinked+link, gap, classic+unlinked+link, bare+unlinked+link),
		domainRows("a fastly_domain", bare+own,
			refusedWith("is renamed, with allow_overwrite", bare+site.Versionless("b", moving, site.ToWWW+overwrite), gap),
			refusedWith("becomes a block", classic, gap, classic+own, classic)),
		domainRows("a link", bare+unlinked+link,
			refusedWith("becomes a block", classic+unlinked, gap),
			refusedWith("becomes service_id, with allow_overwrite", bare+site.Versionless("a", moving, site.ToWWW+overwrite), gap)),
		domainRow("a fastly_domain leaves a service that is destroyed", bare+own, plainService("shop", "")+toShop, gap, bare+plainService("shop", "")+toShop, plainService("shop", "")+toShop))
	addRows(createTakesNothing,
		domainRow("a fastly_domain is linked past the service that has the block", classic+plainService("shop", ""), classic+plainService("shop", "")+toShop, "as a classic domain",
			classic+plainService("shop", "")+own, bare+plainService("shop", "")+own, bare+plainService("shop", "")+toShop),
		domainRow("a block is added that another service has", classic, classic+plainService("shop", site.MovingDomain), elsewhere),
		domainRow("a link is made past the service that has the block", bare+plainService("shop", site.MovingDomain)+unlinkedAfter("shop"),
			bare+plainService("shop", site.MovingDomain)+unlinked+link, "as a classic domain"),
		domainRows("a fastly_domain", bare+own,
			refusedWith("is added to another service as a block", bare+own+plainService("shop", site.MovingDomain), elsewhere),
			refusedWith("is renamed under another alias", bare+site.Versionless("b", moving, site.ToWWW+otherAlias), linked),
			refusedWith("gives its service_id to a link", bare+unlinked+link, linked,
				"state rm fastly_domain.a", bare+site.Versionless("a", moving, overwrite)+site.LinkOf("a", overwrite), bare+unlinked+link)),
		domainRows("a link", bare+unlinked+link,
			refusedWith("is renamed under another alias", bare+unlinked+site.LinkOf("b", otherAlias), linked),
			refusedWith("becomes service_id", bare+own, linked,
				"state rm fastly_domain_service_link.a", bare+site.Versionless("a", moving, site.ToWWW+overwrite), bare+own)))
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
	addRows(deleteRemovesOnlyDeclared,
		ruleRow{"service: dynamic snippets that someone edited", func(t *testing.T, w *acctest.Workspace) ruleChange {
			both := func(arguments string) string {
				return site.Config(dynamicSnippet("a", arguments) + dynamicSnippet("b", arguments))
			}
			w.ApplyOnly(both(declared))
			r := site.At(w, site.WWW)
			writeSnippet(r, "a", "# hunter2")
			writeSnippet(r, "b", "# hunter2")
			refused := func(name, blocks string) ruleChange {
				return ruleChange{Name: name, Config: site.Config(blocks), PlanRefuses: []string{undeclared}, Hidden: []string{"hunter2"}, Live: func() table { return liveSnippets(r) }}
			}
			return inTurn(
				refused("one is removed", dynamicSnippet("b", declared)),
				refused("one is renamed", dynamicSnippet("a", declared)+dynamicSnippet("c", declared)),
				ruleChange{Name: "force_destroy allows both", Before: func() { w.ApplyOnly(both(declared + "; force_destroy = true")) },
					Config: site.Config(dynamicSnippet("c", declared)), Live: func() table { return liveSnippets(r) }, Want: table{"c": "# ours"}},
			)
		}},
		ruleRow{"service: an imported dynamic snippet", func(_ *testing.T, w *acctest.Workspace) ruleChange {
			w.ApplyOnly(site.Config(dynamicSnippet("s", "")))
			r := site.At(w, site.WWW)
			writeSnippet(r, "s", "# theirs")
			w.Must("state", "rm", site.WWW)
			w.Must("import", site.WWW, r.ID)
			live := func() table { return liveSnippets(r) }
			return inTurn(
				ruleChange{Name: "is removed", Config: site.Config(""), PlanRefuses: []string{undeclared}, Live: live},
				ruleChange{Name: "is emptied", Config: site.Config(dynamicSnippet("s", `content = ""`)), PlanRefuses: []string{"has never declared its content"}, Live: live},
			)
		}})
	addRows(successMeansLive, ruleRow{"service: a dynamic snippet", func(_ *testing.T, w *acctest.Workspace) ruleChange {
		emptied, leftAlone, going := dynamicSnippet("a", `content = ""`), dynamicSnippet("b", "priority = 5"), dynamicSnippet("c", declared)
		w.ApplyOnly(site.Config(dynamicSnippet("a", declared) + dynamicSnippet("b", declared) + going))
		live := func() table { return liveSnippets(site.At(w, site.WWW)) }
		return inTurn(
			ruleChange{Name: "is emptied by an empty content", Config: site.Config(emptied + dynamicSnippet("b", declared) + going),
				Live: live, Want: table{"a": "", "b": "# ours", "c": "# ours"}},
			ruleChange{Name: "is left alone if content is left out", Config: site.Config(emptied + leftAlone + going), Live: live},
			ruleChange{Name: "goes if it has only what it declared", Config: site.Config(emptied + leftAlone), Live: live, Want: table{"a": "", "b": "# ours"}},
		)
	}})
	addRows(deleteRemovesOnlyDeclared, ruleRow{"service: the official provider's empty content is no edit", func(t *testing.T, w *acctest.Workspace) ruleChange {
		config := site.ConfigOf("fastly_service_vcl", dynamicSnippet("s", `content = ""`))
		w.ApplyOnly(config)
		r := site.At(w, "fastly_service_vcl.www")
		writeSnippet(r, "s", "# theirs")
		state := w.Parse([]byte(w.Read("terraform.tfstate")))
		delete(state.At("resources", "0", "instances", "0").Value.(object), "private")
		writeState(t, w, state)
		return ruleChange{Config: strings.Replace(config, "domain {", site.Origin+"domain {", 1), Live: func() table { return liveSnippets(r) }}
	}})
}

// containersInUse has a container for each kind of block that can use one. It is named for that block.
var containersInUse = []struct{ kind, name, user string }{
	{"dictionary", "of_snippet", site.Block("snippet", "s", `type = "recv"; content = "if (table.contains(of_snippet, \"k\")) { esi;}"`)},
	{"dictionary", "of_dynamic", dynamicSnippet("d", `content = "if (table.contains(of_dynamic, \"k\")) { esi;}"`)},
	{"dictionary", "of_header", site.Block("header", "h", `type = "request"; action = "set"; destination = "http.A"; source = "table.lookup(of_header, req.url)"`)},
	{"acl", "of_condition", site.Block("condition", "c", `type = "REQUEST"; statement = "client.ip ~ of_condition"`)},
}

func init() {
	addRows(orderIsRefused, ruleRow{"service: containers in use are removed with their entries", func(t *testing.T, w *acctest.Workspace) ruleChange {
		var containers, forced, users, notes string
		entries := "locals { www = fastly_service.www }\n"
		var phrases []string
		for _, c := range containersInUse {
			containers, forced, users = containers+site.Block(c.kind, c.name, ""), forced+site.Block(c.kind, c.name, "force_destroy = true"), users+c.user
			notes += site.Block("snippet", c.name, `type = "recv"; content = "# table.lookup(`+c.name+`, req.url)"`)
			resource, entry := "fastly_service_dictionary_items", `ownership = "declared"; items = { ours = "1" }`
			if c.kind == "acl" {
				resource, entry = "fastly_service_acl_entries", `entry { ip = "192.0.2.1" }`
			}
			entries += fixture.OnLines(fmt.Sprintf(`resource %q %q { service_id = local.www.id; %[3]s_id = one([for c in local.www.%[3]s : c.%[3]s_id if c.name == %[2]q]); %[4]s }`,
				resource, c.name, c.kind, entry))
			phrases = append(phrases, fmt.Sprintf("%s %q: it would be removed or recreated, the active version uses it", c.kind, c.name))
		}
		w.ApplyOnly(site.Config(containers+users) + entries)
		r, paths := site.At(w, site.WWW), table{}
		for _, c := range containersInUse {
			paths[c.name] = fmt.Sprintf("/service/%s/%s/%s/%s", r.ID, c.kind, r.Live(c.kind).Text(c.name, "id"), table{"dictionary": "items", "acl": "entries"}[c.kind])
		}
		live := func() table {
			held := table{"version": r.Active()}
			for name, path := range paths {
				held[name] = fmt.Sprint(len(w.Get(path).Items()))
			}
			return held
		}
		return ruleChange{Config: site.Config(""), PlanRefuses: append(phrases, "first stop using it"), Live: live, Then: func() {
			w.ApplyOnly(site.Config(forced+users) + entries)
			// Either the service or the resource with the entries reports each container.
			refusal := w.PlanFails(site.Config("")).Text()
			assert.Equal(t, len(containersInUse), strings.Count(refusal, "first stop using it"), refusal)
			w.ApplyOnly(site.Config(containers+notes) + entries)
			w.Apply(site.Config(""))
			assert.Empty(t, append(r.Live("dictionary").Items(), r.Live("acl").Items()...))
		}}
	}})
}

func init() {
	addRows(successMeansLive, ruleRow{"service: Fastly answers a write with a success, and drops it", func(_ *testing.T, w *acctest.Workspace) ruleChange {
		body := "comment = \"a\"\nversion_comment = \"v\"\n" + dynamicSnippet("s", `content = "# a"`) + site.OnPort(1)
		w.ApplyOnly(site.Config(body))
		r := site.At(w, site.WWW)
		dropped := func(name, after, write, reply, refusal string) ruleChange {
			drop := func(request emulator.Request) *emulator.Fault {
				if regexp.MustCompile(write).MatchString(request.Method + " " + request.Path) {
					return &emulator.Fault{Status: http.StatusOK, Body: reply}
				}
				return nil
			}
			return ruleChange{Name: name, Before: func() { w.Emulator().Inject(drop) }, Config: site.Config(after),
				ApplyRefuses: []string{refusal}, Live: func() table { return table{"version": r.Active()} }}
		}
		edited := func(from, to string) string { return strings.Replace(body, from, to, 1) }
		return inTurn(
			dropped("snippet content", edited("# a", "# b"), `^PUT /service/\w+/snippet/`, `{"content":"# b"}`, "the content that was sent"),
			dropped("comment", edited(`"a"`, `"b"`), `^PUT /service/\w+$`, `{"comment":"b"}`, "what was sent"),
			dropped("version_comment", edited(`"v"`, `"b"`), `^PUT .*/version/1$`, `{"comment":"b"}`, "what was sent"),
			dropped("product", body+"product_enablement { websockets = true }", `^PUT /enabled-products`, `{"product":{}}`, "does not read back"),
			dropped("backend", edited("port = 1", "port = 2"), `^PUT .*/backend/origin`, `{"name":"origin","port":1}`, "is not what was planned"),
		)
	}})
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
	addRows(onlyHarmlessIsPrinted, ruleRow{"service: a sensitive domain", func(_ *testing.T, w *acctest.Workspace) ruleChange {
		other := serviceNamed("fastly_service", "other", `domains = sensitive(["hunter2.example.org"])`)
		w.ApplyOnly(site.Config("") + other)
		acctest.FaultOn(w, "POST /domain", acctest.Always(emulator.Fault{Status: http.StatusBadRequest, Body: `{"msg":"Bad request","detail":"Domain 'hunter2.example.com' is owned by another customer"}`}))
		adding := func(names string, c ruleChange) ruleChange {
			c.Config, c.Hidden, c.Live = site.Config("domains = sensitive(["+names+"])")+other, []string{"hunter2"}, func() table { return site.ServedDomains(w) }
			return c
		}
		return inTurn(
			adding(`"https://hunter2.example.com"`, ruleChange{Name: "is no name", PlanRefuses: []string{"domains[0]"}}),
			adding(`"hunter2.example.com", null, "hunter2.example.com"`, ruleChange{Name: "is given twice", PlanRefuses: []string{"domains[2]"}}),
			adding(`"hunter2.example.org"`, ruleChange{Name: "is on another service", PlanRefuses: []string{"domains[0]"}}),
			adding(`"hunter2.example.com"`, ruleChange{Name: "is refused by Fastly", ApplyRefuses: []string{"creating domain (domains[0])"}}),
		)
	}})
}
