package emulator

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"time"
)

// version is one configuration of a service. Its objects and field values are replaced and never changed in
// place, so a clone can share them.
type version struct {
	service *service
	number  int
	comment string
	locked  bool
	timestamps

	objects         map[*kind]map[string]*object
	referenceCounts map[referenceTarget]int
	// directorLinks records which backends belong to which director, by the director's name and then the
	// backend's.
	directorLinks  map[string]map[string]timestamps
	settings       fieldValues
	imageOptimizer fieldValues
	http3          *object
	wasmPackage    *wasmPackage
}

func versionRoutes(r *router) {
	r.addRateLimited(http.MethodGet, servicePath+"/version", func(c *call) (any, error) { return mapSlice(c.service.versions, (*version).render), nil })
	r.addRateLimited(http.MethodPost, servicePath+"/version", createVersion)
	r.addRateLimited(http.MethodGet, versionPath, func(c *call) (any, error) { return c.version.render(), nil })
	r.addRateLimited(http.MethodPut, versionPath, updateVersion)
	r.addRateLimited(http.MethodPut, versionPath+"/clone", cloneVersion)
	r.addRateLimited(http.MethodPut, versionPath+"/lock", lockVersion)
	r.addRateLimited(http.MethodGet, versionPath+"/validate", validateVersion)
	for _, environment := range []string{"", "/{environment}"} {
		r.addRateLimited(http.MethodPut, versionPath+"/activate"+environment, activateVersion)
		r.addRateLimited(http.MethodPut, versionPath+"/deactivate"+environment, deactivateVersion)
	}
}

// requireUnlocked wraps a handler that edits a version's content, so that the edit is refused when the
// version is locked.
func requireUnlocked(edit handler) handler {
	return func(c *call) (any, error) {
		if c.version.locked {
			return nil, c.version.lockedError()
		}
		return edit(c)
	}
}

func (v *version) lockedError() error {
	detail := fmt.Sprintf("Version '%d' for service '%s' is locked", v.number, v.service.id)
	return messageError(http.StatusUnprocessableEntity, "Version locked", detail)
}

func (s *service) addVersion(now time.Time) *version {
	v := &version{
		service:         s,
		number:          len(s.versions) + 1,
		timestamps:      timestampsAt(now),
		objects:         map[*kind]map[string]*object{},
		referenceCounts: map[referenceTarget]int{},
		directorLinks:   map[string]map[string]timestamps{},
		settings:        settingsFields.defaults(),
		imageOptimizer:  imageOptimizerFields.defaults(),
	}
	s.versions = append(s.versions, v)
	return v
}

func createVersion(c *call) (any, error) {
	v := c.service.addVersion(c.now)
	out := jsonObject{"service_id": c.service.id, "number": v.number}
	if c.params.has("comment") {
		v.comment = c.params["comment"].text
		out["comment"] = v.comment
	}
	return out, nil
}

// updateVersion changes a version's comment, which is allowed even when the version is locked.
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
			if k.onClone != nil {
				o = k.onClone(c.account, clone, o)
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
	name := cmp.Or(c.pathValues["environment"], production)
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
	if environment == staging && c.version.locked {
		return nil, c.version.lockedError()
	}
	if environment == staging && !c.service.everInProduction {
		return nil, badRequest("A version must be activated in production before one can be staged")
	}
	found := validationOf(c.version)
	if len(found.errors) > 0 {
		return nil, badRequest("%s", found.message())
	}
	environmentsBefore := c.version.environments()
	c.service.activeVersions[environment], c.version.updated = c.version, c.now
	if environment == production {
		c.version.locked, c.service.everInProduction = true, true
		addVersionlessRecords(c)
	}
	out := c.version.render()
	// The API's reply lists the environments that the version had before this activation.
	out["environments"], out["msg"] = environmentsBefore, orNull(found.message())
	return out, nil
}

func deactivateVersion(c *call) (any, error) {
	environment, err := c.environment()
	if err != nil {
		return nil, err
	}
	if c.service.activeVersions[environment] != c.version {
		return nil, badRequest("Version '%d' is not active in %s", c.version.number, environment)
	}
	delete(c.service.activeVersions, environment)
	c.version.updated = c.now
	return c.version.render(), nil
}

func (v *version) environments() []jsonObject {
	return v.service.environments(func(served *version) bool { return served == v })
}

func (v *version) render() jsonObject {
	return v.addTimestampsAndDeletedAt(jsonObject{
		"service_id":   v.service.id,
		"number":       v.number,
		"comment":      v.comment,
		"active":       v.service.activeVersions[production] == v,
		"locked":       v.locked,
		"environments": v.environments(),
		// The API still reports these three fields, but never sets them to true.
		"deployed": false, "staging": false, "testing": false,
	})
}

// addServiceAndVersion adds the members that say which service and version an object belongs to.
func (v *version) addServiceAndVersion(out jsonObject) jsonObject {
	out["service_id"], out["version"] = v.service.id, v.number
	return out
}

func (v *version) missingRecord(modelName string, query map[string]string) error {
	query["deleted"], query["service"], query["version"] = "0000-00-00 00:00:00", v.service.id, strconv.Itoa(v.number)
	return missingRecord(modelName, query)
}
