package crud

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
)

// Resource is a resource type or a data source: what the SDK knows of it, and how its objects are listed.
type Resource struct {
	*schema.Resource
	// Listing has no List if the objects cannot be listed.
	Listing Listing
}

// Operations declares a resource that has its own function for each operation. Prefer Lifecycle, which is built on it.
type Operations struct {
	Noun          string // It names the object in errors, as in "the KV store".
	Description   string
	Schema        Attributes
	CustomizeDiff schema.CustomizeDiffFunc

	// Read has to store each argument as Fastly has it, or leave it alone, because a write fails unless Read then finds the planned ones.
	Create, Read, Update, Delete Operation
	// Import, which is optional, prepares state for the first read. The arguments already hold their defaults.
	Import Operation
}

// Resource builds the resource, without a Listing. Each create and update is followed by a read, and a failed update keeps
// the prior state. Fastly's 404 takes the resource out of state in a refresh, and counts as success in a delete.
func (o Operations) Resource() Resource {
	resource := Resource{Resource: &schema.Resource{
		Description:   o.Description,
		Schema:        o.Schema,
		CustomizeDiff: o.CustomizeDiff,
		Timeouts:      Timeouts(),
		Importer:      &schema.ResourceImporter{StateContext: o.prepareImport},
		CreateContext: Adapt("Creating "+o.Noun, o.create),
		ReadContext: AdaptRead("Reading "+o.Noun, func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			err := o.Read(ctx, client, d)
			if api.IsNotFound(err) {
				return ErrGone
			}
			return err
		}),
		DeleteContext: Adapt("Deleting "+o.Noun, func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			return IgnoreNotFound(o.Delete(ctx, client, d))
		}),
	}}
	if o.Update != nil {
		resource.UpdateContext = Adapt("Updating "+o.Noun, func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			err := o.Update(ctx, client, d)
			if err == nil {
				err = o.readBack(ctx, client, d)
			}
			// After a write that Fastly dropped, state must not say that a secret was sent.
			if err != nil {
				KeepPriorState(d)
			}
			return err
		})
	}
	return resource
}

func (o Operations) create(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if err := o.Create(ctx, client, d); err != nil {
		return err
	}
	return o.readBack(ctx, client, d)
}

func (o Operations) prepareImport(ctx context.Context, d *schema.ResourceData, meta any) ([]*schema.ResourceData, error) {
	defaults := map[string]any{}
	for name, attribute := range o.Schema {
		if attribute.Default != nil {
			defaults[name] = attribute.Default
		}
	}
	d.SetId(strings.TrimSpace(d.Id()))
	err := SetAll(d, defaults)
	if err == nil && o.Import != nil {
		err = o.Import(ctx, Client(meta), d)
	}
	return []*schema.ResourceData{d}, err
}

// KeepPriorState makes Terraform keep the state that it had before a failed update. It clears the ID, because
// Terraform reads an error with no new state as "nothing changed". d.Partial would still save the planned sets.
func KeepPriorState(d *schema.ResourceData) { d.SetId("") }

// NoOp is an operation that does nothing.
func NoOp(context.Context, *api.Client, *schema.ResourceData) error { return nil }

// IgnoreNotFound drops an error that only says that the object is not there.
func IgnoreNotFound(err error) error {
	if api.IsNotFound(err) || errors.Is(err, ErrGone) {
		return nil
	}
	return err
}

// CheckService fails with ErrGone if a service is deleted. It never returns a 404 that would take a resource out of state,
// because Fastly also gives one for a service that the token may not see, and for everything under that service.
func CheckService(ctx context.Context, client *api.Client, id string) error {
	deleted, err := client.ServiceDeleted(ctx, id)
	if deleted {
		return fmt.Errorf("service %s: %w", id, ErrGone)
	}
	return err
}

// MaskNotFound keeps an error's text and drops its type, so that a 404 about another object does not take the resource out of state.
func MaskNotFound(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(err.Error())
}
