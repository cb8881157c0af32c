package service

import (
	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/ledger"
)

// Engine plans, refreshes and applies the services of one Fastly account.
type Engine struct {
	Client *api.Client
	// Warn tells the user about something that does not stop the operation.
	Warn func(title, detail string)
	// ListChanges renders changes for the errors and warnings of Review, Create and Update. Package report has it, and imports this one.
	ListChanges func([]Change) string
	// Ledger has what the other resources of the plan claim and release. It is nil outside a resource's call.
	Ledger *ledger.Ledger
	// Account is set for a plan.
	Account *AccountCache
	// Replaces is the ID of the service that the plan of a create replaces, if any.
	Replaces string
	// ProductUsers lets an export skip the products that are off. It is nil otherwise.
	ProductUsers ProductUsers
}
