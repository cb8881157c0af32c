package version

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/parallel"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// ListFieldsNotInCatalog returns, by ObjectKey, the fields that the catalog lacks of each object of some kinds that has any.
// A field of the catalog is left out only if it is selected.
func (v *Version) ListFieldsNotInCatalog(ctx context.Context, kinds catalog.Kinds, selected func(catalog.Field) bool) (map[string]api.Record, error) {
	lists, err := parallel.Map(ctx, kinds, func(ctx context.Context, kind *catalog.Kind) (records []api.Record, err error) {
		if err := v.Client.Get(ctx, v.path(kind), &records); err != nil {
			return nil, fmt.Errorf("reading %s of version %d: %w", kind.Name, v.Number, err)
		}
		return records, nil
	})
	fields := map[string]api.Record{}
	for i, kind := range kinds {
		for _, record := range lists[i] {
			name, _ := record[catalog.NameField].(string)
			if !isOfKind(kind, record) {
				continue
			}
			if dropCatalogFields(kind, record, selected); len(record) > 0 {
				fields[model.ObjectKey(kind, catalog.Object{catalog.NameField: {Text: name}})] = record
			}
		}
	}
	return fields, err
}

// DigestBeyondCatalog returns a hash of what someone could edit in a version without any diff showing it: the fields that the
// catalog lacks or that are left to Fastly, and Image Optimizer's settings. It skips the kinds of which known has an empty list.
func (v *Version) DigestBeyondCatalog(ctx context.Context, kinds catalog.Kinds, known model.Blocks) (string, error) {
	fields, err := v.ListFieldsNotInCatalog(ctx, slices.DeleteFunc(slices.Clone(kinds), func(kind *catalog.Kind) bool {
		objects, isKnown := known[kind.Name]
		return !kind.HasNames() || !model.IsStoredInVersion(kind) || isKnown && len(objects) == 0
	}), func(field catalog.Field) bool { return !field.DefaultedByFastly })
	if err != nil {
		return "", err
	}
	var optimizer []catalog.Object
	if kind := kinds.Get(catalog.ImageOptimizer); kind != nil {
		// It is not known how Fastly refuses an account that does not have the product.
		if optimizer, err = v.List(ctx, kind); err != nil && !api.IsRefusal(err, http.StatusBadRequest, http.StatusForbidden) {
			return "", err
		}
	}
	encoded, err := json.Marshal([]any{fields, optimizer})
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:]), err
}
