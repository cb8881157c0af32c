package api

import (
	"context"
	"net/http"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator"
)

// landLate answers the first write with fault, and carries it out only after the client has read five times.
func (a *account) landLate(fault emulator.Fault, onWrite func()) {
	var write atomic.Pointer[emulator.Request]
	var reads atomic.Int32
	a.Inject(func(r emulator.Request) *emulator.Fault {
		if r.IsWrite() && write.CompareAndSwap(nil, &r) {
			onWrite()
			return &fault
		}
		if late := write.Load(); late != nil && !r.IsWrite() && reads.Add(1) == 5 {
			form, _ := url.ParseQuery(late.Body)
			a.Do(late.Method, late.Path, form)
		}
		return nil
	})
}

type namedStore struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name"`
}

func (s namedStore) ObjectID() string { return s.ID }

func TestAWriteThatTakesEffectLateIsSentOnce(t *testing.T) {
	stores := Collection[namedStore]{
		Path: "/resources/stores/config", Paging: UnpagedArray, Encoding: FormEncoding,
		Matches: func(sent, listed namedStore) bool { return sent.Name == listed.Name },
	}
	writes := map[string]func(context.Context, *account) error{
		"service": func(ctx context.Context, a *account) error {
			_, err := a.client.CreateService(ctx, "shop", "", "vcl")
			return err
		},
		"collection": func(ctx context.Context, a *account) error {
			_, err := stores.Create(ctx, a.client, namedStore{Name: "flags"})
			return err
		},
		"activation": func(ctx context.Context, a *account) error { return a.client.Activate(ctx, a.v1, 0) },
	}
	for name, test := range map[string]struct {
		fault     emulator.Fault
		retries   int
		interrupt bool
	}{
		"timeout":               {fault: emulator.Fault{Hang: true}, retries: testRetries},
		"timeout with no retry": {fault: emulator.Fault{Hang: true}},
		"interrupt and timeout": {fault: emulator.Fault{Hang: true}, retries: testRetries, interrupt: true},
		"gateway timeout":       {fault: emulator.Fault{Status: http.StatusGatewayTimeout}, retries: testRetries},
	} {
		for what, write := range writes {
			t.Run(what+" after "+name, func(t *testing.T) {
				t.Parallel()
				a := newAccount(t, emulator.Options{}, func(c *Config) { c.RequestTimeout, c.MaxRetries = 250*time.Millisecond, test.retries })
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				a.landLate(test.fault, func() {
					if test.interrupt {
						cancel()
					}
				})
				require.NoError(t, write(ctx, a))
				assert.Equal(t, 1, a.countSent(http.MethodPost, "")+a.countSent(http.MethodPut, ""))
			})
		}
	}
}

func TestACreateThatNeverTakesEffectIsSentAgainAfterTheWait(t *testing.T) {
	a := newAccount(t, emulator.Options{}, func(c *Config) { c.LateEffectWait = 20 * time.Millisecond })
	a.failFirst(http.MethodPost, emulator.Fault{Status: http.StatusGatewayTimeout})
	id, err := a.client.CreateService(t.Context(), "shop", "", "vcl")
	require.NoError(t, err)
	assert.Equal(t, []string{id}, a.shops())
}

func TestAServiceThatTheTokenCannotSeeIsNotDeleted(t *testing.T) {
	a := newAccount(t, emulator.Options{})
	a.failAll(emulator.Fault{Status: http.StatusNotFound})
	deleted, err := a.client.ServiceDeleted(t.Context(), a.v1.Service)
	assert.False(t, deleted)
	assert.ErrorContains(t, err, "use a token that has access")
	assert.False(t, IsNotFound(err))
}
