package entries

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/ledger"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
	"terraform-provider-fastly/fastly/internal/shim"
)

func TestAKeyThatAppearsAfterThePlanIsNotOverwritten(t *testing.T) {
	a := withDictionaries(t)
	reads := 0
	a.Inject(func(r emulator.Request) *emulator.Fault {
		// The first list is the plan's, and the second is the one before the write.
		if strings.HasSuffix(r.Path, "/items") {
			if reads++; reads == 2 {
				a.Send("PUT " + itemsPath + "/a item_value=theirs")
			}
		}
		return nil
	})
	a.ApplyUnplanned(a.Resource(itemsType).To(items(`items = { a = 1 }`))).Fails("Writing the contents").Fails("already has 1 key")
	assert.Equal(t, "a=theirs", live(a, "first"))
}

func TestAPrivateItemIsNotWrittenIfOnlyTheApplyFindsTheDictionaryReadable(t *testing.T) {
	a := withDictionaries(t)
	var looks atomic.Int32
	a.Inject(func(r emulator.Request) *emulator.Fault {
		// The first look is the plan's, which leaves a failure to the apply when it has no key to look for.
		if strings.HasSuffix(r.Query, "per_page=1") && looks.Add(1) == 1 {
			return &emulator.Fault{Status: 400}
		}
		return nil
	})
	a.ApplyUnplanned(a.Resource(privateItemType).To(items(`key = "a", value_wo = "s3cret", allow_overwrite = true`))).Fails("Writing the contents").Fails("not write-only")
	assert.Empty(t, a.Writes())
}

func TestAWriteInDoubtIsFinishedOrUndoneByTheNextApply(t *testing.T) {
	for config, want := range map[string]string{`items = { a = 1, b = 1 }`: "a=1 b=1", `items = { a = 1 }`: "a=1"} {
		a := withDictionaries(t)
		r := a.Create(itemsType, items(`items = { a = 1 }`))
		a.Fail("PATCH", "/items", emulator.Fault{Status: 503})
		r.Apply(items(`items = { a = 1, b = 1 }`)).Fails("503")
		a.Inject(nil)
		a.Send("PUT " + itemsPath + "/b item_value=1") // The write arrives late.
		result := r.Apply(items(config)).OK()
		assert.Equal(t, want == "a=1", strings.Contains(result.Warnings, "finishes one that failed"))
		assert.Equal(t, want, live(a, "first"))
	}
}

func TestAFailedUpdateRecordsWhatItDeleted(t *testing.T) {
	a := withDictionaries(t)
	r := a.Create(itemsType, items(`items = { a = 1, b = 1 }`))
	a.Fail("PATCH", "/items", emulator.Fault{Status: 400, AfterEffect: true})
	r.Apply(items(`items = { a = 1 }`)).Fails("400")
	a.Inject(nil)
	a.Send("PUT " + itemsPath + "/b item_value=theirs")
	r.Apply(removed).OK()
	assert.Equal(t, "b=theirs", live(a, "first"))
}

func TestATaintedResourcesSuccessorMayTakeItsKeys(t *testing.T) {
	a := withDictionaries(t)
	a.Fail("PATCH", "/items", emulator.Fault{Status: 503})
	tainted := a.Resource(itemsType)
	tainted.Apply(items(`items = { a = 1 }`)).Fails("503")
	assert.JSONEq(t, `{"a":"1"}`, tainted.Get("items"))
	a.Inject(nil)
	a.Send("PUT " + itemsPath + "/a item_value=1")
	a.Apply(tainted.Tainted(items(`items = { a = 2 }`))).OK()
	assert.Equal(t, "a=2", live(a, "first"))
}

func TestALostReplyIsFollowedByWhatTheBatchLeftOut(t *testing.T) {
	for _, dictionary := range []string{"first", "private"} {
		a := withDictionaries(t)
		lost := false
		a.Inject(func(r emulator.Request) *emulator.Fault {
			if !r.IsWrite() || lost {
				return nil
			}
			lost = true
			a.Send("PUT /service/${service}/dictionary/${" + dictionary + "}/item/a item_value=1")
			return &emulator.Fault{Status: 503}
		})
		a.Create(itemsType, `service_id = service, items = { a = 1, b = 1 }, dictionary_id = `+dictionary)
		assert.Equal(t, "a=1 b=1", live(a, dictionary))
	}
}

func TestADestroyBelievesOnlyAReadThatTheContainerIsGone(t *testing.T) {
	a := withDictionaries(t)
	r := a.Create(itemsType, items(`items = { a = 1 }`))
	a.Fail("PATCH", "/items", emulator.Fault{Status: 404})
	r.Apply(removed).Fails("404")
	assert.True(t, r.Exists())
}

func TestAnOldSecretGoesOnlyOnceItsSuccessorIsWritten(t *testing.T) {
	const config = `value_wo = "s3cret", store_id = store, `
	a := resourcetest.New(t, Types())
	a.Make("store", `POST /resources/stores/secret {"name":"s"}`)
	r := a.Create("fastly_secretstore_secret", config+`name = "old"`)
	a.Fail("POST", "/secrets", emulator.Fault{Status: 400})
	r.Apply(config + `name = "next"`).Fails("400")
	assert.Contains(t, a.Send("GET /resources/stores/secret/${store}/secrets"), `"old"`)
	a.Fail("DELETE", "/old", emulator.Fault{Status: 403})
	r.Apply(config + `name = "next"`).Fails("403")
	a.Inject(nil)
	r.Converges(config + `name = "next"`)
	assert.NotContains(t, a.Send("GET /resources/stores/secret/${store}/secrets"), `"old"`)
}

func TestAMoveKeepsTheContentsOfAStoreThatIsStillLinked(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.Make("old", `POST /resources/stores/kv {"name":"old"}`)
	a.Make("next", `POST /resources/stores/kv {"name":"next"}`)
	a.MakeService("service")
	a.Send("POST /service/${service}/version/1/resource name=link&resource_id=${old}")
	a.Send("PUT /service/${service}/version/1/activate")
	a.Create("fastly_kvstore_items", `store_id = old, items = { a = "x" }`).Apply(`store_id = next, items = { a = "x" }`).OK().Warns("so it keeps 1 key")
	assert.Equal(t, "x", a.Send("GET /resources/stores/kv/${old}/keys/a"))
}

func TestADestroyDoesNotEmptyAContainerThatItsServiceKeepsLive(t *testing.T) {
	// Before the destroy is planned, the ledger gets the claim that the plan of a service would make.
	types := Types()
	for i, declared := range types.Resources {
		types.Resources[i].PlanDestroy = func(ctx context.Context, prior shim.Attributes, meta any) error {
			shim.Ledger(ctx).Record(ledger.Claim, ledger.LiveContainers, prior.GetString("dictionary_id", ""))
			return declared.PlanDestroy(ctx, prior, meta)
		}
	}
	a := resourcetest.New(t, types)
	a.MakeService("service")
	a.Make("first", "POST /service/${service}/version/1/dictionary name=first")
	a.Create(itemsType, items(`items = { a = 1 }`)).Apply(removed).Refused("the active version uses it")
}

func TestAWriteOnlyDictionaryIsWrittenFromState(t *testing.T) {
	const private = `service_id = service, dictionary_id = private, manage_items = true, `
	a := withDictionaries(t)
	r := a.Create(itemsType, private+`items = { same = 1, edited = 1 }`)
	a.ResetRequests()
	r.Converges(private + `items = { same = 1, edited = 2 }`)
	assert.NotContains(t, strings.Join(a.Writes(), "\n"), "same")
	a.Create(itemsType, private+`items = { edited = 3 }, allow_overwrite = true`)
	assert.Equal(t, "edited=3 same=1", live(a, "private"))
}

func TestARefreshShowsDriftOnlyInAModeThatUndoesIt(t *testing.T) {
	for mode, want := range map[string]string{``: `{"a":"1"}`, `ownership = "declared"`: `{"a":"9"}`} {
		a := withDictionaries(t)
		r := a.Create(itemsType, items(`items = { a = 1 }, `+mode))
		a.Send("PUT " + itemsPath + "/a item_value=9")
		r.Plan(removed).OK()
		assert.JSONEq(t, `{"a":"1"}`, r.Get("items"), "a plan stores nothing")
		r.Refresh().OK()
		assert.JSONEq(t, want, r.Get("items"))
	}
}

func TestNoKVItemIsDeletedAfterItsSuccessorIsRefused(t *testing.T) {
	a := resourcetest.New(t, Types())
	a.Make("store", `POST /resources/stores/kv {"name":"s"}`)
	r := a.Create("fastly_kvstore_items", `store_id = store, items = { old = "x" }`)
	a.Fail("PUT", "/next", emulator.Fault{Status: 400})
	r.Apply(`store_id = store, items = { next = "x" }`).Fails("400")
	assert.Equal(t, "x", a.Send("GET /resources/stores/kv/${store}/keys/old"))
}

func TestAComputeACLIsGivenTimeToShowABatch(t *testing.T) {
	for name, fault := range map[string]*emulator.Fault{"a reply": nil, "a lost reply": {Status: 502, AfterEffect: true}} {
		t.Run(name, func(t *testing.T) {
			// The emulator's clock advances by what the provider would wait before each read, with the default RetryWait.
			var elapsed atomic.Int64
			start, waits := time.Now(), []time.Duration(nil)
			a := resourcetest.NewWith(t, Types(), emulator.Options{
				ComputeACLDelay: 30 * time.Second, Now: func() time.Time { return start.Add(time.Duration(elapsed.Load())) },
			})
			a.Make("acl", `POST /resources/acls {"name":"a"}`)
			a.Inject(func(r emulator.Request) *emulator.Fault {
				if r.IsWrite() {
					waits = delayedWriteWaits
					return fault
				}
				if len(waits) > 0 {
					elapsed.Add(int64(waits[0] * 250 * time.Millisecond))
					waits = waits[1:]
				}
				return nil
			})
			a.Resource("fastly_compute_acl_entries").Converges(`compute_acl_id = acl, entries = { "10.0.0.0/8" = "ALLOW" }`)
			assert.Len(t, a.Writes(), 1)
			assert.GreaterOrEqual(t, time.Duration(elapsed.Load()), 30*time.Second)
		})
	}
}

func TestAFailedMoveLeavesTheOldContents(t *testing.T) {
	a := withDictionaries(t)
	r := a.Create(itemsType, items(`items = { a = 1 }`))
	a.Fail("PATCH", "/items", emulator.Fault{Status: 503})
	r.Apply(`service_id = service, dictionary_id = second, items = { a = 1 }`).Fails("The next apply finishes the move")
	a.Inject(nil)
	r.Converges(`service_id = service, dictionary_id = second, items = { a = 1 }`)
	assert.Equal(t, []string{"a=1", "a=1"}, []string{live(a, "first"), live(a, "second")})
}
