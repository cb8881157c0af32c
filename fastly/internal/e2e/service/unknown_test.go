package service

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

const originsModule = `
variable "generation" {}

resource "terraform_data" "upstream" {
  triggers_replace = var.generation
  input = {
    name    = "origin-${var.generation}"
    address = "host${var.generation}.example.net"
    all     = { for i in range(2) : "pool-${var.generation}-${i}" => "pool${i}.example.net" }
  }
}

output "backends" {
  value = [
    { name = terraform_data.upstream.output.name, address = "fixed.example.net" },
    { name = "fixed", address = terraform_data.upstream.output.address },
  ]
}

output "pool" { value = terraform_data.upstream.output.all }
`

func TestDynamicBlocksFromAModule(t *testing.T) {
	w := acctest.New(t)
	w.Write("origins/main.tf", originsModule)
	const named = `dynamic "backend" {
		for_each = module.origins.backends
		content {
			name           = backend.value.name
			address        = backend.value.address
			ssl_client_key = "a key"
			condition      = "req.url ~ \"${backend.value.address}\""
		}
	}
	`
	const pool = `dynamic "backend" {
		for_each = module.origins.pool
		content {
			name    = backend.key
			address = backend.value
		}
	}
	`
	resourceTypes := []string{"fastly_service", "fastly_service_vcl"}
	config := func(generation int, backends string) string {
		config := fmt.Sprintf("module \"origins\" {\nsource = \"./origins\"\ngeneration = %d\n}\n", generation)
		for i, resourceType := range resourceTypes {
			config += namedSite(resourceType, fmt.Sprint("site", i), backends+
				site.Block("dictionary", "kept", "")+
				site.Block("director", "pool", `backends = [module.origins.backends[0].name]`))
		}
		return config
	}
	w.Config(config(1, named))
	w.Must("get")
	for step, c := range []struct {
		backends string
		names    []string
	}{
		{named, []string{"fixed", "origin-1"}},
		{named, []string{"fixed", "origin-2"}},
		{named + pool, []string{"fixed", "origin-3", "pool-3-0", "pool-3-1"}},
		{named + pool, []string{"fixed", "origin-4", "pool-4-0", "pool-4-1"}},
	} {
		assert.Contains(t, w.Apply(config(step+1, c.backends)).Text(), "known after apply")
		for i, resourceType := range resourceTypes {
			r := site.At(w, fmt.Sprint(resourceType, ".site", i))
			assert.Equal(t, c.names, r.Live("backend").Each("name"), resourceType)
			assert.Equal(t, fmt.Sprintf("host%d.example.net", step+1), r.Live("backend").Text("fixed", "address"), resourceType)
			assert.Equal(t, []string{c.names[1]}, r.Live("director").At("pool", "backends").Each(), resourceType)
			assert.Equal(t, step+1, r.Versions(), resourceType)
		}
	}
}

func TestChecksWaitForUnknownNames(t *testing.T) {
	w := acctest.New(t)
	config := func(generation int, name string) string {
		return fmt.Sprintf("resource \"terraform_data\" \"name\" {\ninput = %q\ntriggers_replace = %d\n}\n", name, generation) +
			site.Config(site.Block("backend", "origin", `address = "origin.example.net"; healthcheck = "up"`)+
				"healthcheck {\nname = terraform_data.name.output\nhost = \"h\"\npath = \"/\"\n}")
	}
	w.ApplyOnly(config(1, "up"))
	r := site.At(w, site.WWW)
	assert.Contains(t, w.Apply(config(2, "up")).Text(), "healthcheck (name known after apply)")
	assert.Equal(t, 1, r.Versions(), "an unknown that turns out the same makes no version")

	// The plan passes, because the apply starts.
	w.ApplyFails(config(3, "down"), "terraform_data.name: Creation complete", `backend "origin": healthcheck refers to the healthcheck "up", which is not declared`)
	assert.Equal(t, 1, r.Versions())
}

func TestUnknownArgumentsOfTheResource(t *testing.T) {
	w := acctest.New(t)
	config := func(generation int) string {
		return fmt.Sprintf(`
resource "terraform_data" "late" {
  triggers_replace = %d
  input            = { type = "delivery", on = true, ttl = %[1]d, ignore = ["snippet/x"], hosts = ["a"] }
}
resource "fastly_service" "sets" {
  name = "only unknown sets"
  dynamic "domain" {
    for_each = terraform_data.late.output.hosts
    content { name = "${domain.value}.${local.domain}" }
  }
  force_destroy = true
}
resource "terraform_data" "items" {
  triggers_replace = one(fastly_service.www.dictionary[*].dictionary_id)
}`, generation) + site.Config(site.Origin+site.Block("dictionary", "d", "")+`
  type            = terraform_data.late.output.type
  activate        = terraform_data.late.output.on
  manage_versions = terraform_data.late.output.on
  default_ttl     = terraform_data.late.output.ttl
  ignore_objects  = terraform_data.late.output.ignore`)
	}
	for generation := 1; generation <= 2; generation++ {
		assert.NotContains(t, w.Apply(config(generation)).Text(), "terraform_data.items must be replaced", "an ID stays known")
		assert.Equal(t, fmt.Sprint(generation), site.At(w, site.WWW).Live("settings").Text("general.default_ttl"))
	}
	assert.Equal(t, "true", w.State("fastly_service.sets").Text("manage_versions"))
	assert.Equal(t, "1", site.At(w, "fastly_service.sets").Active())
}

func TestAnUnknownValueThatMayRecreateAnObjectMakesItsIDUnknown(t *testing.T) {
	w := acctest.New(t)
	config := func(writeOnly bool) string {
		return fmt.Sprintf("resource \"terraform_data\" \"private\" { input = %t }\n", writeOnly) +
			site.Config(site.Block("dictionary", "d", "force_destroy = true; write_only = terraform_data.private.output"))
	}
	w.ApplyOnly(config(false))
	before := w.State(site.WWW).Text("dictionary", "d", "dictionary_id")
	w.Apply(config(true) + `resource "terraform_data" "user" { input = one(fastly_service.www.dictionary).dictionary_id }`)
	after := site.At(w, site.WWW).Live("dictionary").Text("d", "id")
	assert.NotEqual(t, before, after)
	assert.Equal(t, after, w.State("terraform_data.user").Text("output", "value"))
}
