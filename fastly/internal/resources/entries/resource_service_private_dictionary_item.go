package entries

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
)

const privateItemIDFormat = "{service_id}/{dictionary_id}/{key}"

var errReadableDictionary = errors.New("the dictionary is not write-only, so Fastly's API would show the value to anyone who can read the service. " +
	"Use a dictionary that has write_only = true, or use fastly_service_dictionary_items for a value that is not secret")

var privateItem = &resourceType{
	Type: dictionary,
	description: "One item of a dictionary that has `write_only = true`. The value is a write-only argument, so it is saved in neither the plan nor state. " +
		"That needs Terraform or OpenTofu 1.11 or later. Fastly does not show such a dictionary's items, " +
		"so neither a plan nor an import can tell whether the item is there or what it holds. The apply fails if it adds a key that exists.",
	idFormat: privateItemIDFormat, form: contents.WriteOnlyForm{KeyArgument: "key"}, attributes: privateItemAttributes,
	list: listDictionary, isUnreadable: true,
	send: patch{"items", func(ctx context.Context, op operation) api.Record {
		op.Value = writeOnlyValue(ctx)
		return itemOperation(ctx, op)
	}}.send,
	importer: importPrivateItem, checkWrite: requireWriteOnly,
}

func privateItemAttributes() crud.Attributes {
	return crud.Attributes{
		"key": crud.Validated(crud.RequiredString("The item's key, of up to 256 characters. Changing it writes the new item, and then deletes the old one."), func(key string) error {
			_, err := checkItemKey(contents.Entry{Key: key})
			return err
		}),
		contents.ValueArgument: crud.Validated(&schema.Schema{
			Type: schema.TypeString, Required: true, WriteOnly: true, Sensitive: true,
			Description: "The item's value, of up to 8,000 characters. It is sent when the item is created, and when its key, its dictionary or `value_wo_version` changes.",
		}, func(value string) error {
			_, err := checkItemValue(value)
			return err
		}),
		contents.VersionArgument: {
			Type: schema.TypeInt, Optional: true, Default: 1, ValidateFunc: validation.IntAtLeast(1),
			Description: "Raise this number to send `value_wo` again. Defaults to `1`.",
		},
	}
}

// withKeyHidden puts a hash in place of a private item's key, which may be sensitive, because Terraform prints every ID.
func withKeyHidden(id, format string) string {
	parts := strings.SplitN(id, "/", 3)
	if format != privateItemIDFormat || len(parts) < 3 || catalog.IsFingerprint(parts[2]) {
		return id
	}
	return parts[0] + "/" + parts[1] + "/" + catalog.Fingerprint(parts[2])
}

func requireWriteOnly(r *remote) error {
	if !r.writeOnly {
		return errReadableDictionary
	}
	return nil
}

func importPrivateItem(ctx context.Context, t *resourceType, client *api.Client, d *schema.ResourceData) error {
	// The key may have slashes of its own.
	parts := strings.SplitN(d.Id(), "/", 3)
	if len(parts) < 3 || slices.Contains(parts, "") {
		return fmt.Errorf("the import ID %q is not of the form %s", d.Id(), privateItemIDFormat)
	}
	r := t.remote(client, container.Ref{Service: parts[0], ID: parts[1]}, nil)
	if err := r.checkExists(ctx); err != nil {
		return err
	}
	d.SetId(withKeyHidden(d.Id(), t.idFormat))
	return errors.Join(requireWriteOnly(r), crud.SetAll(d, crud.Values{serviceArgument: parts[0], t.IDArgument: parts[1], "key": parts[2]}))
}
