package emulator

import (
	"maps"
	"net/http"
	"slices"
)

var directorKind = &kind{
	path: "director", model: "Director", namespace: "director", vclOnly: true,
	embedding: embedding{key: "directors", withStamps: true, unseenFields: []string{"shield"}},
	fields: schema{
		nameField, commentField,
		text("shield").nullable(),
		number("capacity").or("100"),
		number("quorum").or("75").between(0, 100),
		number("retries").or("5"),
		number("type").or("1").oneOf("1", "3", "4"),
	},
	settle:  []func(*write) error{ignoreRename},
	removed: func(c *call, o *object) { delete(c.version.directorLinks, o.name()) },
	decorate: func(c *call, v *version, o *object, out wire) {
		backends := slices.Sorted(maps.Keys(v.directorLinks[o.name()]))
		out["backends"] = append([]string{}, shuffled(c.account, backends)...)
	},
}

func ignoreRename(w *write) error {
	if w.prior != nil {
		w.next.values["name"] = w.prior.name()
	}
	return nil
}

func directorRoutes(r *router) {
	const path = versionPath + "/director/{director}/backend/{backend}"
	r.classic(http.MethodGet, path, getDirectorLink)
	r.classic(http.MethodPost, path, inDraft(createDirectorLink))
	r.classic(http.MethodDelete, path, inDraft(deleteDirectorLink))
}

func getDirectorLink(c *call) (any, error) {
	director, backend := c.path["director"], c.path["backend"]
	link, found := c.version.directorLinks[director][backend]
	if !found {
		return nil, c.version.missing("DirectorBackend", map[string]string{"director": director, "backend": backend})
	}
	return c.version.own(link.addWithDeletion(wire{"director_name": director, "backend_name": backend})), nil
}

// createDirectorLink checks neither name, and nor does the API.
func createDirectorLink(c *call) (any, error) {
	links, director, backend := c.version.directorLinks, c.path["director"], c.path["backend"]
	if _, found := links[director][backend]; found {
		return nil, duplicate("director_backend", backend)
	}
	if links[director] == nil {
		links[director] = map[string]stamps{}
	}
	links[director][backend] = stampsAt(c.now)
	return getDirectorLink(c)
}

func deleteDirectorLink(c *call) (any, error) {
	if _, err := getDirectorLink(c); err != nil {
		return nil, err
	}
	delete(c.version.directorLinks[c.path["director"]], c.path["backend"])
	return statusOK(), nil
}

func unlinkBackend(c *call, backend *object) {
	for _, backends := range c.version.directorLinks {
		delete(backends, backend.name())
	}
}
