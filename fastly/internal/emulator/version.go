package emulator

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"time"
)

// version is one configuration of a service. Objects and records are replaced, never changed, so a
// clone can share them.
type version struct {
	service *service
	number  int
	comment string
	locked  bool
	stamps

	objects        map[*kind]map[string]*object
	uses           map[usage]int
	directorLinks  map[string]map[string]stamps // by director, then backend
	settings       record
	imageOptimizer record
	http3          *object
	wasmPackage    *wasmPackage
}

func versionRoutes(r *router) {
	r.classic(http.MethodGet, servicePath+"/version", func(c *call) (any, error) { return renderVersions(c.service.versions), nil })
	r.classic(http.MethodPost, servicePath+"/version", createVersion)
	r.classic(http.MethodGet, versionPath, func(c *call) (any, error) { return c.version.render(), nil })
	r.classic(http.MethodPut, versionPath, updateVersion)
	r.classic(http.MethodPut, versionPath+"/clone", cloneVersion)
	r.classic(http.MethodPut, versionPath+"/lock", lockVersion)
	r.classic(http.MethodGet, versionPath+"/validate", validateVersion)
	for _, environment := range []string{"", "/{environment}"} {
		r.classic(http.MethodPut, versionPath+"/activate"+environment, activateVersion)
		r.classic(http.MethodPut, versionPath+"/deactivate"+environment, deactivateVersion)
	}
}

// inDraft guards a handler that edits a version's content.
func inDraft(edit handler) handler {
	return func(c *call) (any, error) {
		if c.version.locked {
			detail := fmt.Sprintf("Version '%d' for service '%s' is locked", c.version.number, c.service.id)
			return nil, classicError(http.StatusUnprocessableEntity, "Version locked", detail)
		}
		return edit(c)
	}
}

func (s *service) addVersion(now time.Time) *version {
	v := &version{
		service:        s,
		number:         len(s.versions) + 1,
		stamps:         stampsAt(now),
		objects:        map[*kind]map[string]*object{},
		uses:           map[usage]int{},
		directorLinks:  map[string]map[string]stamps{},
		settings:       settingsFields.defaults(),
		imageOptimizer: imageOptimizerFields.defaults(),
	}
	s.versions = append(s.versions, v)
	return v
}

func createVersion(c *call) (any, error) {
	v := c.service.addVersion(c.now)
	out := wire{"service_id": c.service.id, "number": v.number}
	if c.params.has("comment") {
		v.comment = c.params["comment"].text
		out["comment"] = v.comment
	}
	return out, nil
}

// updateVersion changes the comment, which a lock does not protect.
func updateVersion(c *call) (any, error) {
	if c.params.has("comment") {
		c.version.comment, c.version.updated = c.params["comment"].text, c.now
	}
	return c.version.render(), nil
}

func cloneVersion(c *call) (any, error) {
	source, clone := c.version, c.service.addVersion(c.now)
	clone.comment, clone.created = source.comment, source.created
	clone.settings, clone.imageOptimizer, clone.wasmPackage = source.settings, source.imageOptimizer, source.wasmPackage
	if source.http3 != nil {
		clone.http3 = source.http3.withNewID()
	}
	for director, backends := range source.directorLinks {
		clone.directorLinks[director] = maps.Clone(backends)
	}
	for k, objects := range source.objects {
		for _, o := range objects {
			if k.cloned != nil {
				o = k.cloned(c.account, clone, o)
			}
			clone.put(k, o)
		}
	}
	return clone.render(), nil
}

func lockVersion(c *call) (any, error) {
	c.version.locked, c.version.updated = true, c.now
	return c.version.render(), nil
}

func (c *call) environment() (string, error) {
	name := cmp.Or(c.path["environment"], production)
	if name != production && name != staging {
		return "", badRequest("Unknown environment '%s'", name)
	}
	return name, nil
}

func activateVersion(c *call) (any, error) {
	environment, err := c.environment()
	if err != nil {
		return nil, err
	}
	if environment == staging && !c.service.everDeployed {
		return nil, badRequest("A version must be activated in production before one can be staged")
	}
	found := inspect(c.version)
	if len(found.errors) > 0 {
		return nil, badRequest("%s", found.message())
	}
	environmentsBefore := c.version.environments()
	c.service.live[environment], c.version.updated = c.version, c.now
	if environment == production {
		c.version.locked, c.service.everDeployed = true, true
	}
	out := c.version.render()
	out["environments"], out["msg"] = environmentsBefore, orNull(found.message()) // the reply lags
	return out, nil
}

func deactivateVersion(c *call) (any, error) {
	environment, err := c.environment()
	if err != nil {
		return nil, err
	}
	if c.service.live[environment] != c.version {
		return nil, badRequest("Version '%d' is not active in %s", c.version.number, environment)
	}
	delete(c.service.live, environment)
	c.version.updated = c.now
	return c.version.render(), nil
}

func (v *version) environments() []wire {
	return v.service.environments(func(served *version) bool { return served == v })
}

func (v *version) render() wire {
	return v.addWithDeletion(wire{
		"service_id":   v.service.id,
		"number":       v.number,
		"comment":      v.comment,
		"active":       v.service.live[production] == v,
		"locked":       v.locked,
		"environments": v.environments(),
		// The API keeps these three and never sets them.
		"deployed": false, "staging": false, "testing": false,
	})
}

func renderVersions(versions []*version) []wire {
	out := make([]wire, len(versions))
	for i, v := range versions {
		out[i] = v.render()
	}
	return out
}

// own adds the members that say which version an object belongs to.
func (v *version) own(out wire) wire {
	out["service_id"], out["version"] = v.service.id, v.number
	return out
}

func (v *version) missing(model string, query map[string]string) error {
	query["deleted"], query["service"], query["version"] = "0000-00-00 00:00:00", v.service.id, strconv.Itoa(v.number)
	return missingRecord(model, query)
}
