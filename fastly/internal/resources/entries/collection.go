package entries

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

// collection declares a resource that manages the entries of one container.
type collection struct {
	container   string // as in "the dictionary"
	description string
	idShape     string
	// parents are the arguments that name the container.
	parents func() crud.Attributes
	path    func(d *schema.ResourceData) string

	attribute  string
	entries    func() *schema.Schema
	inBlocks   bool // and not in a map
	maxEntries int  // 0 for no limit
	// flag is the official provider's switch between seeding the container and owning all of it.
	flag            string
	flagAfterImport bool

	tidyKey   func(entry) (entry, error)
	tidyValue func(string) (string, error)

	list func(ctx context.Context, client *api.Client, path string) ([]entry, error)
	// batchMember holds the operations in a batch's body.
	batchMember string
	operation   func(change) api.Record

	// claims holds, by claimKey, the entries that resources have declared during this run.
	claims sync.Map
}

func (k *collection) resource() *schema.Resource {
	attributes := k.parents()
	attributes[k.flag] = crud.OptionalBool(fmt.Sprintf("With `true`, `%s` is all that %s may hold, and anything else is deleted. "+
		"With `false` and no `ownership`, it is written once: later edits are ignored, with a warning, and it is not refreshed.", k.attribute, k.container))
	attributes["ownership"] = crud.OneOf(crud.OptionalString(fmt.Sprintf("With `declared`, the keys in `%s` follow the configuration "+
		"and no other is ever touched, so several writers can share %s. It excludes `%s = true`.", k.attribute, k.container, k.flag)), declared)
	attributes[k.attribute] = k.entries()
	attributes[k.attribute].DiffSuppressFunc = func(_, _, _ string, d *schema.ResourceData) bool {
		return k.ignoresEdits(d.GetRawState(), d.GetRawPlan())
	}

	noun := "the contents of " + k.container
	resource := crud.Lifecycle{
		Noun: noun, Description: k.description, Attributes: attributes,
		Plan: k.plan, Read: k.read, Delete: k.delete, Import: k.importAll,
	}.Resource()
	// These two record their own outcome, whether they fail or not.
	resource.CreateContext, resource.UpdateContext = crud.Adapt("Writing "+noun, k.write), crud.Adapt("Writing "+noun, k.write)
	resource.ValidateRawResourceConfigFuncs = []schema.ValidateRawResourceConfigFunc{k.validate}
	return resource
}

const maxProblems = 10

func (k *collection) validate(_ context.Context, request schema.ValidateResourceConfigFuncRequest, response *schema.ValidateResourceConfigFuncResponse) {
	config := request.RawConfig
	refuse := func(attribute, format string, arguments ...any) {
		if len(response.Diagnostics) < maxProblems {
			response.Diagnostics = append(response.Diagnostics, diag.Diagnostic{
				Severity: diag.Error, Summary: "Invalid " + attribute, Detail: fmt.Sprintf(format, arguments...), AttributePath: cty.GetAttrPath(attribute),
			})
		}
	}
	if k.ownershipIn(config) == ownsDeclared && crud.RawAttribute(config, k.flag).RawEquals(cty.True) {
		refuse("ownership", "%s = true deletes the keys that are not declared, and ownership = %q keeps them: remove one of the two.", k.flag, declared)
	}
	known, pending := k.entriesIn(config)
	if count := len(known) + len(pending); k.maxEntries > 0 && count > k.maxEntries {
		refuse(k.attribute, "It has %d keys, and %s holds at most %d: split them.", count, k.container, k.maxEntries)
	}
	spellings := map[string]string{}
	for i, e := range slices.Concat(known, pending) {
		tidied, err := k.tidyKey(e)
		if err == nil && i < len(known) {
			_, err = k.tidyValue(e.value)
		}
		if other, repeated := spellings[tidied.name()]; err == nil && repeated {
			err = fmt.Errorf("it is the same range as %s: keep one", crud.Quote(other))
		}
		if spellings[tidied.name()] = e.name(); err != nil {
			refuse(k.attribute, "%s: %v.", crud.Quote(e.name()), err)
		}
	}
}
