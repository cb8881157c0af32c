package crud

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
)

func TestWhatAFailureDoesToState(t *testing.T) {
	missing, refused := scriptedReply{http.StatusNotFound, `{"title":"Not found"}`}, scriptedReply{http.StatusForbidden, `{"title":"No"}`}
	stored, deleted := scriptedReply{http.StatusOK, `{"id":"1","name":"new"}`}, scriptedReply{http.StatusOK, `{"id":"1","name":"deleted"}`}
	serviceReply := func(deletedAt string) scriptedReply {
		return scriptedReply{http.StatusOK, `{"id":"S","versions":[{"number":1}],"deleted_at":` + deletedAt + `}`}
	}
	for name, c := range map[string]struct {
		operation, serviceID string
		replies              []scriptedReply
		fails                bool
		id                   string
	}{
		"a read finds nothing":                  {"read", "", []scriptedReply{missing}, false, ""},
		"a read finds a deleted object":         {"read", "", []scriptedReply{deleted}, false, ""},
		"a refusal asks nothing of the service": {"read", "S", []scriptedReply{refused, serviceReply(`"2026-01-01T00:00:00Z"`)}, true, "1"},
		"a delete under a deleted service":      {"delete", "S", []scriptedReply{missing, serviceReply(`"2026-01-01T00:00:00Z"`)}, false, "1"},
		"a read is refused":                     {"read", "", []scriptedReply{refused}, true, "1"},
		"the service is there":                  {"read", "S", []scriptedReply{missing, serviceReply("null")}, false, ""},
		"the service is deleted":                {"read", "S", []scriptedReply{missing, serviceReply(`"2026-01-01T00:00:00Z"`)}, false, ""},
		"the token cannot see the service":      {"read", "S", []scriptedReply{missing}, true, "1"},
		"a delete finds nothing":                {"delete", "", []scriptedReply{missing}, false, "1"},
		"a delete cannot see the service":       {"delete", "S", []scriptedReply{missing}, true, "1"},
		"a delete is refused":                   {"delete", "", []scriptedReply{refused}, true, "1"},
		"an update is refused":                  {"update", "", []scriptedReply{refused}, true, ""},
		"an update cannot be read back":         {"update", "", []scriptedReply{stored, refused}, true, ""},
		"an update succeeds":                    {"update", "", []scriptedReply{stored}, false, "1"},
		"a create is refused":                   {"create", "", []scriptedReply{refused}, true, ""},
		"a new object is missing, but kept":     {"create", "", []scriptedReply{{http.StatusOK, `{"data":[]}`}, stored, missing}, true, "1"},
	} {
		resource := Lifecycle[list]{
			Schema: Attributes{"service_id": OptionalString(""), "name": RequiredString("")}, ServiceArgument: "service_id",
			Collection: api.Collection[list]{Path: "/lists", Paging: api.UnpagedData, Matches: func(_, _ list) bool { return true }},
			Expand:     func(d *schema.ResourceData) list { return list{Name: GetString(d, "name")} },
			Flatten:    func(_ *schema.ResourceData, l list) Values { return Values{"name": l.Name} },
			IsDeleted:  func(l list) bool { return l.Name == "deleted" },
		}.Resource()
		d := schema.TestResourceDataRaw(t, resource.Schema, Values{"service_id": c.serviceID, "name": "new"})
		if c.operation != "create" {
			d.SetId("1")
		}
		operation := map[string]func(context.Context, *schema.ResourceData, any) diag.Diagnostics{
			"create": resource.CreateContext, "read": resource.ReadContext, "update": resource.UpdateContext, "delete": resource.DeleteContext,
		}[c.operation]
		reported := operation(t.Context(), d, newScriptedAPI(t, append(c.replies, slices.Repeat(c.replies[len(c.replies)-1:], 20)...)...))
		assert.Equal(t, c.fails, reported.HasError(), "%s: %v", name, reported)
		assert.Equal(t, c.id, d.Id(), name)
	}
}

func TestAWriteHasToReadBack(t *testing.T) {
	attributes := Attributes{
		"text": OptionalString(""), "host": SuppressEquivalent(OptionalString(""), strings.ToLower),
		"list": OptionalStrings(schema.TypeList, ""), "set": OptionalStrings(schema.TypeSet, ""), "map": OptionalStrings(schema.TypeMap, ""),
	}
	for name, c := range map[string]struct {
		argument             string
		prior, planned, read any
		stored               bool
	}{
		"a value":                    {"text", "a", "b", "b", true},
		"the old value":              {"text", "a", "b", "a", false},
		"a value that stays set":     {"text", "a", "", "a", false},
		"a value that was not sent":  {"text", "", "", "filled in", true},
		"another value":              {"host", "a", "B", "c", false},
		"a key that the plan leaves": {"map", Values{"a": "1"}, Values{"a": "1", "b": "1"}, Values{"a": "2", "b": "1"}, true},
		"another spelling":           {"host", "a", "B", "b", true},
		"a list in another order":    {"list", []any{}, []any{"a", "b"}, []any{"b", "a"}, false},
		"a set in another order":     {"set", []any{}, []any{"a", "b"}, []any{"b", "a"}, true},
		"an element that stays":      {"set", []any{"a", "b"}, []any{"a"}, []any{"a", "b"}, false},
		"a key that Fastly fills in": {"map", Values{}, Values{"a": "1"}, Values{"a": "1", "b": "2"}, true},
		"a key that is missing":      {"map", Values{}, Values{"a": "1"}, Values{"b": "1"}, false},
	} {
		resource := Operations{Schema: attributes, Update: NoOp, Read: func(_ context.Context, _ *api.Client, d *schema.ResourceData) error {
			return d.Set(c.argument, c.read)
		}}.Resource()
		before := schema.TestResourceDataRaw(t, attributes, Values{c.argument: c.prior})
		before.SetId("1")
		changes, err := resource.Diff(t.Context(), before.State(), terraform.NewResourceConfigRaw(Values{c.argument: c.planned}), nil)
		require.NoError(t, err)
		d, err := schema.InternalMap(attributes).Data(before.State(), changes)
		require.NoError(t, err)
		assert.Equal(t, c.stored, !resource.UpdateContext(t.Context(), d, newScriptedAPI(t)).HasError(), name)
	}
}

func TestAnImportStartsFromTheDefaults(t *testing.T) {
	const format = "{service_id}/acl/{id}"
	resource := Operations{
		Schema: Attributes{"service_id": OptionalString(""), "force_destroy": OptionalBool("")},
		Import: func(_ context.Context, _ *api.Client, d *schema.ResourceData) error { return SplitID(d, format) },
	}.Resource()
	for id, valid := range map[string]bool{"S/acl/1": true, "S/other/1": false, "/acl/1": false, "S/acl/1/2": false} {
		d := resource.Data(nil)
		d.SetId(id)
		_, err := resource.Importer.StateContext(t.Context(), d, &scriptedAPI{})
		if assert.Equal(t, valid, err == nil, id); valid {
			assert.Equal(t, map[string]string{"id": "1", "service_id": "S", "force_destroy": "false"}, d.State().Attributes)
		}
	}
}

func TestAMaskedNotFoundIsAFailure(t *testing.T) {
	err := newScriptedAPI(t, scriptedReply{http.StatusNotFound, `{"title":"Not found"}`}).client.Get(t.Context(), "/other", nil)
	require.NoError(t, IgnoreNotFound(err))
	require.EqualError(t, IgnoreNotFound(MaskNotFound(err)), err.Error())
	assert.NoError(t, MaskNotFound(nil))
}

func TestADataSourceHasAnID(t *testing.T) {
	for want, values := range map[string]Values{"all": {"name": "a"}, "1": {"id": "1", "name": "a"}} {
		source := DataSource("", "", Attributes{"name": ComputedString("")}, func(context.Context, *api.Client, *schema.ResourceData) (Values, error) { return values, nil })
		d := source.Data(nil)
		require.Empty(t, source.ReadContext(t.Context(), d, &scriptedAPI{}))
		assert.Equal(t, map[string]string{"id": want, "name": "a"}, d.State().Attributes)
	}
}

func TestAResultIsUnknownOnlyAfterARealChange(t *testing.T) {
	resource := &schema.Resource{
		Schema:        Attributes{"host": SuppressEquivalent(OptionalString(""), strings.ToLower), "other": OptionalString(""), "result": ComputedString("")},
		CustomizeDiff: UnknownAfterChange([]string{"host"}, "result"),
	}
	for host, want := range map[string]bool{"a": false, "A": false, "b": true} {
		prior := &terraform.InstanceState{ID: "1", Attributes: map[string]string{"host": "a", "result": "r"}}
		changes, err := resource.Diff(t.Context(), prior, terraform.NewResourceConfigRaw(Values{"host": host, "other": "changed"}), nil)
		require.NoError(t, err)
		assert.Equal(t, want, changes.Attributes["result"] != nil, host)
	}
}

func TestTheOptionsOfALifecycle(t *testing.T) {
	stored, missing := scriptedReply{http.StatusOK, `{"id":"1","name":"a"}`}, scriptedReply{http.StatusNotFound, `{"title":"Not found"}`}
	fastly := newScriptedAPI(t, scriptedReply{http.StatusOK, `{"data":[]}`}, stored, missing, stored)
	resource := Lifecycle[list]{
		Schema: Attributes{"workspace_id": RequiredForceNew(""), "list_id": ComputedString("")}, IDAttribute: "list_id", RetryNotFound: true,
		Collection: api.Collection[list]{Path: "/workspaces/{workspace_id}/lists", Paging: api.UnpagedData, Matches: func(_, _ list) bool { return true }},
		Expand:     func(*schema.ResourceData) list { return list{} },
		Flatten:    func(*schema.ResourceData, list) Values { return nil },
		Delete:     func(context.Context, *api.Client, *schema.ResourceData) error { return errors.New("its own") },
	}.Resource()
	assert.Nil(t, resource.UpdateContext, "no argument changes in place")
	d := schema.TestResourceDataRaw(t, resource.Schema, Values{"workspace_id": "w"})
	require.Empty(t, resource.CreateContext(t.Context(), d, fastly))
	assert.Equal(t, []string{"w/1", "1", "GET /workspaces/w/lists/1"}, []string{d.Id(), GetString(d, "list_id"), fastly.requests[3]})
	assert.Equal(t, "its own", resource.DeleteContext(t.Context(), d, fastly)[0].Detail)

	deleted := scriptedReply{http.StatusOK, `{"id":"S","versions":[{"number":1}],"deleted_at":"2026-01-01T00:00:00Z"}`}
	assert.ErrorIs(t, CheckService(t.Context(), newScriptedAPI(t, deleted).client, "S"), ErrGone)
}
