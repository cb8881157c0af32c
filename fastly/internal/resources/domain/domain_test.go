package domain

import (
	"encoding/json"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
	"terraform-provider-fastly/fastly/internal/resources/service"
)

const (
	domainType, linkType = "fastly_domain", "fastly_domain_service_link"
	removed              = resourcetest.Removed
	www                  = `fqdn = "www.example.com", `
)

// withServices has the active services blue and green, and one named draft that has no active version.
func withServices(t *testing.T) *resourcetest.Account {
	return addServices(resourcetest.New(t, Types()))
}

func addServices(a *resourcetest.Account) *resourcetest.Account {
	for _, name := range []string{"blue", "green", "draft"} {
		a.MakeService(name)
	}
	a.Send("PUT /service/${blue}/version/1/activate")
	a.Send("PUT /service/${green}/version/1/activate")
	return a
}

func record(a *resourcetest.Account) {
	a.Make("domain", `POST /domain-management/v1/domains {"fqdn":"www.example.com","description":"theirs"}`)
}

func relink(a *resourcetest.Account, service string) {
	a.Send(`PATCH /domain-management/v1/domains/${domain} {"description":"theirs","service_id":"${` + service + `}"}`)
}

func live(t *testing.T, a *resourcetest.Account, variable string) (found domain) {
	require.NoError(t, json.Unmarshal([]byte(a.Send("GET /domain-management/v1/domains/${"+variable+"}")), &found))
	return found
}

func TestALinkedDomainIsTakenOnlyWithPermission(t *testing.T) {
	for resourceType, config := range map[string]string{domainType: `fqdn = "WWW.example.com", service_id = green`, linkType: `domain_id = domain, service_id = green`} {
		a := withServices(t)
		record(a)
		r := a.Resource(resourceType)
		r.Plan(config).OK()
		relink(a, "blue")
		r.Apply(config).Refused("already linked")
		assert.Equal(t, a.Vars["blue"], live(t, a, "domain").linkedService())
		r.Converges(config + ", allow_overwrite = true")
		assert.Equal(t, a.Vars["green"], live(t, a, "domain").linkedService())
	}
}

func TestTheApplyChecksAgainThatADomainIsUnused(t *testing.T) {
	for resourceType, config := range map[string]string{domainType: www + `service_id = green`, linkType: `domain_id = domain, service_id = green`} {
		a := withServices(t)
		record(a)
		relink(a, "blue")
		// The plan's one read finds the domain as it was before the link.
		unlinked := `{"id":"` + a.Vars["domain"] + `","fqdn":"www.example.com"}`
		staleReads := 1
		a.Inject(func(r emulator.Request) *emulator.Fault {
			body := map[string]string{domains.Path: `{"data":[` + unlinked + `],"meta":{}}`, domains.Path + "/" + a.Vars["domain"]: unlinked}[r.Path]
			if body == "" || staleReads == 0 {
				return nil
			}
			staleReads--
			return &emulator.Fault{Body: body}
		})
		r := a.Resource(resourceType)
		a.ApplyUnplanned(r.To(config)).Fails("Creating the domain").Fails("already linked")
		assert.False(t, r.Exists())
	}
}

// duringTheCreate does something just before Fastly gets the first POST of a domain, to which it then applies the fault.
func duringTheCreate(a *resourcetest.Account, fault *emulator.Fault, do func()) {
	var done atomic.Bool
	a.Inject(func(r emulator.Request) *emulator.Fault {
		if !r.IsWrite() || r.Path != domains.Path || done.Swap(true) {
			return nil
		}
		do()
		return fault
	})
}

func TestARecordThatAppearsDuringTheCreateIsTakenOnlyIfUnused(t *testing.T) {
	const config = `fqdn = "draft.example.net", description = "ours", service_id = draft`
	for _, fault := range []*emulator.Fault{nil, {Drop: true}} {
		a := withServices(t)
		duringTheCreate(a, fault, func() { a.Send("PUT /service/${draft}/version/1/activate") })
		r := a.Resource(domainType)
		r.Converges(config)
		a.Vars["domain"] = r.Get("id")
		assert.Equal(t, domain{Description: "ours", ServiceID: nullable(a.Vars["draft"])}, live(t, a, "domain").editable())

		duringTheCreate(a, fault, func() { record(a); relink(a, "blue") })
		r = a.Resource(domainType)
		r.Apply(www + `service_id = green`).Fails("already linked")
		assert.False(t, r.Exists())
		assert.Equal(t, domain{Description: "theirs", ServiceID: nullable(a.Vars["blue"])}, live(t, a, "domain").editable())
	}
}

func TestARefusalOfACreateIsReportedIfThereIsNoRecord(t *testing.T) {
	withServices(t).Resource(domainType).Apply(www + `service_id = "missing"`).Fails("service was not found")
}

func TestTheApplyOfANewDomainLooksForItOnce(t *testing.T) {
	a := withServices(t)
	a.ApplyUnplanned(a.Resource(domainType).To(www)).OK()
	assert.Len(t, a.Requests(), 3, "a look-up, the write and its read-back")
}

func TestSomeoneElsesLinkIsNotUndone(t *testing.T) {
	a := withServices(t)
	r := a.Create(domainType, www+`service_id = blue`)
	a.Vars["domain"] = r.Get("id")
	imported := a.Resource(domainType)
	imported.Import("${domain}").OK()
	imported.Apply(www).Refused("the import found the domain linked")

	relink(a, "green")
	r.Apply(www).Refused("someone else has linked")
	r.Apply(removed).Fails("did not make that link")
	assert.Equal(t, a.Vars["green"], live(t, a, "domain").linkedService())
	r.Converges(www + `allow_overwrite = true`)
	assert.Empty(t, live(t, a, "domain").linkedService())

	// The link that the resource once had is no longer its own.
	relink(a, "blue")
	r.Converges(www + `description = "ours"`)
	r.Apply(removed).Fails("did not make that link")
	assert.Equal(t, a.Vars["blue"], live(t, a, "domain").linkedService())
}

func TestADomainDeletesItsOwnLink(t *testing.T) {
	a := withServices(t)
	r := a.Create(domainType, www+`service_id = blue`)
	assert.Contains(t, a.Read("fastly_domains", "").Planned.Get("domains"), "www.example.com")
	r.Apply(removed).OK()
	assert.NotContains(t, a.Read("fastly_domains", "").Planned.Get("domains"), "www.example.com")
}

func TestALinkUnlinksOnlyWhatItLinked(t *testing.T) {
	a := withServices(t)
	record(a)
	a.Make("other", `POST /domain-management/v1/domains {"fqdn":"other.example.com"}`)
	r := a.Create(linkType, `domain_id = other, service_id = blue`)
	a.ResetRequests()
	assert.False(t, r.Apply(`domain_id = domain, service_id = blue`).OK().Replaces)
	assert.Contains(t, a.Writes()[0], a.Vars["domain"], "the new domain is linked first")
	assert.Equal(t, "theirs", live(t, a, "domain").Description)
	assert.Empty(t, live(t, a, "other").linkedService())

	relink(a, "green")
	a.ApplyUnplanned(r.To(removed)).OK()
	assert.Equal(t, a.Vars["green"], live(t, a, "domain").linkedService())

	r.Apply(`domain_id = domain, service_id = blue, allow_overwrite = true`).OK()
	relink(a, "green")
	r.Apply(removed).Refused("did not make that link")
}

func TestTrafficIsNotSentWhereNothingServesIt(t *testing.T) {
	a := withServices(t)
	a.Resource(domainType).Apply(`fqdn = "blue.example.net", service_id = green`).Refused("as a classic domain")
	a.Resource(domainType).Plan(`fqdn = "blue.example.net", service_id = blue`).OK()
	r := a.Create(domainType, www+`service_id = blue`)
	r.Apply(www + `service_id = draft`).Fails("has no active version")
	r.Converges(www + `service_id = draft, allow_domain_gap = true`)

	a.Fail("PATCH", "", emulator.Fault{Body: `{"id":"a"}`})
	r.Apply(www + `service_id = green`).Fails("what was sent")
}

func TestTwoResourcesForOneDomain(t *testing.T) {
	const taking = `domain_id = domain, service_id = blue, allow_overwrite = true`
	a := withServices(t)
	old := a.Create(domainType, www+`service_id = blue`)
	a.Vars["domain"] = old.Get("id")
	for _, config := range []string{removed, www, `fqdn = "new.example.com", service_id = blue`} {
		a.Plan(old.To(config), a.Resource(linkType).To(taking)).Fails("no service would serve it")
		a.Plan(a.Resource(linkType).To(taking), old.To(config)).Fails("no service would serve it")
	}
	a.Apply(a.Resource(linkType).To(taking), a.Resource(linkType).To(taking)).Fails("also links this domain")
	a.Apply(a.Resource(domainType).To(`fqdn = "b.example.com"`), a.Resource(domainType).To(`fqdn = "B.example.com"`)).Fails("also creates this domain")

	// This is the order of create_before_destroy.
	a.ApplyUnplanned(a.Resource(domainType).To(www+`service_id = blue, allow_overwrite = true`), old.To(removed)).OK()
	assert.Equal(t, a.Vars["blue"], live(t, a, "domain").linkedService())
}

func TestOnlyTheFormerNameCanBeMoved(t *testing.T) {
	move := moveFromFormerName("former", "current")
	_, err := move("former", 0)
	require.NoError(t, err)
	_, err = move("former", 1)
	require.ErrorContains(t, err, "later provider")
	_, err = move("other", 0)
	require.ErrorContains(t, err, "only former can")
}

func TestADomainThatIsKeptIsNotUnlinkedByAnother(t *testing.T) {
	a := withServices(t)
	record(a)
	const config = `domain_id = domain, service_id = blue`
	link, twin := a.Create(linkType, config), a.Resource(linkType)
	twin.Import("${domain}").OK()
	a.Plan(twin.To(removed), link.To(config)).Fails("no service would serve it")
	a.Plan(link.To(config), twin.To(removed)).Fails("no service would serve it")
	a.Plan(link.Replace(config)).OK()
	assert.Equal(t, "unknown", link.Plan(`domain_id = unknown, service_id = blue`).OK().Planned.Get("id"))
	a.Resource(linkType).Plan(`domain_id = "missing", service_id = blue`).OK()

	// With create_before_destroy, the destroy is planned once the new link is written.
	a.ApplyUnplanned(a.Resource(linkType).To(config+", allow_overwrite = true"), link.To(removed)).OK()
	twin.Apply(removed).OK()
	assert.Empty(t, live(t, a, "domain").linkedService())
}

func TestALinkMayFollowAReplacedDomainAndLeavesStateOnceUnlinked(t *testing.T) {
	a := withServices(t)
	r := a.Create(domainType, www)
	a.Vars["domain"] = r.Get("id")
	link := a.Create(linkType, `domain_id = domain, service_id = blue`)
	a.Plan(r.Replace(www), link.To(`domain_id = unknown, service_id = blue`)).OK()
	a.Send(`PATCH /domain-management/v1/domains/${domain} {"service_id":null}`)
	link.Refresh().OK()
	assert.False(t, link.Exists())
}

func TestAnApplyThatDeclaresAnImportedLinkOwnsIt(t *testing.T) {
	a := withServices(t)
	record(a)
	relink(a, "blue")
	r := a.Resource(domainType)
	r.Import("${domain}").OK()
	r.Converges(www + `service_id = blue`)
	r.Converges(www)
	assert.Empty(t, live(t, a, "domain").linkedService())
}

func TestPermissionLiftsTheCheckForAClassicDomain(t *testing.T) {
	a := withServices(t)
	for _, permission := range []string{"allow_overwrite", "allow_domain_gap"} {
		a.Resource(domainType).Plan(`fqdn = "blue.example.net", service_id = green, ` + permission + " = true").OK()
	}
	a.Fail("GET", domains.Path, emulator.Fault{Status: 500})
	a.Resource(domainType).Plan(www).Fails("500")
}

func TestOnePlanDoesNotLeaveADomainWithoutAService(t *testing.T) {
	types := Types()
	types.Resources = append(types.Resources, service.Types().Resources...)
	a := resourcetest.New(t, types)
	old := a.Create("fastly_service", `name = "old", domains = ["old.example.com"], force_destroy = true`)
	a.Vars["old"] = old.Get("id")
	a.MakeService("next")
	r := a.Create(domainType, www+`service_id = old`)
	for permission, problem := range map[string]string{"": "allow_domain_gap", "allow_domain_gap = true": ""} {
		a.Plan(old.To(removed), r.To(www+`service_id = next, `+permission)).Fails(problem)
		a.Plan(old.To(removed), a.Resource(domainType).To(`fqdn = "old.example.com", service_id = unknown, `+permission)).Fails(problem)
	}
}
