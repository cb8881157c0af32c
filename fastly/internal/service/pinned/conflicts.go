package pinned

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// checkNotTaken refuses to give a resource an object that the version already has, unless it is the resource's own.
func (p Engine) checkNotTaken(ctx context.Context, v *cachedVersion, prior, planned model.State) error {
	kind, object := pinnedObject(planned.Blocks)
	id := pinnedKey(planned)
	if p.AllowOverwrite || !model.HasKnownName(kind, object) || prior.Private.Pinned.Unfinished == id || p.Ledger.Find(unowned, id).Released != nil {
		return nil
	}
	held, err := v.find(ctx, planned.Blocks)
	if err != nil || held[kind.Name] == nil || isOwn(prior, held.One(kind.Name), planned) || isFastlysDefault(v.Kinds, held) {
		return err
	}
	return fmt.Errorf("version %d of service %s already has %s, and this resource does not manage it. "+
		"If another resource does, use a moved block, and for_each in place of count. Otherwise import it with the ID %q, "+
		"or set allow_overwrite = true to take it over. A resource that is tainted or deposed has to leave state first, with terraform state rm",
		v.Number, v.Service, kind.Label(object), model.PinnedID(v.Service, v.Number, object.Name()))
}

// isOwn is true for the object in state, in its version or in a clone. A clone keeps the ID of an object that has contents.
func isOwn(prior model.State, held catalog.Object, planned model.State) bool {
	kind, inState := pinnedObject(prior.Blocks)
	if prior.ID == "" || identity(prior.Blocks) != identity(planned.Blocks) {
		return false
	}
	return !model.HasContents(kind) || model.ContentsID(kind, held) == model.ContentsID(kind, inState)
}

// isFastlysDefault is true for settings that nobody has changed, which Fastly makes by itself.
func isFastlysDefault(kinds catalog.Kinds, held model.Blocks) bool {
	for name, objects := range model.KeepStateOnlyValues(kinds, held, nil) {
		if kind := kinds.Get(name); kind.HasNames() || model.Differing(kind, objects[0], model.WithDefaults(kind.Fields, nil)) != nil {
			return false
		}
	}
	return true
}

var (
	// unowned has a Release for an object that its resource has let go without deleting it, and that a create may therefore take.
	unowned = ledger.Scope{Kind: "unowned pinned object"}
	// applied has a Write for each object that this apply has given to a resource.
	applied = ledger.Scope{Kind: "applied pinned object"}
)

// pinnedKey names the object of a pinned resource in the ledger and in private state.
func pinnedKey(s model.State) string {
	return model.PinnedID(s.ID, s.Cloned, model.ObjectKey(pinnedObject(s.Blocks)))
}

// exclusiveKeys returns what only one object of a version can have: its name, which is "" while unknown, and its unique values.
func exclusiveKeys(blocks model.Blocks) []model.Reference {
	kind, object := pinnedObject(blocks)
	switch {
	case object == nil:
		return nil
	case !kind.HasNames():
		return []model.Reference{{Kind: kind.Namespace(), Name: kind.Name}}
	}
	return model.UniqueKeys(kind, object)
}

// meetOthers records what a resource claims and releases in the version of config, and fails if another resource of the plan
// conflicts with that. For a destroy, config has no blocks.
func (p Engine) meetOthers(prior, config model.State) error {
	kind, object := pinnedObject(config.Blocks)
	if object == nil {
		kind, object = pinnedObject(prior.Blocks)
	} else if prior.ID != "" && !model.HasKnownName(kind, object) {
		config.Blocks = prior.Blocks // An unknown is not a change.
	}
	version := ""
	if config.Cloned != 0 {
		version = strconv.Itoa(config.Cloned)
	}
	p.Cache.planning.Lock()
	defer p.Cache.planning.Unlock()
	claims, handover := exclusiveKeys(config.Blocks), false
	for _, key := range claims {
		owner := ledger.Scope{Kind: "owner of pinned " + key.Kind, ID: config.ID + "/" + key.Name}
		if config.ID != "" && key.Name != "" && p.recordPlace(ledger.Claim, owner, version).Claimed != nil {
			return fmt.Errorf("%s: another resource declares the same %s in this version. Change one of them, or take one out of "+
				"the configuration and out of state, with terraform state rm", kind.Label(object), describeKey(kind, key))
		}
		handover = p.recordPlace(ledger.Claim, ledger.Scope{Kind: "pinned " + key.Kind}, config.ID, version, key.Name).Released != nil || handover
	}
	for _, key := range exclusiveKeys(prior.Blocks) {
		// Fastly moves the role of the main VCL in one request, so that needs no order.
		if !slices.Contains(claims, key) && key.Kind != catalog.VCL+"."+model.MainFile {
			handover = p.recordPlace(ledger.Release, ledger.Scope{Kind: "pinned " + key.Kind}, config.ID, version, key.Name).Claimed != nil || handover
		}
	}
	if handover {
		return fmt.Errorf("%s: %w", kind.Label(object), errHandover)
	}
	return nil
}

var errHandover = errors.New("one resource gives up a name or a link that another claims, or may claim once all is known, and Terraform applies the two in any order. " +
	"To keep the object, use a moved block, and for_each in place of count, or take the old resource out of state with a removed block or terraform state rm. " +
	"Otherwise apply the removal first")

func describeKey(kind *catalog.Kind, key model.Reference) string {
	if key.Kind == kind.Namespace() {
		return "object"
	}
	return key.Kind[len(kind.Name)+1:]
}

// recordPlace records a place, of which any part may be "" for unknown. It returns the earlier records that may be the same place.
func (p Engine) recordPlace(role ledger.Role, scope ledger.Scope, parts ...string) ledger.Earlier {
	const anything = "*"
	recorded, sought := []string{""}, []string{""}
	extend := func(names []string, endings ...string) (longer []string) {
		for _, name := range names {
			for _, ending := range endings {
				longer = append(longer, name+ending)
			}
		}
		return longer
	}
	for _, part := range parts {
		recorded = extend(recorded, strconv.Quote(part), anything)
		if part == "" {
			sought = extend(sought, anything)
		} else {
			sought = extend(sought, strconv.Quote(part), strconv.Quote(""))
		}
	}
	defer p.Ledger.Record(role, scope, recorded...)
	return p.Ledger.Find(scope, sought...)
}
