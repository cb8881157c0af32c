package service

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// readKinds returns a version's objects of some kinds, exactly as Fastly has them. It lists only the kinds that embedded lacks.
func (e Engine) readKinds(ctx context.Context, ref api.VersionRef, embedded api.VersionDetails, kinds catalog.Kinds) (Blocks, error) {
	read := Blocks{}
	var unread catalog.Kinds
	for _, kind := range kinds {
		if objects, complete := objectsInDetails(kind, embedded); complete {
			read[kind.Name] = objects
		} else {
			unread = append(unread, kind)
		}
	}
	v := &version{Engine: e, VersionRef: ref}
	lists, err := inParallel(ctx, unread, v.list)
	for i, kind := range unread {
		read[kind.Name] = lists[i]
	}
	return read, err
}

// readWhole returns all that a version holds, whoever owns it. Image Optimizer's settings are read only if they are
// owned, because it is not known how Fastly answers an account that does not have the product.
func (e Engine) readWhole(ctx context.Context, ref api.VersionRef, embedded api.VersionDetails, owned scope) (Blocks, error) {
	return e.readKinds(ctx, ref, embedded, slices.DeleteFunc(slices.Clone(owned.allKinds), func(kind *catalog.Kind) bool {
		return !isStoredInVersion(kind) || kind.Name == catalog.ImageOptimizer && !owned.ownedKinds[kind.Name]
	}))
}

// digestOf returns a hash that changes whenever anything that readWhole always reads does.
func digestOf(kinds catalog.Kinds, whole Blocks) string {
	hash := sha256.New()
	for _, kind := range kinds {
		if kind.Name == catalog.ImageOptimizer {
			continue
		}
		objects := byKey(kind, whole[kind.Name])
		for _, key := range slices.Sorted(maps.Keys(objects)) {
			for i := range kind.Fields {
				field := &kind.Fields[i]
				_, _ = fmt.Fprintf(hash, "%s.%s=%#v\n", kind.Name, field.Name, field.Canonical(objects[key][field.Name]))
			}
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}
