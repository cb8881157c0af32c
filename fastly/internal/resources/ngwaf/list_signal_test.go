package ngwaf

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/emulator"
	"terraform-provider-fastly/fastly/internal/resources/resourcetest"
)

const accountListType, accountSignalType = "fastly_ngwaf_account_list", "fastly_ngwaf_account_signal"

func TestListEntriesSettleHoweverFastlyStoresThem(t *testing.T) {
	for _, row := range []struct {
		config, rewritten, drifted string
		sent                       []string
	}{{
		config:    `type = "ip", entries = ["2001:DB8::1\r", " 192.0.2.9 # office\r", "# a comment", "192.0.2.1\r", "2001:DB8::1\r", ""]`,
		sent:      []string{"192.0.2.1", "192.0.2.9 # office", "2001:DB8::1"},
		rewritten: `["192.0.2.1", "192.0.2.9", "2001:db8::1"]`,
		drifted:   `["192.0.2.0/24", "192.0.2.1", "192.0.2.9 # office", "2001:DB8::1"]`,
	}, {
		// Case matters in a string.
		config:    `type = "string", entries = ["b #1", "", "B #1", " a\r", ""]`,
		sent:      []string{" a", "B #1", "b #1"},
		rewritten: `["b #1", " a", "B #1"]`,
		drifted:   `[" a", "B #1"]`,
	}} {
		a := resourcetest.New(t, Types())
		r, config := a.Resource(accountListType), `name = "list", `+row.config
		r.Converges(config)
		path := "/ngwaf/v1/lists/" + r.Get("id")
		assert.Equal(t, row.sent, a.Live(path).Each("entries", ""))

		a.Send("PATCH " + path + ` {"entries":` + row.rewritten + "}")
		assert.False(t, r.Plan(config).OK().Changes, config)

		a.Send("PATCH " + path + ` {"entries":` + row.drifted + "}")
		assert.False(t, r.Plan(config).OK().Replaces, config)
		r.Converges(config)
		assert.Equal(t, row.sent, a.Live(path).Each("entries", ""))
	}
}

func TestTheEntriesOfAListAreCheckedInThePlan(t *testing.T) {
	const addresses = `name = "list", type = "ip", entries = `
	a := resourcetest.New(t, Types())
	r := a.Resource(accountListType)
	r.Plan(addresses + `[unknown, "", "10.0.0.0/33"]`).Fails("entries[2] is not an IP address")
	r.Plan(addresses + `["# office"]`).Fails("a new list needs at least one entry")
	r.Plan(`name = "list", type = "string", entries = [""]`).Fails("a new list needs at least one entry")
	r.Converges(addresses + `["# office", "192.0.2.0/24 # desks", "2001:db8::/32"]`)
	assert.Equal(t, []string{"192.0.2.0/24 # desks", "2001:db8::/32"}, a.Live("/ngwaf/v1/lists").Each("data.0.entries", ""))
	r.Plan(addresses + `["192.0.2.1", "1.2.3.999"]`).Fails("entries[1] is not an IP address")
}

func TestOnlyANewNameOfASignalIsRefused(t *testing.T) {
	const signal = `applies_to = ["*"], name = `
	a := resourcetest.New(t, Types())
	r := a.Resource(accountSignalType)
	r.Converges(signal + `"Login Attempt"`)
	r.Plan(signal + `"Login_Attempt"`).Fails("name has a character that Fastly refuses")
	a.Resource(accountSignalType).Plan(signal + `"café"`).OK().Warns("Fastly may refuse the signal's name")
	a.Resource(accountSignalType).Plan(signal + `"login-attempt"`).Fails("import it as a fastly_ngwaf_account_signal with the ID corp.login-attempt")

	// Fastly may have accepted other names in the past, and a signal that has one still plans.
	a.Fail("GET", r.Get("id"), emulator.Fault{Body: `{"id":"corp.login-attempt","reference_id":"corp.login-attempt","name":"Login_Attempt","scope":{"applies_to":["*"]}}`})
	r.Plan(signal + `"Login_Attempt"`).OK()
}

func TestAnAccountSignalIsCreatedWithItsWorkspaces(t *testing.T) {
	const config = `name = "narrow", applies_to = ["two\n", "one"]`
	a := resourcetest.New(t, Types())
	r := a.Resource(accountSignalType)
	// The emulator ignores the scope, so the provider tries an update too, and then fails.
	r.Apply(config).Fails("another value for applies_to")
	var sent []string
	for _, write := range a.Writes() {
		target, body, _ := strings.Cut(write, " {")
		sent = append(sent, target)
		assert.Contains(t, body, `"type":"account"`)
		assert.Contains(t, body, `"applies_to":["two","one"]`)
	}
	assert.Equal(t, []string{"POST /ngwaf/v1/signals", "PATCH /ngwaf/v1/signals/corp.narrow"}, sent)

	// Fastly may instead take the scope, and return it in another order.
	a.Inject(func(emulator.Request) *emulator.Fault {
		return &emulator.Fault{Body: `{"id":"corp.narrow","reference_id":"corp.narrow","name":"narrow","scope":{"type":"account","applies_to":["one","two"]}}`}
	})
	r.Converges(config)
}

func TestADeleteWaitsWhileARuleSeemsToUseTheObject(t *testing.T) {
	a := resourcetest.New(t, Types())
	signal, list := a.Create(accountSignalType, `name = "used", applies_to = ["*"]`), a.Create(accountListType, `name = "used", type = "string", entries = ["a"]`)
	listDeletes := 0
	a.Inject(func(r emulator.Request) *emulator.Fault {
		if r.Method != "DELETE" {
			return nil
		}
		if strings.Contains(r.Path, "/lists/") {
			if listDeletes++; listDeletes > 3 {
				return nil
			}
		}
		return &emulator.Fault{Status: 400, Body: `{"title":"The request is not valid","detail":"it is currently being used by a rule"}`}
	})
	list.Apply(removed).OK()
	assert.Empty(t, a.Live("/ngwaf/v1/lists").Each("data", "id"))
	signal.Apply(removed).Fails("being used by a rule")
	assert.Equal(t, "corp.used", signal.Get("id"))
}
