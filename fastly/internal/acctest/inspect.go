package acctest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/api"
)

// JSON is a value from state or from the API.
type JSON struct{ Value any }

// At goes down through members of objects, and into an array by index or by an element's name.
func (j JSON) At(path ...string) JSON {
	for _, step := range path {
		if members, isObject := j.Value.(map[string]any); isObject {
			j = JSON{members[step]}
			continue
		}
		items := j.Items()
		index := slices.IndexFunc(items, func(item JSON) bool { return item.Text("name") == step })
		if position, err := strconv.Atoi(step); index < 0 && err == nil {
			index = position
		}
		if index < 0 || index >= len(items) {
			return JSON{}
		}
		j = items[index]
	}
	return j
}

// Text returns the value at path as text. A null or absent value is "".
func (j JSON) Text(path ...string) string {
	if value := j.At(path...).Value; value != nil {
		return fmt.Sprint(value)
	}
	return ""
}

// Items returns the elements of an array.
func (j JSON) Items() (items []JSON) {
	values, _ := j.Value.([]any)
	for _, value := range values {
		items = append(items, JSON{value})
	}
	return items
}

// Each returns one member of every element of an array, sorted.
func (j JSON) Each(member ...string) (texts []string) {
	for _, item := range j.Items() {
		texts = append(texts, item.Text(member...))
	}
	slices.Sort(texts)
	return texts
}

// Keys returns the sorted names of an object's members.
func (j JSON) Keys() []string {
	members, _ := j.Value.(map[string]any)
	return slices.Sorted(maps.Keys(members))
}

// Parse reads JSON text.
func (w *Workspace) Parse(text []byte) (parsed JSON) {
	w.t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	require.NoError(w.t, decoder.Decode(&parsed.Value), "%s", text)
	return parsed
}

// State returns the attributes of the first instance at an address such as fastly_service.www or
// data.fastly_services.all, and null if there is none.
func (w *Workspace) State(address string) JSON {
	w.t.Helper()
	for _, resource := range w.Parse([]byte(w.Read("terraform.tfstate"))).At("resources").Items() {
		if strings.TrimPrefix(resource.Text("mode")+"."+resource.Text("type")+"."+resource.Text("name"), "managed.") == address {
			return resource.At("instances", "0", "attributes")
		}
	}
	return JSON{}
}

// Get reads from the API, outside Terraform.
func (w *Workspace) Get(path string) JSON {
	w.t.Helper()
	return w.Do(http.MethodGet, path)
}

// Do sends a form of names and values to the API, outside Terraform, and requires success.
func (w *Workspace) Do(method, path string, namesAndValues ...string) JSON {
	w.t.Helper()
	form := url.Values{}
	for pair := range slices.Chunk(namesAndValues, 2) {
		form.Add(pair[0], pair[1])
	}
	if w.emulator == nil {
		return w.doLive(method, path, form)
	}
	status, body := w.emulator.Do(method, path, form)
	require.Less(w.t, status, http.StatusMultipleChoices, "%s %s: %s", method, path, body)
	if len(body) == 0 {
		return JSON{}
	}
	return w.Parse(body)
}

func (w *Workspace) doLive(method, path string, form url.Values) (reply JSON) {
	w.t.Helper()
	client, err := api.New(api.Config{BaseURL: w.URL, Token: w.token})
	require.NoError(w.t, err)
	request := api.Request{Method: method, Path: path}
	if len(form) > 0 {
		request.Form = api.Record{}
		for name := range form {
			request.Form[name] = form.Get(name)
		}
	}
	if method == http.MethodDelete {
		require.NoError(w.t, client.Do(w.t.Context(), request, nil))
		return reply
	}
	require.NoError(w.t, client.Do(w.t.Context(), request, &reply.Value))
	return reply
}

// Writes lists the writes that reached the emulator since its log was last reset, each as "METHOD /path".
func (w *Workspace) Writes() (writes []string) {
	for _, request := range w.Emulator().Requests() {
		if request.IsWrite() {
			writes = append(writes, request.Method+" "+request.Path)
		}
	}
	return writes
}
