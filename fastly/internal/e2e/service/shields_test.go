package service

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func shieldedBackend(name, shield string) string {
	return site.Block("backend", name, `address = "a.example.net"; shield = `+shield)
}

func readsOfPOPs(w *acctest.Workspace) (reads int) {
	for _, request := range w.Emulator().Requests() {
		if request.Path == "/datacenters" {
			reads++
		}
	}
	w.Emulator().ResetRequests()
	return reads
}

// everyWarning plans in the format in which Terraform does not fold warnings that have the same title.
func everyWarning(w *acctest.Workspace, config string) string {
	w.Config(config)
	return strings.ReplaceAll(w.Must("plan", "-json").Output, `\"`, `"`)
}

func TestThePlanWarnsOfANewShieldThatIsNoShieldCode(t *testing.T) {
	w := acctest.New(t)
	w.AnswerAsRecorded("datacenters/list")
	id := acctest.Quote(w.Do("POST", "/service", "name", "pinned", "type", "vcl").Text("id"))
	planned := everyWarning(w, site.LaterValue+site.Config(shieldedBackend("typo", `"amsterdm-nl"`)+shieldedBackend("right", `"amsterdam-nl"`)+
		shieldedBackend("later", "terraform_data.later.id")+site.Block("director", "pool", `backends = ["right"]; shield = "AMS"`))+
		site.PinnedTo(id, "backend", "known", `name = "pinned"; address = "a"; shield = "amsterdam"`)+
		site.PinnedTo("terraform_data.later.id", "backend", "unknown", `name = "early"; address = "a"; shield = "Amsterdam-NL"`))
	for _, label := range []string{`backend "typo"`, `director "pool"`, `backend "pinned"`, `backend "early"`} {
		assert.Contains(t, planned, label+`: Fastly does not list its shield. Did you mean "amsterdam-nl"?`)
	}
	assert.Equal(t, 4, strings.Count(planned, "Fastly does not list"))
	assert.Equal(t, 1, readsOfPOPs(w))
}

func TestThePlanWarnsOfImageOptimizerWithNoShield(t *testing.T) {
	w := acctest.New(t)
	const optimizer = "product_enablement { image_optimizer = true }\n"
	shielded := optimizer + shieldedBackend("origin", `"amsterdam-nl"`)
	w.ApplyOnly(site.Named("fastly_service", "loses", shielded))
	planned := everyWarning(w, site.LaterValue+
		site.Named("fastly_service", "loses", optimizer+site.Origin)+
		site.Named("fastly_service", "bare", optimizer+site.Origin)+
		site.Named("fastly_service_vcl", "official", optimizer+site.Origin)+
		site.Named("fastly_service", "shielded", shielded+site.Block("backend", "other", `address = "b"`))+
		site.Named("fastly_service", "off", "product_enablement { image_optimizer = false }\n"+site.Origin)+
		site.Named("fastly_service", "unknown", optimizer+shieldedBackend("origin", "terraform_data.later.id"))+
		site.Named("fastly_service", "ignored", optimizer+site.Origin+`ignore_objects = ["backend/ui_*"]`)+
		site.Named("fastly_service_vcl", "unowned", optimizer)+
		"resource \"fastly_service\" \"unmanaged\" {\nname = \"unmanaged\"\n"+optimizer+"}\n")
	for _, name := range []string{"loses", "bare", "official"} {
		assert.Contains(t, planned, fmt.Sprintf("Service %q has image_optimizer = true, and none of its backends has a shield", name))
	}
	assert.Equal(t, 3, strings.Count(planned, "none of its backends has a shield"))
}

func TestAnIllegalSnippetNameIsRefusedOnlyWhenItIsNew(t *testing.T) {
	w := acctest.New(t)
	snippet := func(name, content string) string {
		return fmt.Sprintf(`name = %q; type = "recv"; content = %q`, name, content)
	}
	id := acctest.Quote(w.Do("POST", "/service", "name", "pinned", "type", "vcl").Text("id"))
	w.PlanFails(site.LaterValue+site.PinnedTo(id, "snippet", "known", snippet("a/b", "#"))+site.PinnedTo("terraform_data.later.id", "dynamicsnippet", "unknown", snippet("1st", "#")),
		`snippet "a/b": name must start with a letter`, `dynamicsnippet "1st": name must start with a letter`)

	// The emulator refuses such a name as Fastly does, so the replies of an older service are made by renaming a snippet in them.
	config := func(name, content string) string {
		return site.Config(site.Block("snippet", name, fmt.Sprintf(`type = "recv"; content = %q`, content))) + site.PinnedTo(id, "snippet", "known", snippet(name, content))
	}
	w.ApplyOnly(config("legal", "# one"))
	replies := map[string]string{}
	for _, service := range []string{w.IDOf(site.WWW), strings.Trim(id, `"`)} {
		for _, path := range []string{"/details", "/version/1/snippet"} {
			_, body := w.Emulator().Do("GET", "/service/"+service+path, nil)
			replies["/service/"+service+path] = strings.ReplaceAll(string(body), `"legal"`, `"old (2016)"`)
		}
	}
	w.Emulator().Inject(func(request emulator.Request) *emulator.Fault {
		if body, renamed := replies[request.Path]; renamed {
			return &emulator.Fault{Body: body}
		}
		return nil
	})
	w.Write("terraform.tfstate", strings.ReplaceAll(w.Read("terraform.tfstate"), "legal", "old (2016)"))
	assert.Contains(t, w.Plan(config("old (2016)", "# two")).Text(), "0 to add, 2 to change, 0 to destroy")
}
