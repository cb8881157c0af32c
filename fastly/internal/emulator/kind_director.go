package emulator

import (
	"maps"
	"net/http"
	"slices"
)

var directorKind = &kind{
	path: "director", modelName: "Director", namespace: "director", vclOnly: true,
	details: detailsLayout{key: "directors", withTimestamps: true, unrecordedFields: []string{"shield"}},
	fields: schema{
		nameField, commentField,
		text("shield"),
		number("capacity").withDefault("100"),
		number("quorum").withDefault("75").between(0, 100),
		number("retries").withDefault("5"),
		number("type").withDefault("1").oneOf("1", "3", "4"),
	},
	normalize:   []func(*objectWrite) error{ignoreRename},
	afterDelete: func(c *call, o *object) { delete(c.version.directorLinks, o.name()) },
	adjustReply: func(c *call, v *version, o *object, out jsonObject) {
		backends := slices.Sorted(maps.Keys(v.directorLinks[o.name()]))
		out["backends"] = append([]string{}, shuffled(c.account, backends)...)
	},
}

// ignoreRename keeps a director's name when an update sends another one.
func ignoreRename(w *objectWrite) error {
	if w.prior != nil {
		w.next.values["name"] = w.prior.name()
	}
	return nil
}

func directorRoutes(r *router) {
	const path = versionPath + "/director/{director}/backend/{backend}"
	r.addRateLimited(http.MethodGet, path, getDirectorLink)
	r.addRateLimited(http.MethodPost, path, requireUnlocked(createDirectorLink))
	r.addRateLimited(http.MethodDelete, path, requireUnlocked(deleteDirectorLink))
}

func getDirectorLink(c *call) (any, error) {
	director, backend := c.pathValues["director"], c.pathValues["backend"]
	link, found := c.version.directorLinks[director][backend]
	if !found {
		return nil, c.version.missingRecord("DirectorBackend", map[string]string{"director": director, "backend": backend})
	}
	return c.version.addServiceAndVersion(link.addTimestampsAndDeletedAt(jsonObject{"director_name": director, "backend_name": backend})), nil
}

// createDirectorLink does not check that the director or the backend exists, because the API does not check
// either.
func createDirectorLink(c *call) (any, error) {
	links, director, backend := c.version.directorLinks, c.pathValues["director"], c.pathValues["backend"]
	if _, found := links[director][backend]; found {
		return nil, duplicate("director_backend", backend)
	}
	if links[director] == nil {
		links[director] = map[string]timestamps{}
	}
	links[director][backend] = timestampsAt(c.now)
	return getDirectorLink(c)
}

func deleteDirectorLink(c *call) (any, error) {
	if _, err := getDirectorLink(c); err != nil {
		return nil, err
	}
	delete(c.version.directorLinks[c.pathValues["director"]], c.pathValues["backend"])
	return statusOK(), nil
}

func unlinkBackend(c *call, backend *object) {
	for _, backends := range c.version.directorLinks {
		delete(backends, backend.name())
	}
}
