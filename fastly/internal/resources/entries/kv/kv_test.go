package kv_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/entries"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

func TestARefreshReadsSixteenKVItemsAtOnce(t *testing.T) {
	const count = 16
	a := resourcetest.New(t, entries.Types())
	a.Make("store", `POST /resources/stores/kv {"name":"s"}`)
	var pairs []string
	for i := range count {
		pairs = append(pairs, fmt.Sprintf(`k%d = "v"`, i))
	}
	config := "store_id = store, items = {" + strings.Join(pairs, ", ") + "}"
	r := a.Create("fastly_kvstore_items", config)

	var reads atomic.Int32
	allStarted := make(chan struct{})
	a.Inject(func(request emulator.Request) *emulator.Fault {
		if !strings.Contains(request.Path, "/keys/") {
			return nil
		}
		if reads.Add(1) == count {
			close(allStarted)
		}
		select {
		case <-allStarted:
		case <-time.After(10 * time.Second):
			t.Error("a read was not sent until another had ended")
		}
		return nil
	})
	assert.False(t, r.Plan(config).OK().Changes)
	assert.EqualValues(t, count, reads.Load())
}
