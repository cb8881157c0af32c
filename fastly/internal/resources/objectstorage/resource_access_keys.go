package objectstorage

import (
	"context"
	"errors"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

type accessKey struct {
	ID          string   `json:"access_key,omitempty"`
	Description string   `json:"description"`
	Permission  string   `json:"permission"`
	Buckets     []string `json:"buckets,omitempty"`
	Secret      string   `json:"secret_key,omitempty"` // Only the reply to a create has it.
}

func (k accessKey) ObjectID() string { return k.ID }

var accessKeys = api.Collection[accessKey]{
	Path:    "/resources/object-storage/access-keys",
	Paging:  api.UnpagedData,
	LockKey: api.AccountLock,
	Matches: func(sent, listed accessKey) bool {
		return listed.Description == sent.Description && listed.Permission == sent.Permission
	},
	Verify: func(found accessKey) error { return api.Expect(found.Permission != "", "a permission") },
}

func accessKeySchema() crud.Attributes {
	return crud.Attributes{
		"description": {Type: schema.TypeString, Required: true, ForceNew: true, Description: "A description of the key, which cannot be empty. Changing it replaces the resource."},
		"permission": crud.OneOf(crud.RequiredForceNew("What the key may do."),
			"read-write-admin", "read-only-admin", "read-write-objects", "read-only-objects"),
		"buckets": {
			Type: schema.TypeList, Optional: true, ForceNew: true, Elem: &schema.Schema{Type: schema.TypeString, ValidateFunc: validation.StringIsNotWhiteSpace},
			Description: "Names of the buckets that the key is limited to. Changing them, or their order, replaces the resource.",
		},
		"access_key_id": crud.ComputedString("The access key ID, for an S3 client. It is the same as `id`."),
		"secret_key": {
			Type: schema.TypeString, Computed: true, Sensitive: true,
			Description: "The secret access key, for an S3 client. Fastly returns it only when it creates the key, so an imported key has none.",
		},
	}
}

func expandAccessKey(d *schema.ResourceData) accessKey {
	return accessKey{Description: crud.GetString(d, "description"), Permission: crud.GetString(d, "permission"), Buckets: crud.AsStrings(d.Get("buckets"))}
}

// flattenAccessKey takes the buckets from Fastly only in an import, which has no permission yet. A key's buckets
// never change, and a reply that ordered or spelled them differently would replace the key in every apply.
func flattenAccessKey(d *schema.ResourceData, k accessKey) crud.Values {
	values := crud.Values{"access_key_id": k.ID, "description": k.Description, "permission": k.Permission}
	if crud.GetString(d, "permission") == "" {
		values["buckets"] = k.Buckets
	}
	return values
}

func resourceAccessKeys() crud.Resource {
	return crud.Lifecycle[accessKey]{
		Noun:          "the access key",
		Description:   "One access key for Fastly Object Storage. Its secret is stored in state. A key cannot be edited, so every change makes a new key.",
		Schema:        accessKeySchema(),
		CustomizeDiff: checkNewKeyHasDescription,
		Collection:    accessKeys,
		Expand:        expandAccessKey,
		Flatten:       flattenAccessKey,
		Create:        crud.CreateWithSecret(accessKeys, expandAccessKey, "secret_key", func(k accessKey) string { return k.Secret }),
	}.Resource()
}

// checkNewKeyHasDescription leaves alone a key that exists, because Fastly has accepted its description.
// Terraform plans a replacement once more as a create, so that is refused before the old key is deleted.
func checkNewKeyHasDescription(_ context.Context, d *schema.ResourceDiff, _ any) error {
	if d.GetRawState().IsNull() && crud.RawAttribute(d.GetRawConfig(), "description").RawEquals(cty.StringVal("")) {
		return errors.New("description is empty, and Fastly needs one for a new access key. Say what the key is for")
	}
	return nil
}
