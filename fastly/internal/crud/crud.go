// Package crud holds what ordinary resources and data sources share: the handling of a missing object, import,
// failed updates and timeouts, and helpers for schemas, plans and state.
//
// Read lifecycle.go first. It declares a resource for one object of an api.Collection. A resource that does not
// fit that shape uses operations.go directly.
package crud

import (
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
)

// ProviderAddress is the provider's source address.
const ProviderAddress = "terraform.local/unofficial/fastly"

// Client returns the API client from the SDK's meta value.
func Client(meta any) *api.Client {
	return meta.(interface{ Client() *api.Client }).Client()
}

// Operation is a create, read, update or delete.
type Operation func(ctx context.Context, client *api.Client, d *schema.ResourceData) error

// ErrGone is what a read returns for an object that no longer exists. The resource leaves state, so the next plan creates it again.
var ErrGone = errors.New("it no longer exists")

// Adapt turns an operation into a function of the SDK. The action starts the title of an error, as in "Creating the KV store".
func Adapt(action string, operation Operation) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		if err := operation(ctx, Client(meta), d); err != nil {
			return diag.Diagnostics{{Severity: diag.Error, Summary: action + " failed", Detail: err.Error()}}
		}
		return nil
	}
}

// AdaptRead is Adapt for a resource's read. It takes the resource out of state if read returns ErrGone.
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

// WriteTimeout is the default timeout of a write. It is long enough to wait for the hourly write limit to reset.
const WriteTimeout = api.DefaultMaxLimitWait + 10*time.Minute

// Timeouts returns the default timeouts for create, update and delete, which also gives a resource a timeouts block.
func Timeouts() *schema.ResourceTimeout {
	return &schema.ResourceTimeout{Create: new(WriteTimeout), Update: new(WriteTimeout), Delete: new(WriteTimeout)}
}
