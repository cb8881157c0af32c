package tls

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/retry"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

const (
	validationTimeout = 45 * time.Minute
	shortestPollWait  = 250 * time.Millisecond
)

// resourceSubscriptionValidation has its own operations, because it only waits and is no object at Fastly.
func resourceSubscriptionValidation() crud.Resource {
	resource := crud.Operations{
		Noun: "the subscription's validation",
		Description: "Waits until the certificate of a `fastly_tls_subscription` has been issued, for up to 45 minutes by default. " +
			"Make it depend on the DNS records that prove that you control the domains. It waits again when the subscription gains a domain, and changes nothing at Fastly.",
		Schema: crud.Attributes{
			"subscription_id": crud.RequiredForceNew("ID of the subscription."),
			"certificate_id":  crud.ComputedString("ID of the certificate that was issued."),
		},
		CustomizeDiff: planWaitForNewDomains,
		Create:        waitForCertificate, Read: readSubscriptionValidation, Delete: crud.NoOp,
	}.Resource()
	resource.Timeouts = &schema.ResourceTimeout{Create: new(validationTimeout)}
	return resource
}

// planWaitForNewDomains replaces the validation of a subscription that gains a domain, so that whatever depends on it waits for
// the new certificate. Terraform plans the subscription first.
func planWaitForNewDomains(ctx context.Context, d *schema.ResourceDiff, _ any) error {
	if d.Id() == "" || shim.Ledger(ctx).Find(growingSubscriptions, d.Id()).Claimed == nil {
		return nil
	}
	shim.RequireReplace(ctx, "certificate_id")
	return crud.PlanUnknown(d, "certificate_id")
}

func (s subscription) isIssued() bool {
	return s.State == stateIssued || s.State == stateRenewing
}

func readSubscriptionValidation(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	found, err := subscriptions.Get(ctx, client, d.Id())
	if err != nil {
		return err
	}
	// A subscription that is changed, or whose renewal has failed, still serves the certificate that it has.
	if found.Certificates.ID() == "" && !found.isIssued() {
		return crud.ErrGone
	}
	return crud.SetAll(d, crud.Values{"subscription_id": found.ID, "certificate_id": found.Certificates.ID()})
}

func waitForCertificate(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	const waiting, finished = "waiting", "finished"
	id := crud.GetString(d, "subscription_id")
	// The SDK polls on another goroutine and returns no result after a timeout, so the latest reply is kept here.
	var latest atomic.Pointer[subscription]
	poll := retry.StateChangeConf{
		Pending: []string{waiting}, Target: []string{finished}, Timeout: d.Timeout(schema.TimeoutCreate), MinTimeout: shortestPollWait,
		Refresh: func() (any, string, error) {
			found, err := subscriptions.Poll(ctx, client, id)
			if err != nil {
				return nil, "", err
			}
			latest.Store(&found)
			if found.isIssued() || found.State == stateFailed {
				return found, finished, nil
			}
			return found, waiting, nil
		},
	}
	_, err := poll.WaitForStateContext(ctx)
	stoppedWaiting := ctx.Err() != nil || errors.As(err, new(*retry.TimeoutError))
	found := latest.Load()
	switch {
	case found == nil || err != nil && !stoppedWaiting:
		return err
	case found.isIssued():
		d.SetId(found.ID)
		return nil
	}
	records := crud.Map(found.challenges(dnsChallenge), func(c challenge) string { return c.RecordName + " " + c.RecordType + " " + c.firstValue() })
	return fmt.Errorf("no certificate has been issued, and the subscription's state is %s. Check that the DNS records below exist, then apply again. "+
		"If the subscription has failed, replace it.\n%s", found.State, strings.Join(slices.Compact(records), "\n"))
}
