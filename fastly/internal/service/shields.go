package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/check"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/words"
)

// ReviewNewValues finds the snippet names and shields that would otherwise fail only in the apply.
// It checks only what the changes bring in, because Fastly has accepted what a service already has.
func (e Engine) ReviewNewValues(ctx context.Context, changes []model.Change) error {
	var found check.Problems
	for _, change := range changes {
		if change.Action == model.Create && change.Kind.CheckNewName != nil {
			if err := change.Kind.CheckNewName(change.After.Name()); err != nil {
				found.Add(change.Kind.Label(change.After), "%s %v", catalog.NameField, err)
			}
		}
		shield := change.After[catalog.Shield].Text
		if change.Action != model.Undecided && shield != "" && shield != change.Before[catalog.Shield].Text {
			e.warnOfWrongShield(change.Kind.Label(change.After), shield, e.shieldPOPs(ctx))
		}
	}
	return found.Err()
}

// warnOfWrongShield only warns, because Fastly's reply to a wrong code is not known.
func (e Engine) warnOfWrongShield(label, shield string, pops []pop) {
	codes := make([]string, len(pops))
	for i, each := range pops {
		codes[i] = each.Shield
	}
	if len(codes) == 0 || slices.Contains(codes, shield) {
		return
	}
	meant := words.Nearest(shield, codes)
	if i := slices.IndexFunc(pops, func(each pop) bool { return strings.EqualFold(each.Code, shield) }); i >= 0 {
		meant = codes[i]
	}
	e.Warn("A shield is not one of Fastly's shield codes", fmt.Sprintf(
		"%s: Fastly does not list its shield. Did you mean %q? The data source fastly_datacenters has every code.", label, meant))
}

// pop is one of Fastly's points of presence. Its Code, such as AMS, is not its Shield code, such as amsterdam-nl.
type pop struct{ Code, Shield string }

// popsTimeout keeps the retries of a read that only serves a warning from holding up the plan.
const popsTimeout = 10 * time.Second

// shieldPOPs returns the POPs that can be a shield, or none if they cannot be read.
func (e Engine) shieldPOPs(ctx context.Context) []pop {
	pops, _ := cmp.Or(e.Account, &AccountCache{}).pops.get(func() (pops []pop, _ error) {
		ctx, cancel := context.WithTimeout(ctx, popsTimeout)
		defer cancel()
		if e.Client.Get(ctx, "/datacenters", &pops) != nil {
			pops = nil
		}
		return slices.DeleteFunc(pops, func(each pop) bool { return each.Shield == "" }), nil
	})
	return pops
}

// warnOfUnshieldedImageOptimizer warns of a plan that enables Image Optimizer without a shield, or takes its last shield away.
func (e Engine) warnOfUnshieldedImageOptimizer(prior, planned model.State) {
	optimizes := func(s model.State) bool {
		return model.IsOn(s.Blocks.One(catalog.Products)[catalog.ImageOptimizerProduct])
	}
	if !optimizes(planned) || mayHaveShield(planned) || optimizes(prior) && !mayHaveShield(prior) {
		return
	}
	owned := planned.Scope(prior.Blocks)
	if !owned.OwnedKinds[catalog.Backend] || len(owned.Ignored[owned.AllKinds.Get(catalog.Backend).Path]) > 0 {
		return // Someone else may manage a backend that has a shield.
	}
	e.Warn("Image Optimizer needs a shielded backend", fmt.Sprintf(
		"Service %q has image_optimizer = true, and none of its backends has a shield. Fastly is likely to refuse that: "+
			"set shield on the backends, and activate that version before you enable the product.", planned.Name()))
}

func mayHaveShield(s model.State) bool {
	return slices.ContainsFunc(slices.Concat(s.Blocks[catalog.Backend], s.Blocks[catalog.Director]), func(object catalog.Object) bool {
		return object.IsUnknown() || !object[catalog.Shield].Empty()
	})
}
