package apisecurity

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

const (
	operationType, tagType   = "fastly_api_security_operation", "fastly_api_security_operation_tag"
	orders                   = `service_id = service, method = "get", domain = "API.example.com", path = "/orders, é", `
	public                   = `service_id = service, name = "public", `
	operationsPath, tagsPath = "/api-security/v1/services/${service}/operations", "/api-security/v1/services/${service}/tags"
)

func TestAnOperationLosesItsTagsOneByOne(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.MakeService("service")
	a.LoseFirstReplies()
	kept, gone, r := a.Create(tagType, public+`description = "old"`), a.Create(tagType, public+`name = "gone"`), a.Resource(operationType)
	a.Vars["kept"], a.Vars["gone"] = kept.Get("tag_id"), gone.Get("tag_id")
	// The empty plan after the apply shows that a method in lower case does not replace the operation.
	r.Converges(orders + `description = "a & b", tag_ids = [kept, gone]`)
	a.Inject(nil)
	assert.Equal(t, []string{"gone", "public"}, a.Live(tagsPath).Each("data", "name"))
	assert.Equal(t, []string{"/orders, é"}, a.Live(operationsPath).Each("data", "path"))
	held := func() resourcetest.Value { return a.Live(operationsPath + "/" + r.Get("operation_id")) }
	assert.Equal(t, []string{"GET", "api.example.com", "a & b"}, []string{held().Get("method"), held().Get("domain"), held().Get("description")})
	assert.ElementsMatch(t, []string{a.Vars["kept"], a.Vars["gone"]}, held().Each("tag_ids", ""))
	id := r.Get("id")
	assert.Equal(t, a.Vars["service"]+"/"+held().Get("id"), id)
	assert.Equal(t, a.Vars["service"]+"/"+a.Vars["kept"], kept.Get("id"))

	r.Converges(orders + `description = "new", tag_ids = [kept]`)
	assert.Equal(t, []string{"new", a.Vars["kept"]}, append([]string{held().Get("description")}, held().Each("tag_ids", "")...))
	r.Converges(orders + `tag_ids = [""]`)
	kept.Converges(public)
	assert.Equal(t, id, r.Get("id"))
	assert.Empty(t, held().Each("tag_ids", ""))
	assert.Subset(t, []string{"", "null"}, append(a.Live(tagsPath).Each("data", "description"), held().Get("description")))

	imported := a.Resource(operationType)
	imported.Import(id).OK()
	assert.False(t, imported.Plan(orders).OK().Changes)
}

func TestWhatAPlanRefuses(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.MakeService("service")
	text := func(argument string, length int) string {
		return fmt.Sprintf("%s = %q", argument, strings.Repeat("é", length))
	}
	a.Resource(tagType).Plan(public + text("name", 65)).Fails("name has 65 characters")
	a.Resource(tagType).Plan(public + text("description", 256)).Fails("description has 256 characters")
	r := a.Resource(operationType)
	r.Plan(orders + text("description", 141)).Fails("description has 141 characters")
	r.Plan(orders + `tag_ids = ["service/tag"]`).Fails("Use the tag_id attribute")
	r.Plan(orders + `method = "PURGE"`).Warns("method has a value that Fastly may refuse")
	r.Converges(orders + text("description", 140))
}

func TestObjectsLeaveStateOnlyWithAServiceThatIsKnownToBeGone(t *testing.T) {
	for resourceType, config := range map[string]string{operationType: orders, tagType: public} {
		a := resourcetest.New(t, Types())
		a.MakeService("service")
		r := a.Create(resourceType, config)
		a.Fail("GET", "", emulator.Fault{Status: 404})
		r.Plan(config).Fails("the API token may not see this service")
		a.Inject(nil)
		a.Send("DELETE /service/${service}")
		r.Refresh().OK()
		assert.False(t, r.Exists(), resourceType)
		a.Read("fastly_api_security_operations", "service_id = service").Fails("Reading the API operations failed").Fails("status 404")
	}
}

func TestATagIsNotDeletedWhileAnOperationHasIt(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.MakeService("service")
	label, r := a.Create(tagType, `service_id = service, name = "public"`), a.Resource(operationType)
	a.Vars["tag"], a.Vars["whole_id"] = label.Get("tag_id"), label.Get("id")
	r.Plan(orders + `tag_ids = [whole_id]`).Fails("not the ID of a tag")
	r.Converges(orders + `tag_ids = [tag, ""], description = "d"`)
	a.Resource(operationType).Apply(orders + `method = "GET"`).Refused("with the ID " + r.Get("id"))
	a.Resource(operationType).Plan(orders + `method = "POST"`).OK()
	a.Resource(tagType).Apply(`service_id = service, name = "public"`).Refused("already has this object")
	a.Resource(tagType).Plan(`service_id = service, name = " "`).Fails("cannot be blank")

	label.Apply(resourcetest.Removed).Fails("still has the tag")
	r.Converges(orders)
	label.Apply(resourcetest.Removed).OK()
	assert.NotContains(t, a.Send("GET /api-security/v1/services/${service}/tags"), a.Vars["tag"])
}

func TestALimitCountsCharacters(t *testing.T) {
	assert.NoError(t, atMostCharacters(2)("éé"))
	assert.Error(t, atMostCharacters(2)("abc"))
}

func TestOperationsAndTagsAreListedInLargePages(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.MakeService("service")
	for i := range 1001 {
		a.Send(fmt.Sprintf(`POST %s {"method":"GET","domain":"example.com","path":"/%d"}`, operationsPath, i))
		a.Send(fmt.Sprintf(`POST %s {"name":"tag%d"}`, tagsPath, i))
	}
	for _, dataSource := range []string{operationType + "s", tagType + "s"} {
		a.ResetRequests()
		assert.Equal(t, "1001", a.Read(dataSource, "service_id = service").OK().Planned.Get("total"))
		assert.Len(t, a.Requests(), 4, "%s has two pages, which are read twice", dataSource)
	}
}
