package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/emulator"
)

func namedService(resourceType, name, body string) string {
	return fmt.Sprintf("resource %q %q {\nname = %[2]q\ndomain { name = \"%[2]s.example.com\" }\n%s\n}\n", resourceType, name, body)
}

func shieldedBackend(name, shield string) string {
	return block("backend", name, `address = "a.example.net"; shield = `+shield)
}

func pinnedTo(serviceID, kind, label, arguments string) string {
	return fmt.Sprintf("resource \"fastly_service_%s\" %q {\nservice_id = %s\nversion = 1\n%s\n}\n", kind, label, serviceID, strings.ReplaceAll(arguments, "; ", "\n"))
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

const laterValue = "resource \"terraform_data\" \"later\" {}\n"

// everyWarning plans in the format in which Terraform does not fold warnings that have the same title.
func everyWarning(w *acctest.Workspace, config string) string {
	w.Config(config)
	return strings.ReplaceAll(w.Must("plan", "-json").Output, `\"`, `"`)
}

func TestThePlanWarnsOfANewShieldThatIsNoShieldCode(t *testing.T) {
	w := acctest.New(t)
	w.AnswerAsRecorded("datacenters/list")
	id := acctest.Quote(w.Do("POST", "/service", "name", "pinned", "type", "vcl").Text("id"))
	planned := everyWarning(w, laterValue+site(shieldedBackend("typo", `"amsterdm-nl"`)+shieldedBackend("right", `"amsterdam-nl"`)+
		shieldedBackend("later", "terraform_data.later.id")+block("director", "pool", `backends = ["right"]; shield = "AMS"`))+
		pinnedTo(id, "backend", "known", `name = "pinned"; address = "a"; shield = "amsterdam"`)+
		pinnedTo("terraform_data.later.id", "backend", "unknown", `name = "early"; address = "a"; shield = "Amsterdam-NL"`))
	for _, label := range []string{`backend "typo"`, `director "pool"`, `backend "pinned"`, `backend "early"`} {
		assert.Contains(t, planned, label+`: Fastly does not list its shield. Did you mean "amsterdam-nl"?`)
	}
	assert.Equal(t, 4, strings.Count(planned, "Fastly does not list"))
	assert.Equal(t, 1, readsOfPOPs(w))
}

func TestShieldsAreQuietWhenUnchangedOrWhenThePOPsCannotBeRead(t *testing.T) {
	w := acctest.New(t)
	w.Emulator().Inject(func(request emulator.Request) *emulator.Fault {
		if request.Path == "/datacenters" {
			return &emulator.Fault{Status: http.StatusForbidden}
		}
		return nil
	})
	assert.NotContains(t, w.ApplyOnly(site(shieldedBackend("origin", `"retired-pop"`))).Text(), "shield codes")
	assert.Equal(t, "retired-pop", remoteOf(w, www).live("backend").Text("origin", "shield"))
	assert.NotZero(t, readsOfPOPs(w))

	w.Plan(site(shieldedBackend("origin", `"retired-pop"; port = 8080`)))
	assert.Zero(t, readsOfPOPs(w))
}

func TestThePlanWarnsOfImageOptimizerWithNoShield(t *testing.T) {
	w := acctest.New(t)
	const optimizer = "product_enablement { image_optimizer = true }\n"
	shielded := optimizer + shieldedBackend("origin", `"amsterdam-nl"`)
	w.ApplyOnly(namedService("fastly_service", "loses", shielded))
	planned := everyWarning(w, laterValue+
		namedService("fastly_service", "loses", optimizer+origin)+
		namedService("fastly_service", "bare", optimizer+origin)+
		namedService("fastly_service_vcl", "official", optimizer+origin)+
		namedService("fastly_service", "shielded", shielded+block("backend", "other", `address = "b"`))+
		namedService("fastly_service", "off", "product_enablement { image_optimizer = false }\n"+origin)+
		namedService("fastly_service", "unknown", optimizer+shieldedBackend("origin", "terraform_data.later.id"))+
		namedService("fastly_service", "ignored", optimizer+origin+`ignore_objects = ["backend/ui_*"]`)+
		namedService("fastly_service_vcl", "unowned", optimizer)+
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
	w.PlanFails(laterValue+pinnedTo(id, "snippet", "known", snippet("a/b", "#"))+pinnedTo("terraform_data.later.id", "dynamicsnippet", "unknown", snippet("1st", "#")),
		`snippet "a/b": name must start with a letter`, `dynamicsnippet "1st": name must start with a letter`)

	// The emulator refuses such a name as Fastly does, so the replies of an older service are made by renaming a snippet in them.
	config := func(name, content string) string {
		return site(block("snippet", name, fmt.Sprintf(`type = "recv"; content = %q`, content))) + pinnedTo(id, "snippet", "known", snippet(name, content))
	}
	w.ApplyOnly(config("legal", "# one"))
	replies := map[string]string{}
	for _, service := range []string{w.IDOf(www), strings.Trim(id, `"`)} {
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
