package emulator

import (
	"maps"
	"net/http"
	"slices"
)

const detailsPath = servicePath + "/details"

// embedding is how a kind appears in /details. A kind with no key never does.
type embedding struct {
	key          string
	onCompute    bool
	omitEmpty    bool
	withStamps   bool
	unseenFields []string // in no recording of /details
	neverSeen    bool     // no recording holds one at all, so only its name can be counted on
}

func detailsRoutes(r *router) {
	r.classic(http.MethodGet, detailsPath, serviceDetails)
}

func serviceDetails(c *call) (any, error) {
	s, shown := c.service, c.service.latest()
	if c.query.Has("version") {
		var err error
		if shown, err = s.findVersion(c.query.Get("version")); err != nil {
			return nil, err
		}
	}
	out := s.render(c)
	out["version"] = expand(c, shown)
	switch active := s.live[production]; active {
	case nil:
		out["active_version"] = nil
	case shown:
		out["active_version"] = out["version"]
	default:
		out["active_version"] = expand(c, active)
	}
	if versions, filtered := filterVersions(c); filtered {
		out["versions"] = renderVersions(versions)
	}
	return out, nil
}

// filterVersions applies the filter[versions.*] parameters. When none matches, the latest is kept.
func filterVersions(c *call) (kept []*version, filtered bool) {
	s := c.service
	var latestDraft *version
	for _, v := range s.versions {
		if !v.locked {
			latestDraft = v
		}
	}
	for name, v := range map[string]*version{"active": s.live[production], "staged": s.live[staging], "latest_draft": latestDraft} {
		if c.query.Get("filter[versions."+name+"]") == "true" {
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

func expand(c *call, v *version) wire {
	out := v.render()
	if !v.service.isCompute() {
		out["settings"], out["wordpress"] = settingsFields.render(v.settings), []wire{}
	}
	for _, k := range kinds {
		if !k.appearsInDetails(v) {
			continue
		}
		embedded := []wire{}
		for _, o := range shuffled(c.account, v.sorted(k)) {
			embedded = append(embedded, embed(c, v, k, o))
		}
		out[k.embedding.key] = embedded
	}
	return out
}

func (k *kind) appearsInDetails(v *version) bool {
	if k.embedding.key == "" {
		return false
	}
	if v.service.isCompute() && !k.embedding.onCompute {
		return false
	}
	return len(v.objects[k]) > 0 || !k.embedding.omitEmpty
}

func embed(c *call, v *version, k *kind, o *object) wire {
	out := k.renderContent(c, v, o)
	if k.embedding.withStamps {
		o.addWithDeletion(out)
	}
	if c.sparseDetails {
		maps.DeleteFunc(out, func(name string, _ any) bool { return !k.embedding.isReliable(name) })
	}
	return out
}

// isReliable reports whether the recordings let a client count on finding the field in /details.
func (e embedding) isReliable(fieldName string) bool {
	if e.neverSeen && fieldName != "name" {
		return false
	}
	return !slices.Contains(e.unseenFields, fieldName)
}
