package lookup

import (
	"context"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/parallel"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// Snapshot is all that one version of a service holds.
type Snapshot struct {
	ServiceID, ServiceName string
	Type                   catalog.ServiceType
	Number                 int
	Comment                string
	Active, Staged         bool

	blocks model.Blocks
}

// ReadSnapshot reads every kind of one version.
func ReadSnapshot(ctx context.Context, client *api.Client, selector Selector) (Snapshot, error) {
	details, err := Finder(ctx, client)(selector)
	if err != nil {
		return Snapshot{}, err
	}
	number, err := selector.NumberIn(details.Service)
	if err != nil {
		return Snapshot{}, err
	}
	return readSnapshot(ctx, client, details, number)
}

// parallelVersions is enough versions to keep the client's parallel requests busy.
const parallelVersions = 8

// ReadSnapshots reads versions of one service in parallel, and returns them by number. It reads a repeated one once.
func ReadSnapshots(ctx context.Context, client *api.Client, details api.Details, numbers ...int) (map[int]Snapshot, error) {
	snapshots := map[int]Snapshot{}
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	for batch := range slices.Chunk(numbers, parallelVersions) {
		read, err := parallel.Map(ctx, batch, func(ctx context.Context, number int) (Snapshot, error) {
			details := details
			// A version's details stand for about 15 lists. The other lists have to wait for them, which does not pay for only two versions.
			if len(numbers) > 2 && details.VersionDetails(number) == nil {
				expanded, err := client.Details(ctx, details.ID, number)
				if err != nil {
					return Snapshot{}, err
				}
				details.Requested = expanded.Requested
			}
			return readSnapshot(ctx, client, details, number)
		})
		if err != nil {
			return nil, err
		}
		for _, snapshot := range read {
			snapshots[snapshot.Number] = snapshot
		}
	}
	return snapshots, nil
}

func readSnapshot(ctx context.Context, client *api.Client, details api.Details, number int) (Snapshot, error) {
	summary, _ := details.Version(number)
	state := model.State{ID: details.ID, Type: model.TypeOf(details.Service)}
	owned := model.Scope{AllKinds: state.Kinds(), OwnedKinds: map[string]bool{catalog.ImageOptimizer: state.Type == catalog.Delivery}}
	whole, err := version.ReadWhole(ctx, client, state.Version(number), details.VersionDetails(number), owned)
	blocks := model.KeepStateOnlyValues(owned.AllKinds, whole, nil)
	if code := blocks.One(catalog.Package); code != nil {
		// Fastly does not know the file, so the name in the package's manifest stands for it.
		code[catalog.NameField] = whole.One(catalog.Package)[catalog.NameField]
	}
	return Snapshot{
		ServiceID: details.ID, ServiceName: details.Name, Type: state.Type, Number: number, Comment: summary.Comment,
		Active: number == details.ActiveVersion(), Staged: number == details.StagedVersion(),
		blocks: blocks,
	}, err
}

// State returns the version as the state of a resource that manages all of it. Its dynamic snippets have no content.
func (s Snapshot) State() model.State {
	return model.State{ID: s.ServiceID, Type: s.Type, Blocks: s.blocks, OwnsAllKinds: true, ManagesVersions: true, Cloned: s.Number}
}

// ChangesTo returns what would have to change for this version to be like the other, which must be of the same type.
func (s Snapshot) ChangesTo(other Snapshot) []model.Change {
	changes := model.AsWritten(model.CompareVersions(catalog.For(s.Type), s.blocks, other.blocks))
	if s.ServiceID == other.ServiceID {
		return changes
	}
	// Within a service, a dictionary with another ID has other items. Between two services, the IDs always differ.
	for i := range changes {
		if changes[i].Action == model.Recreate {
			changes[i].Action = model.Update
		}
	}
	return slices.DeleteFunc(changes, func(change model.Change) bool { return change.Action == model.Update && change.Fields == nil })
}
