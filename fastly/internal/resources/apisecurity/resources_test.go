package apisecurity

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

func TestATagIsNotDeletedWhileAnOperationHasIt(t *testing.T) {
	const operationType, tagType = "fastly_api_security_operation", "fastly_api_security_operation_tag"
	const orders = `service_id = service, method = "get", domain = "API.example.com", path = "/orders", `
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
