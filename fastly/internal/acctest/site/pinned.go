package site

import (
	"fmt"
	"strings"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// AsResources writes each block as a resource that depends on the kinds that it refers to. Given a service, it imports each too.
func AsResources(serviceType catalog.ServiceType, blocks model.Blocks, version int, importFrom string) string {
	var config strings.Builder
	// Terraform rebuilds the whole type of the service for each reference to it, so there is only one.
	config.WriteString("locals { service_id = fastly_service.www.id }\n")
	addresses := map[string][]string{}
	for _, kind := range catalog.For(serviceType) {
		typeName := strings.Replace(kind.Name, catalog.VCL, "custom_vcl", 1)
		for i, object := range blocks[kind.Name] {
			if kind.Versionless || kind.Name == catalog.HTTP3 {
				continue
			}
			arguments, after := acctest.Arguments(kind.Fields, object), []string{}
			if kind.Name == catalog.Settings {
				arguments += acctest.HCL(model.Blocks{catalog.HTTP3: blocks[catalog.HTTP3]})
			}
			for _, field := range kind.Fields {
				after = append(after, addresses[field.RefersTo]...)
			}
			address := fmt.Sprintf("fastly_service_%s.n%d", typeName, i)
			addresses[kind.Name] = append(addresses[kind.Name], address)
			config.WriteString(pinned("local.service_id", typeName, fmt.Sprint("n", i), version, arguments+"depends_on = ["+strings.Join(after, ",")+"]"))
			if importFrom != "" {
				fmt.Fprintf(&config, "import {\nto = %s\nid = %q\n}\n", address, model.PinnedID(importFrom, version, object.Name()))
			}
		}
	}
	return config.String()
}

// ApplyPinnedShields applies the first step towards a service with Image Optimizer whose backends are pinned resources. The
// service enables its products before any pinned resource exists, and Image Optimizer needs the shields to be there already.
func ApplyPinnedShields(w *acctest.Workspace, serviceType catalog.ServiceType, blocks model.Blocks) {
	if serviceType == catalog.Delivery {
		backends := model.Blocks{catalog.Backend: blocks[catalog.Backend], catalog.Condition: blocks[catalog.Condition], "healthcheck": blocks["healthcheck"]}
		w.ApplyOnly(Bare + AsResources(serviceType, backends, 1, ""))
	}
}

// Bare is WWW with no blocks, which leaves its versions to pinned resources.
const Bare = `
resource "fastly_service" "www" {
  name          = "www"
  force_destroy = true
}
`

// Pinned is a pinned resource in a version of WWW. Semicolons separate its arguments.
func Pinned(kind, label string, version int, arguments string) string {
	return pinned(WWW+".id", kind, label, version, arguments)
}

// PinnedTo is a pinned resource in version 1 of the service whose ID is an expression.
func PinnedTo(serviceID, kind, label, arguments string) string {
	return pinned(serviceID, kind, label, 1, arguments)
}

// Pinned is a pinned resource in a version of a service that the configuration does not have.
func (r Remote) Pinned(kind, label string, version int, arguments string) string {
	return pinned(acctest.Quote(r.ID), kind, label, version, arguments)
}

func pinned(serviceID, kind, label string, version int, arguments string) string {
	return fmt.Sprintf("resource \"fastly_service_%s\" %q {\nservice_id = %s\nversion = %d\n%s\n}\n",
		kind, label, serviceID, version, strings.ReplaceAll(arguments, "; ", "\n"))
}
