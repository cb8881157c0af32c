package unique

import (
	"context"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
	"terraform-provider-fastly/fastly/internal/shim"
)

const removed = resourcetest.Removed

type store struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name"`
}

func (s store) ObjectID() string { return s.ID }

var stores = api.Collection[store]{
	Path: "/resources/stores/kv", Paging: api.CursorPaging,
	Matches: func(sent, listed store) bool { return sent.Name == listed.Name },
}

// newAccount serves a type named found, whose objects can be looked up, and one named builtin, whose objects cannot.
func newAccount(t *testing.T) *resourcetest.Account {
	build := func() crud.Resource {
		return crud.Lifecycle[store]{
			Noun: "the store", Collection: stores, Schema: crud.Attributes{"name": crud.RequiredForceNew("Name.")},
			Expand:  func(d *schema.ResourceData) store { return store{Name: crud.GetString(d, "name")} },
			Flatten: func(_ *schema.ResourceData, s store) crud.Values { return crud.Values{"name": s.Name} },
			CustomizeDiff: func(ctx context.Context, _ *schema.ResourceDiff, _ any) error {
				shim.Warn(ctx, "The resource's own plan ran", "")
				return nil
			},
		}.Resource()
	}
	arguments := Arguments{"name": strings.ToLower}
	return resourcetest.New(t, shim.Types{Resources: []shim.Type{
		Type("found", build, arguments, In(stores, func(key Key) store { return store{Name: key["name"]} })),
		Type("builtin", build, arguments, nil),
	}})
}

func TestAnObjectThatExistsIsNotTaken(t *testing.T) {
	a := newAccount(t)
	a.Make("theirs", `POST /resources/stores/kv {"name":"theirs"}`)
	a.Resource("found").Apply(`name = "Theirs"`).Refused("with the ID " + a.Vars["theirs"])
	a.Resource("builtin").Plan(`name = "theirs"`).OK()
	r := a.Create("found", `name = "ours"`)
	r.Apply(`name = "theirs"`).Refused("already has this object")
	r.Plan(`name = "ours"`).OK().Warns("own plan ran")
	a.Plan(r.Tainted(`name = "ours"`)).OK()
	assert.True(t, r.Apply(`name = "free"`).OK().Replaces)
}

func TestOnlyAFailedLookUpThatTheApplyWouldNotReportFailsThePlan(t *testing.T) {
	a := newAccount(t)
	for status, problem := range map[int]string{400: "", 404: "", 403: "403", 500: "500"} {
		a.Fail("GET", "", emulator.Fault{Status: status})
		a.Resource("found").Plan(`name = "a"`).Fails(problem)
	}
}

func TestTwoResourcesCannotShareAKey(t *testing.T) {
	const conflict = "in this plan has the same name"
	for _, resourceType := range []string{"found", "builtin"} {
		a := newAccount(t)
		old, added := a.Create(resourceType, `name = "a"`), a.Resource(resourceType)
		for _, row := range []struct{ old, added, problem string }{
			{`name = "a"`, `name = "b"`, ""},
			{`name = "a"`, `name = "A"`, conflict},
			{removed, `name = "a"`, conflict},
			{`name = "b"`, `name = "a"`, conflict},
			{`name = "b"`, `name = "b"`, conflict},
		} {
			t.Log(resourceType, row)
			a.Plan(old.To(row.old), added.To(row.added)).Fails(row.problem)
			// In this order, the look-up at Fastly may refuse before the ledger does.
			a.Plan(added.To(row.added), old.To(row.old)).Fails(map[string]string{conflict: waysOut}[row.problem])
		}
		a.Plan(added.To(`name = unknown`), a.Resource(resourceType).To(`name = unknown`)).OK()

		twin := a.Resource(resourceType)
		twin.Import(old.Get("id")).OK()
		a.Plan(old.To(`name = "a"`), twin.To(`name = "a"`)).Fails(map[string]string{"builtin": conflict}[resourceType])
	}
}
