package tls

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

// updatableArguments are the arguments that an update sends to Fastly.
var updatableArguments = []string{"domains", "common_name", "configuration_id"}

func planSubscription(ctx context.Context, d *schema.ResourceDiff, _ any) error {
	configured, commonName := crud.RawAttribute(d.GetRawConfig(), "domains"), crud.RawAttribute(d.GetRawConfig(), "common_name")
	domains, domainsKnown := crud.NormalizeDomains(crud.KnownStrings(configured)), configured.IsWhollyKnown()
	covers := func(domain string) bool { return slices.Contains(domains, crud.NormalizeDomain(domain)) }
	if domainsKnown && commonName.IsKnown() && !commonName.IsNull() && !covers(commonName.AsString()) {
		return errors.New("common_name is not one of domains. Add it to domains, or choose one that is there")
	}
	if domainsKnown && len(domains) < configured.LengthInt() {
		return errors.New("domains holds a null, or the same domain in two spellings. List each domain once")
	}
	replaces := crud.PlansChange(d, "certificate_authority")
	for _, name := range updatableArguments {
		if crud.GetString(d, "state") == stateFailed && crud.PlansChange(d, name) && shim.RequireReplace(ctx, name) {
			replaces = true
		}
	}
	// Terraform does not tell a provider of -replace, so any plan that sets force_destroy may be a replacement.
	if replaces || crud.PlansChange(d, "force_destroy") {
		warnIfDeleteWillBeRefused(ctx, shim.Attributes{Value: d.GetRawState()})
	}
	if replaces || d.Id() != "" && !crud.PlansChange(d, updatableArguments...) {
		return nil
	}

	unknown := []string{"state", "updated_at", "certificate_id"}
	if d.Id() == "" || crud.PlansChange(d, "domains") {
		// A common name that was chosen by default is chosen again if its domain may go.
		if commonName.IsNull() && (!domainsKnown || !covers(crud.GetString(d, "common_name"))) {
			unknown = append(unknown, "common_name")
		}
		if err := planChallenges(d, domains, domainsKnown); err != nil {
			return err
		}
	}
	return crud.PlanUnknown(d, unknown...)
}

func planSubscriptionDestroy(ctx context.Context, prior shim.Attributes, _ any) error {
	warnIfDeleteWillBeRefused(ctx, prior)
	return nil
}

// warnIfDeleteWillBeRefused only warns, because the subscription's domains may no longer be active by the time of the delete.
func warnIfDeleteWillBeRefused(ctx context.Context, prior shim.Attributes) {
	if prior.GetBool("force_destroy", false) || prior.GetString("certificate_id", "") == "" {
		return
	}
	shim.Warn(ctx, "This apply cannot delete a TLS subscription that has active domains",
		"force_destroy is false in the state of the subscription "+prior.GetString("id", "")+", and a delete goes by state, not by the configuration. "+
			"If this plan destroys or replaces the subscription, first apply force_destroy = true with no other change to it. If it does neither, there is nothing to do.")
}

// withCurrentConfiguration replaces a subscription's TLS configuration with that of its activations. Once a subscription has a
// certificate, Fastly goes on reporting its original configuration, and a change shows only on the activations.
func withCurrentConfiguration(ctx context.Context, client *api.Client, s subscription) (subscription, error) {
	for _, certificateID := range s.Certificates.IDs {
		domains, err := tlsDomains.List(ctx, client, url.Values{"filter[tls_certificates.id]": {certificateID}, "include": {"tls_activations"}})
		if err != nil {
			return s, crud.MaskNotFound(err)
		}
		for _, domain := range domains {
			for _, a := range domain.IncludedActivations {
				// A domain may also be activated with a certificate that is not the subscription's.
				isOurs := !a.Certificate.Reported || slices.Contains(s.Certificates.IDs, a.Certificate.ID())
				if isOurs && a.Configuration.ID() != "" {
					s.Configuration = a.Configuration
					return s, nil
				}
			}
		}
		s.configurationMayBeOld = true
	}
	return s, nil
}
