// Package crud is what all resources share: plain errors in place of diagnostics, warnings, and timeouts.
package crud

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
)

// ProviderAddress is the provider's source address.
const ProviderAddress = "terraform.local/unofficial/fastly"

// Client returns the one client of a configured provider.
func Client(meta any) *api.Client {
	return meta.(interface{ Client() *api.Client }).Client()
}

// Operation is a create, read, update or delete.
type Operation func(ctx context.Context, client *api.Client, d *schema.ResourceData) error

// ErrGone, from a resource's read, takes it out of state so that it is planned again.
var ErrGone = errors.New("it no longer exists")

// Adapt adapts an operation to the SDK. Action starts the error's title, as in "Creating the KV store".
func Adapt(action string, operation Operation) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		if err := operation(ctx, Client(meta), d); err != nil {
			return diag.Diagnostics{{Severity: diag.Error, Summary: action + " failed", Detail: err.Error()}}
		}
		return nil
	}
}

// AdaptRead is Do for a resource's read, where ErrGone is no failure.
func AdaptRead(action string, read Operation) schema.ReadContextFunc {
	return Adapt(action, func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
		err := read(ctx, client, d)
		if errors.Is(err, ErrGone) {
			d.SetId("")
			return nil
		}
		return err
	})
}

// SetAll stores attributes in state.
func SetAll(d *schema.ResourceData, attributes map[string]any) error {
	for name, value := range attributes {
		if err := d.Set(name, value); err != nil {
			return fmt.Errorf("storing %s: %w", name, err)
		}
	}
	return nil
}

// WriteTimeout outlasts a whole wait for the hourly write limit.
const WriteTimeout = api.DefaultMaxLimitWait + 10*time.Minute

// Timeouts gives a resource a timeouts block.
func Timeouts() *schema.ResourceTimeout {
	return &schema.ResourceTimeout{Create: new(WriteTimeout), Update: new(WriteTimeout), Delete: new(WriteTimeout)}
}
