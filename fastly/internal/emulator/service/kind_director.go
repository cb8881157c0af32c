package service

import (
	"maps"
	"net/http"
	"slices"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

var directorKind = &kind{
	path: "director", modelName: "Director", namespace: "director", vclOnly: true,
	details: detailsLayout{key: "directors", withTimestamps: true, unrecordedFields: []string{"shield"}},
	fields: rest.Schema{
		nameField, commentField,
		rest.Text("shield"),
		rest.Number("capacity").WithDefault("100"),
		rest.Number("quorum").WithDefault("75").Between(0, 100),
		rest.Number("retries").WithDefault("5"),
		rest.Number("type").WithDefault("1").OneOf("1", "3", "4"),
	},
	normalize:   []func(*objectWrite) error{ignoreRename},
	afterDelete: func(c *call, o *rest.Object) { delete(c.version.directorLinks, o.Name()) },
	adjustReply: func(c *call, v *version, o *rest.Object, out rest.JSON) {
		backends := slices.Sorted(maps.Keys(v.directorLinks[o.Name()]))
		out["backends"] = append([]string{}, rest.Shuffled(c.Account, backends)...)
	},
}

// ignoreRename keeps a director's name when an update sends another one.
func ignoreRename(w *objectWrite) error {
	if w.prior != nil {
		w.next.Values["name"] = w.prior.Name()
	}
	return nil
}

func directorRoutes(r *router) {
	const path = VersionPath + "/director/{director}/backend/{backend}"
	r.addRateLimited(http.MethodGet, path, getDirectorLink)
	r.addRateLimited(http.MethodPost, path, requireUnlocked(createDirectorLink))
	r.addRateLimited(http.MethodDelete, path, requireUnlocked(deleteDirectorLink))
}

func getDirectorLink(c *call) (any, error) {
	director, backend := c.PathValues["director"], c.PathValues["backend"]
	link, found := c.version.directorLinks[director][backend]
	if !found {
		return nil, c.version.missingRecord("DirectorBackend", map[string]string{"director": director, "backend": backend})
	}
	return c.version.addServiceAndVersion(link.AddTimestampsAndDeletedAt(rest.JSON{"director_name": director, "backend_name": backend})), nil
}

// createDirectorLink does not check that the director or the backend exists, because the API does not check
// either.
func createDirectorLink(c *call) (any, error) {
	links, director, backend := c.version.directorLinks, c.PathValues["director"], c.PathValues["backend"]
	if _, found := links[director][backend]; found {
		return nil, rest.Duplicate("director_backend", backend)
	}
	if links[director] == nil {
		links[director] = map[string]rest.Timestamps{}
	}
	links[director][backend] = rest.TimestampsAt(c.Now)
	return getDirectorLink(c)
}

func deleteDirectorLink(c *call) (any, error) {
	if _, err := getDirectorLink(c); err != nil {
		return nil, err
	}
	delete(c.version.directorLinks[c.PathValues["director"]], c.PathValues["backend"])
	return rest.StatusOK(), nil
}

func unlinkBackend(c *call, backend *rest.Object) {
	for _, backends := range c.version.directorLinks {
		delete(backends, backend.Name())
	}
}
