package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// version reads and writes the objects of one version of a service.
type version struct {
	Account
	api.VersionRef
	fresh bool // just cloned, so that a 404 may pass
	keys  keyring
}

func (v *version) do(ctx context.Context, request api.Request, out any) error {
	if v.fresh {
		request.RetryNotFound, v.fresh = true, false
	}
	request.Service = v.Service
	return v.Client.Do(ctx, request, out)
}

func (v *version) path(kind *catalog.Kind, below ...string) string {
	return v.Path(append(strings.Split(kind.Path, "/"), below...)...)
}

// idField is the field that holds an object's ID, if its kind has one.
func idField(kind *catalog.Kind) *catalog.Field {
	if i := slices.IndexFunc(kind.Fields, func(field catalog.Field) bool { return field.Role == catalog.AssignedID }); i >= 0 {
		return &kind.Fields[i]
	}
	return nil
}

// addressedByID is true of the kinds whose names Fastly does not keep unique.
func addressedByID(kind *catalog.Kind) bool {
	return kind.Name == catalog.RateLimiter || kind.Name == catalog.ResourceLink
}

// itemPath takes an object as Fastly gave it.
func (v *version) itemPath(kind *catalog.Kind, object catalog.Object) string {
	switch {
	case kind.Name == catalog.RateLimiter:
		return api.Path(kind.Path, object[idField(kind).Name].Text)
	case addressedByID(kind):
		return v.path(kind, object[idField(kind).Name].Text)
	}
	return v.path(kind, object.Name())
}

// list reads every object of a kind.
func (v *version) list(ctx context.Context, kind *catalog.Kind) (objects []catalog.Object, err error) {
	switch {
	case kind.Name == catalog.Package:
		objects, err = v.listPackage(ctx, kind)
	case kind.Name == catalog.HTTP3:
		var reply api.Record
		err = v.do(ctx, api.Request{Path: v.path(kind), Verify: func() error { return api.Expect(reply["version"] != nil, "the version") }}, &reply)
		objects = []catalog.Object{{catalog.HTTP3: {Bool: err == nil}}}
	case kind.HasNames():
		var records []api.Record
		err = v.do(ctx, api.Request{Path: v.path(kind), Verify: func() (err error) {
			objects, err = decode(kind, records...)
			return err
		}}, &records)
		if addressedByID(kind) {
			tellApart(kind, objects)
		}
	default:
		objects, err = v.exchange(ctx, kind, api.Request{Path: v.path(kind)})
	}
	// For these two, a 404 is how Fastly says "off".
	if err != nil && (!api.IsNotFound(err) || kind.Name != catalog.HTTP3 && kind.Name != catalog.ImageOptimizer) {
		return nil, fmt.Errorf("reading %s of version %d: %w", kind.Name, v.Number, err)
	}
	return objects, nil
}

// tellApart renames each namesake, so that the diff sees it. It goes by content, which a clone keeps.
func tellApart(kind *catalog.Kind, objects []catalog.Object) {
	content := func(object catalog.Object) string {
		return fmt.Sprint(object.With(idField(kind).Name, catalog.Value{}))
	}
	slices.SortFunc(objects, func(a, b catalog.Object) int { return strings.Compare(content(a), content(b)) })
	seen := map[string]int{}
	for _, object := range objects {
		name := object.Name()
		if seen[name]++; seen[name] > 1 {
			object[catalog.NameField] = catalog.Value{Text: fmt.Sprintf("%s (duplicate %d)", name, seen[name]-1)}
		}
	}
}

// exchange sends a request that is answered with one object.
func (v *version) exchange(ctx context.Context, kind *catalog.Kind, request api.Request) (objects []catalog.Object, err error) {
	var record api.Record
	request.Verify = func() (err error) {
		objects, err = decode(kind, record)
		return err
	}
	err = v.do(ctx, request, &record)
	return objects, err
}

func inVersion(field *catalog.Field) bool {
	return field.Role == catalog.Versioned || field.Role == catalog.AssignedID
}

// decode keeps the records that are of the kind. A field that a record lacks stays absent.
func decode(kind *catalog.Kind, records ...api.Record) (objects []catalog.Object, err error) {
	for _, record := range records {
		object, err := kind.Fields.FromWire(record, inVersion)
		if err != nil {
			return nil, err
		}
		if err := api.Expect(len(object) > 0 && (!kind.HasNames() || object.Name() != ""), "the "+kind.Name); err != nil {
			return nil, err
		}
		for i := range kind.Fields {
			// Fastly may report the level that a codec implies.
			if field := &kind.Fields[i]; field.Excludes != "" && object[field.Name].Text != "" {
				object[field.Excludes] = catalog.Value{}
			}
		}
		if marked(kind, record) {
			objects = append(objects, object)
		}
	}
	return objects, nil
}

func marked(kind *catalog.Kind, record api.Record) bool {
	flag := &catalog.Field{Type: catalog.Bool}
	for name, mark := range kind.Discriminator {
		if value, _ := flag.FromJSON(record[name]); flag.ToWire(value) != mark {
			return false
		}
	}
	return true
}

// embedded returns a kind's objects from a service's details, if they are there with all their fields.
func embedded(kind *catalog.Kind, expansion api.VersionDetails) (objects []catalog.Object, whole bool) {
	records, present := expansion.Records(kind.DetailsKey)
	objects, err := decode(kind, records...)
	if !present || err != nil || !kind.HasNames() && len(objects) != 1 {
		return nil, false
	}
	for i := range kind.Fields {
		if field := &kind.Fields[i]; inVersion(field) && slices.ContainsFunc(objects, func(object catalog.Object) bool { return !object.Has(field.Name) }) {
			return nil, false
		}
	}
	return objects, true
}

func refused(err error, statuses ...int) bool {
	return slices.ContainsFunc(statuses, func(status int) bool {
		_, is := api.Refusal(err, status)
		return is
	})
}
