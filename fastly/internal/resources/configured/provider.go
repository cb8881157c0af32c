// Package configured has what a configured provider hands to its resources: the client, its settings and its caches.
package configured

import (
	"context"
	"sync"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/resources/outside"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/service/pinned"
	"terraform-provider-fastly/fastly/internal/shim"
)

// The values of plan_summary.
const (
	SummaryBrief = "brief"
	SummaryFull  = "full"
	SummaryOff   = "off"
)

// DisplaySensitiveVariable is the official provider's switch for taking the sensitive marks out of the schema.
const DisplaySensitiveVariable = "FASTLY_TF_DISPLAY_SENSITIVE_FIELDS"

// Provider is what a configured provider hands to its resources.
type Provider struct {
	API            *api.Client
	PlanSummary    string
	VCLCheck       VCLCheckMode
	OutsideChanges string
	Versions       pinned.VersionCache
	Account        service.AccountCache
	// WriteOnlyDictionaries has, for each dictionary that was found to be write-only, the path at which Fastly shows its digest.
	WriteOnlyDictionaries sync.Map
	// UnrefreshedContents carries a resource's items or entries from the first plan of a replacement to the second.
	UnrefreshedContents sync.Map
}

// From returns the provider that serves a resource's current call.
func From(ctx context.Context) *Provider { return shim.CallFrom(ctx).Meta.(*Provider) }

// Client is what crud.Client returns.
func (p *Provider) Client() *api.Client { return p.API }

// ShowsText is what shim.ShowsText reports.
func (p *Provider) ShowsText() bool { return p.PlanSummary == SummaryFull }

// RefusesOutsideChanges is true for outside_changes = "refuse".
func (p *Provider) RefusesOutsideChanges() bool { return p.OutsideChanges == outside.Refuse }

// NewEngine returns the engine for a resource's current call.
func NewEngine(ctx context.Context) service.Engine {
	provider := From(ctx)
	return service.Engine{Client: provider.API, Warn: shim.Warner(ctx), ListChanges: report.ListChanges, Ledger: shim.Ledger(ctx), Account: &provider.Account}
}
