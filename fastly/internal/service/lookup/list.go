package lookup

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// ListObjects returns a version's objects of one kind, and the version's number. With the number 0 it reads the active version,
// or else the latest. It leaves out the objects of the Next-Gen WAF, and the inline conditions that belong to other objects.
func ListObjects(ctx context.Context, client *api.Client, ref api.VersionRef, kindName string) ([]catalog.Object, int, error) {
	details, err := version.ReadDetails(ctx, client, model.State{ID: ref.Service, Cloned: ref.Number})
	if err != nil {
		return nil, 0, err
	}
	ref.Number = cmp.Or(ref.Number, details.ActiveVersion(), details.LatestVersion())
	if _, exists := details.Version(ref.Number); !exists {
		return nil, 0, fmt.Errorf("service %s has no version %d", ref.Service, ref.Number)
	}
	kind := catalog.For(model.TypeOf(details.Service)).Get(kindName)
	if kind == nil {
		return nil, ref.Number, nil
	}
	read, err := version.ReadKinds(ctx, client, ref, details.VersionDetails(ref.Number), catalog.Kinds{kind})
	firewall := model.FirewallObjects.Compile()
	return slices.DeleteFunc(read[kindName], func(object catalog.Object) bool {
		_, _, isInline := catalog.InlineOwner(object.Name())
		return isInline && kindName == catalog.Condition || firewall.Matches(kind, object.Name())
	}), ref.Number, err
}
