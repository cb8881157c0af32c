package entries

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
	"terraform-provider-fastly/fastly/internal/resources/entries/kv"
	"terraform-provider-fastly/fastly/internal/shim"
)

const (
	maxKVKeyBytes    = 1024
	maxKVValueBytes  = 25 << 20
	reservedKVPrefix = ".well-known/acme-challenge/"
	// Fastly does not document the largest batch, and has answered large ones with 429.
	kvBatchItems = 500
	kvBatchBytes = 4 << 20
)

var kvItems = &resourceType{
	Type: container.Type{
		Noun: "the KV store", IDArgument: "store_id", StoreType: "fastly_kvstore",
		Path: func(c container.Ref) string { return kv.Path(c.ID) },
	},
	description: "Items of a KV store. Terraform keeps the declared keys as they are configured, and touches no other key. " +
		"The values appear in plans and are saved in state, so keep secrets in a secret store. " +
		"Overwriting an item keeps its metadata, but not its time to live, which Fastly does not report. A refresh costs one request for each key.",
	idFormat: "{store_id}", form: contents.MapForm("items"), Rule: ownership.AlwaysDeclared,
	attributes: contents.MapAttribute("items", contents.Required, "The items, as a map from key to text. A value can have up to 25 MB, and a key up to 1,024 bytes. A key cannot be `.`, `..` or `%`, "+
		"start with `"+reservedKVPrefix+"`, or contain `#`, `;`, `?`, `^`, `|` or a line break."),
	Spelling: contents.Spelling{NormalizeKey: checkKVKey, NormalizeValue: checkKVValue},
	list:     listKVItems, someKeys: kv.SomeKeys, send: sendKVItems, batches: kvBatches, parallel: kv.ParallelWrites, importer: importKVItems,
}

func checkKVKey(e contents.Entry) (contents.Entry, error) {
	switch length := len(e.Key); {
	case length == 0 || length > maxKVKeyBytes:
		return e, fmt.Errorf("its key has %d bytes, but must have 1 to %d", length, maxKVKeyBytes)
	case strings.ContainsAny(e.Key, "#;?^|\r\n"):
		return e, errors.New("a key in a KV store cannot contain #, ;, ?, ^, | or a line break, so choose another key")
	case e.Key == "." || e.Key == ".." || strings.HasPrefix(e.Key, reservedKVPrefix):
		return e, fmt.Errorf(`a key in a KV store cannot be "." or "..", or start with %q, so choose another key`, reservedKVPrefix)
	case api.IsReservedKey(e.Key):
		return checkItemKey(e)
	}
	return e, nil
}

func checkKVValue(value string) (string, error) {
	if len(value) > maxKVValueBytes {
		return value, fmt.Errorf("its value has %d bytes, but can have at most %d", len(value), maxKVValueBytes)
	}
	return value, nil
}

func importKVItems(ctx context.Context, t *resourceType, client *api.Client, d *schema.ResourceData) error {
	id, prefix, _ := strings.Cut(d.Id(), "/")
	if id == "" {
		return fmt.Errorf("the import ID %q is not of the form {store_id} or {store_id}/{prefix}", d.Id())
	}
	keys, err := kv.Keys(ctx, client, id, prefix)
	if err != nil {
		return err
	}
	items, err := kv.Get(ctx, client, id, keys)
	if err != nil {
		return err
	}
	all, unfit := contents.Entries{}, 0
	for _, item := range crud.Map(items, entryOfKVItem) {
		if all[item.Key] = item; !utf8.ValidString(item.Value) || item.Key != cty.NormalizeString(item.Key) || api.IsReservedKey(item.Key) {
			unfit++
		}
	}
	if unfit > 0 {
		return fmt.Errorf("the KV store has items that Terraform cannot hold (%d), because the value is not UTF-8 text, or the key is %% or is not in Unicode normal form C. "+
			"Import %s/PREFIX with a prefix that leaves them out. Or skip the import, and set allow_overwrite = true to take over the keys that you declare", unfit, id)
	}
	d.SetId(id)
	t.form.Write(shim.CallFrom(ctx), shim.Attributes{}, all)
	return d.Set("store_id", id)
}

func entryOfKVItem(item kv.Item) contents.Entry {
	return contents.Entry{Key: item.Key, Value: item.Value, ID: item.Metadata}
}

func listKVItems(ctx context.Context, r *remote, keys []string) ([]contents.Entry, error) {
	items, err := kv.Find(ctx, r.client, r.in.ID, keys)
	for i, item := range items {
		// Terraform cannot hold bytes that are not text.
		items[i].Value = strings.ToValidUTF8(item.Value, string(utf8.RuneError))
	}
	return crud.Map(items, entryOfKVItem), err
}

// kvBatches puts only updates together. A batch cannot delete, and would overwrite a key that a create has to fail on.
func kvBatches(operations []operation) (batches [][]operation) {
	var updates [][]operation
	size := 0
	for _, op := range operations {
		lineSize := base64.StdEncoding.EncodedLen(len(op.Value)) + len(op.Key) + len(op.ID)
		switch last := len(updates) - 1; {
		case op.verb != opUpdate:
			batches = append(batches, []operation{op})
		case last >= 0 && len(updates[last]) < kvBatchItems && size+lineSize < kvBatchBytes:
			updates[last], size = append(updates[last], op), size+lineSize
		default:
			updates, size = append(updates, []operation{op}), lineSize
		}
	}
	return append(updates, batches...)
}

func sendKVItems(ctx context.Context, r *remote, batch []operation) error {
	switch op := batch[0]; op.verb {
	case opDelete:
		return kv.Delete(ctx, r.client, r.in.ID, op.Key)
	case opCreate:
		return kv.Create(ctx, r.client, r.in.ID, op.Key, op.Value)
	}
	return kv.Overwrite(ctx, r.client, r.in.ID, crud.Map(batch, func(op operation) kv.Item { return kv.Item{Key: op.Key, Value: op.Value, Metadata: op.ID} }))
}
