package site

import (
	"fmt"
	"strings"

	"terraform-provider-fastly/fastly/internal/acctest"
)

// DomainsPath is the API's path for versionless domains.
const DomainsPath = "/domain-management/v1/domains"

// ServedDomains has the name of the service that serves each classic and each versionless domain.
func ServedDomains(w *acctest.Workspace) map[string]string {
	served, names := map[string]string{}, map[string]string{}
	for _, service := range w.Get("/service").Items() {
		r := ByID(w, service.Text("id"))
		if names[r.ID] = service.Text("name"); r.Active() != "" {
			for _, name := range r.Live("domain").Each("name") {
				served["classic "+name] = names[r.ID]
			}
		}
	}
	for _, domain := range w.Get(DomainsPath).At("data").Items() {
		if id := domain.Text("service_id"); id != "" {
			served["versionless "+domain.Text("fqdn")] = names[id]
		}
	}
	return served
}

// Versionless is a fastly_domain resource.
func Versionless(label, fqdn, body string) string {
	return fmt.Sprintf("resource \"fastly_domain\" %q {\nfqdn = %q\n%s\n}\n", label, fqdn, body)
}

// LinkOf links fastly_domain.a to WWW.
func LinkOf(label, body string) string {
	return fmt.Sprintf("resource \"fastly_domain_service_link\" %q {\ndomain_id = fastly_domain.a.id\n%s%s\n}\n", label, ToWWW, body)
}

// ToWWW is the argument with which a resource belongs to WWW.
const ToWWW = "service_id = fastly_service.www.id\n"

// DomainList is the argument domains.
func DomainList(names ...string) string {
	var list strings.Builder
	for _, name := range names {
		fmt.Fprintf(&list, "%q,\n", name)
	}
	return "domains = [\n" + list.String() + "]\n"
}

// NumberedDomains returns n1.example.com, n2.example.com and so on.
func NumberedDomains(count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprintf("n%d.example.com", i+1))
	}
	return names
}

// MovingDomain is the block of a domain that goes from one service to another.
const MovingDomain = `domain { name = "moving.example.com" }` + "\n"
