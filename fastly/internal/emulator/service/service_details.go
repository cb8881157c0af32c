package service

import (
	"maps"
	"slices"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// DetailsPath is the route that gives a service with the contents of its versions.
const DetailsPath = Path + "/details"

// detailsLayout describes how the objects of a kind appear in the reply of /details. A kind with an empty
// key never appears there.
type detailsLayout struct {
	// key is the member of a version that lists the objects.
	key string
	// onCompute means that the kind also appears in the details of a Compute service.
	onCompute      bool
	omitEmpty      bool
	withTimestamps bool
	// unrecordedFields lists the fields that no recording of /details contains.
	unrecordedFields []string
	// neverRecorded means that no recording of /details contains an object of this kind, so a client can
	// count only on its name.
	neverRecorded bool
}

func serviceDetails(c *call) (any, error) {
	s, shown := c.service, c.service.latest()
	if c.Query.Has("version") {
		var err error
		if shown, err = s.findVersion(c.Query.Get("version")); err != nil {
			return nil, err
		}
	}
	out := s.render(c.Call)
	out["version"] = renderVersionDetails(c, shown)
	switch active := s.activeVersions[production]; active {
	case nil:
		out["active_version"] = nil
	case shown:
		out["active_version"] = out["version"]
	default:
		out["active_version"] = renderVersionDetails(c, active)
	}
	if versions, filtered := filterVersions(c); filtered {
		out["versions"] = rest.MapSlice(versions, (*version).render)
	}
	return out, nil
}

// filterVersions applies the filter[versions.*] parameters, and reports whether any was given. When no
// version matches, it keeps the latest version.
func filterVersions(c *call) (kept []*version, filtered bool) {
	s := c.service
	var latestDraft *version
	for _, v := range s.versions {
		if !v.locked {
			latestDraft = v
		}
	}
	for name, v := range map[string]*version{"active": s.activeVersions[production], "staged": s.activeVersions[staging], "latest_draft": latestDraft} {
		if c.Query.Get("filter[versions."+name+"]") == "true" {
			filtered = true
			if v != nil && !slices.Contains(kept, v) {
				kept = append(kept, v)
			}
		}
	}
	if kept == nil {
		kept = append(kept, s.latest())
	}
	slices.SortFunc(kept, func(a, b *version) int { return a.number - b.number })
	return kept, filtered
}

func renderVersionDetails(c *call, v *version) rest.JSON {
	out := v.render()
	if !v.service.isCompute() {
		out["settings"], out["wordpress"] = settingsFields.Render(v.settings), []rest.JSON{}
	}
	for _, k := range kinds {
		if k.appearsInDetails(v) {
			out[k.details.key] = rest.MapSlice(rest.Shuffled(c.Account, v.sorted(k)), func(o *rest.Object) rest.JSON { return renderObjectDetails(c, v, k, o) })
		}
	}
	return out
}

func (k *kind) appearsInDetails(v *version) bool {
	if k.details.key == "" {
		return false
	}
	if v.service.isCompute() && !k.details.onCompute {
		return false
	}
	return len(v.objects[k]) > 0 || !k.details.omitEmpty
}

func renderObjectDetails(c *call, v *version, k *kind, o *rest.Object) rest.JSON {
	out := k.renderContent(c, v, o)
	if k.details.withTimestamps {
		o.AddTimestampsAndDeletedAt(out)
	}
	if c.Options.SparseDetails {
		maps.DeleteFunc(out, func(name string, _ any) bool { return !k.details.isReliable(name) })
	}
	return out
}

// isReliable reports whether the recordings let a client count on finding the field in /details.
func (e detailsLayout) isReliable(fieldName string) bool {
	if e.neverRecorded && fieldName != "name" {
		return false
	}
	return !slices.Contains(e.unrecordedFields, fieldName)
}
