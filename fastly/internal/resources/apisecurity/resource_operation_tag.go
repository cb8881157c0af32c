package apisecurity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

type tag struct {
	ID             string `json:"id,omitempty"`
	Name           string `json:"name"`
	Description    string `json:"description,omitempty"`
	OperationCount int    `json:"count,omitempty"`
	CreatedAt      string `json:"created_at,omitempty"`
	UpdatedAt      string `json:"updated_at,omitempty"`
}

func (t tag) ObjectID() string { return t.ID }

var tags = api.Collection[tag]{
	Path:          servicePath + "/tags",
	Paging:        api.PagesFromZero,
	ListQuery:     largestPage,
	LockKey:       "{service_id}",
	PatchReplaces: true,
	Matches:       func(sent, listed tag) bool { return listed.Name == sent.Name },
	Verify:        func(found tag) error { return api.Expect(found.Name != "", "a name") },
}

// readOnlyTagAttributes are those that the resource and the data source share.
func readOnlyTagAttributes() crud.Attributes {
	return crud.Attributes{
		"operation_count": crud.Computed(schema.TypeInt, "The number of operations that have the tag."),
		"created_at":      crud.ComputedString("When the tag was created."),
		"updated_at":      crud.ComputedString("When the tag was last changed."),
	}
}

func tagSchema() crud.Attributes {
	return crud.Merged(readOnlyTagAttributes(), crud.Attributes{
		"service_id":  crud.RequiredForceNew("ID of the service."),
		"name":        crud.Validated(crud.RequiredString("Name of the tag, of up to 64 characters."), checkTagName),
		"description": crud.Validated(crud.OptionalString("A description of the tag, of up to 255 characters."), atMostCharacters(255)),
		"tag_id":      crud.ComputedString("ID of the tag, for the `tag_ids` of an operation. Unlike `id`, it does not start with the ID of the service."),
	})
}

func checkTagName(name string) error {
	if strings.TrimSpace(name) == "" {
		return errors.New("cannot be blank")
	}
	return atMostCharacters(64)(name)
}

func expandTag(d *schema.ResourceData) tag {
	return tag{Name: crud.GetString(d, "name"), Description: crud.GetString(d, "description")}
}

func (t tag) flatten() crud.Values {
	return crud.Values{"name": t.Name, "description": t.Description, "operation_count": t.OperationCount, "created_at": t.CreatedAt, "updated_at": t.UpdatedAt}
}

func resourceTag() crud.Resource {
	return crud.Lifecycle[tag]{
		Noun:            "the operation tag",
		Description:     "A tag that groups the API operations of a service. It cannot be destroyed while an operation has it.",
		ServiceArgument: "service_id",
		IDAttribute:     "tag_id",
		Schema:          tagSchema(),
		CustomizeDiff:   crud.UnknownAfterChange([]string{"name", "description"}, "operation_count", "updated_at"),
		Collection:      tags,
		Expand:          expandTag,
		Flatten:         func(_ *schema.ResourceData, t tag) crud.Values { return t.flatten() },
		Delete:          deleteTagIfUnused,
	}.Resource()
}

// deleteTagIfUnused keeps a delete from changing operations, because it is not known whether Fastly refuses one for a tag in use.
func deleteTagIfUnused(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	for _, status := range []string{"SAVED", "IGNORED"} {
		tagged, err := crud.Bind(operations, d).List(ctx, client, url.Values{"tag_id": {crud.GetString(d, "tag_id")}, "status": {status}})
		if err != nil {
			// A 404 for the list does not show that the tag is gone. A deleted service does.
			return cmp.Or(crud.CheckService(ctx, client, crud.GetString(d, "service_id")), crud.MaskNotFound(err))
		}
		if len(tagged) > 0 {
			return fmt.Errorf("the operation %s still has the tag, and Terraform deletes a tag before it updates an operation. "+
				"First take the tag off every operation and apply that, and then remove the tag in a second apply", tagged[0].ID)
		}
	}
	return crud.Bind(tags, d).Delete(ctx, client, crud.GetString(d, "tag_id"))
}
