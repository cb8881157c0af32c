package site

import (
	"fmt"
	"strings"

	"terraform-provider-fastly/fastly/internal/acctest"
)

// Remote is one service as Fastly has it.
type Remote struct {
	*acctest.Workspace
	ID string
}

// ByID is the service that has an ID.
func ByID(w *acctest.Workspace, id string) Remote { return Remote{w, id} }

// At is the service that state has at an address.
func At(w *acctest.Workspace, address string) Remote { return ByID(w, w.IDOf(address)) }

// Details reads the service's details.
func (r Remote) Details() acctest.JSON { return r.Get("/service/" + r.ID + "/details") }

// Active is the number of the active version, or "" if there is none.
func (r Remote) Active() string { return r.Details().Text("active_version", "number") }

// Versions counts the service's versions.
func (r Remote) Versions() int { return len(r.Details().At("versions").Items()) }

// Path is the API's path for a version.
func (r Remote) Path(version string) string { return "/service/" + r.ID + "/version/" + version }

// Live reads a collection of the active version.
func (r Remote) Live(collection string) acctest.JSON {
	return r.Get(r.Path(r.Active()) + "/" + collection)
}

// Hotfix edits a clone of the active version and activates it, as a person would in Fastly's UI.
func (r Remote) Hotfix(edit func(version string)) {
	draft := r.Path(r.Do("PUT", r.Path(r.Active())+"/clone").Text("number"))
	edit(draft)
	r.Do("PUT", draft+"/activate")
}

// Product tells whether a product is enabled, and with which settings.
func (r Remote) Product(id string) (on bool, settings acctest.JSON) {
	path := "/enabled-products/v1/" + id + "/services/" + r.ID
	if status, _ := r.Emulator().Do("GET", path, nil); status != 200 {
		return false, settings
	}
	if status, body := r.Emulator().Do("GET", path+"/configuration", nil); status == 200 {
		settings = r.Parse(body).At("configuration")
	}
	return true, settings
}

// MadeInTheUI is a service whose version 1 is a draft with a domain.
func MadeInTheUI(w *acctest.Workspace, name, wireType string) Remote {
	r := ByID(w, w.Do("POST", "/service", "name", name, "type", wireType).Text("id"))
	w.Do("POST", r.Path("1")+"/domain", "name", strings.ToLower(r.ID)+"."+w.Domain)
	return r
}

// PinnedDictionaries returns the ID and the keys of each dictionary of version 1, by name.
func (r Remote) PinnedDictionaries() map[string]string {
	all := map[string]string{}
	for _, dictionary := range r.Get(r.Path("1") + "/dictionary").Items() {
		id := dictionary.Text("id")
		all[dictionary.Text("name")] = fmt.Sprint(id, r.Get("/service/"+r.ID+"/dictionary/"+id+"/items").Each("item_key"))
	}
	return all
}
