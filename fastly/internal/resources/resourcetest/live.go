package resourcetest

import (
	"net/http"
	"slices"
	"sync"

	"github.com/stretchr/testify/require"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"terraform-provider-fastly/fastly/internal/emulator"
)

// Live returns what Fastly holds at a path.
func (a *Account) Live(path string) Value {
	a.t.Helper()
	var reply ctyjson.SimpleJSONValue
	require.NoError(a.t, reply.UnmarshalJSON([]byte(a.Send("GET "+path))))
	return Value{reply.Value}
}

// Each returns, sorted, what Get gives for member in each element of the list or the map at path.
func (v Value) Each(path, member string) (texts []string) {
	if list := v.at(path); !list.IsNull() {
		for _, element := range list.AsValueSlice() {
			texts = append(texts, Value{element}.Get(member))
		}
	}
	slices.Sort(texts)
	return texts
}

// LoseFirstReplies serves each distinct request of the provider, but answers 503 the first time.
func (a *Account) LoseFirstReplies() {
	var seen sync.Map
	a.Inject(func(r emulator.Request) *emulator.Fault {
		if _, repeated := seen.LoadOrStore(r, true); repeated {
			return nil
		}
		return &emulator.Fault{Status: http.StatusServiceUnavailable, AfterEffect: true}
	})
}
