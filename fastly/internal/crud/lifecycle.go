package crud

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
)

// Lifecycle declares an ordinary resource. Each write is followed by a read.
type Lifecycle struct {
	Noun        string // as in "the KV store"
	Description string
	Attributes  Attributes
	Plan        schema.CustomizeDiffFunc

	Create, Read, Update, Delete Operation
	// Import prepares state for the first read. Attributes already hold their defaults.
	Import Operation
}

// Resource takes Fastly's 404 as gone, in a read and in a delete.
func (l Lifecycle) Resource() *schema.Resource {
	resource := &schema.Resource{
		Description:   l.Description,
		Schema:        l.Attributes,
		CustomizeDiff: l.Plan,
		Timeouts:      Timeouts(),
		Importer:      &schema.ResourceImporter{StateContext: l.prepareImport},
		CreateContext: Adapt("Creating "+l.Noun, l.thenRead(l.Create)),
		ReadContext: AdaptRead("Reading "+l.Noun, func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			err := l.Read(ctx, client, d)
			if api.IsNotFound(err) {
				return ErrGone
			}
			return err
		}),
		DeleteContext: Adapt("Deleting "+l.Noun, func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			return IgnoreNotFound(l.Delete(ctx, client, d))
		}),
	}
	if l.Update != nil {
		resource.UpdateContext = Adapt("Updating "+l.Noun, l.thenRead(func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			err := l.Update(ctx, client, d)
			if err != nil {
				KeepPriorState(d)
			}
			return err
		}))
	}
	return resource
}

func (l Lifecycle) thenRead(write Operation) Operation {
	return func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
		if err := write(ctx, client, d); err != nil {
			return err
		}
		return l.Read(ctx, client, d)
	}
}

func (l Lifecycle) prepareImport(ctx context.Context, d *schema.ResourceData, meta any) ([]*schema.ResourceData, error) {
	defaults := map[string]any{}
	for name, attribute := range l.Attributes {
		if attribute.Default != nil {
			defaults[name] = attribute.Default
		}
	}
	d.SetId(strings.TrimSpace(d.Id()))
	err := SetAll(d, defaults)
	if err == nil && l.Import != nil {
		err = l.Import(ctx, Client(meta), d)
	}
	return []*schema.ResourceData{d}, err
}

// KeepPriorState is for an update that fails. Terraform takes an error with no state to mean that
// nothing changed, whereas d.Partial still saves the planned sets.
func KeepPriorState(d *schema.ResourceData) { d.SetId("") }

// Nothing is the operation that sends nothing.
func Nothing(context.Context, *api.Client, *schema.ResourceData) error { return nil }

// IgnoreNotFound drops an error that only says that the object is not there.
func IgnoreNotFound(err error) error {
	if api.IsNotFound(err) || errors.Is(err, ErrGone) {
		return nil
	}
	return err
}

// MaskNotFound keeps a 404 that is about something else from passing for the resource's own.
func MaskNotFound(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(err.Error())
}

// SplitID stores the parts of an imported ID such as "{service_id}/{acl_id}", whose shape is given.
func SplitID(d *schema.ResourceData, shape string) error {
	parts, names := strings.Split(d.Id(), "/"), strings.Split(shape, "/")
	malformed := fmt.Errorf("the import ID %q is not of the form %s", d.Id(), shape)
	if len(parts) != len(names) || slices.Contains(parts, "") {
		return malformed
	}
	attributes := map[string]any{}
	for i, name := range names {
		if strings.HasPrefix(name, "{") {
			attributes[strings.Trim(name, "{}")] = parts[i]
		} else if parts[i] != name {
			return malformed
		}
	}
	return SetAll(d, attributes)
}

// JoinID is the ID that SplitID takes apart.
func JoinID(d *schema.ResourceData, shape string) string {
	parts := strings.Split(shape, "/")
	for i, name := range parts {
		if strings.HasPrefix(name, "{") {
			parts[i] = GetString(d, strings.Trim(name, "{}"))
		}
	}
	return strings.Join(parts, "/")
}
