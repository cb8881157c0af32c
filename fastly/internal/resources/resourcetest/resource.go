package resourcetest

import (
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
)

// Removed is the configuration of a resource that is to be destroyed.
const Removed = "(removed)"

// Resource is one resource, with its state.
type Resource struct {
	Value
	shape
	private []byte
}

// Resource returns a resource that is not in state yet.
func (a *Account) Resource(typeName string) *Resource {
	s := a.shapeOf(typeName, a.types.Resources)
	return &Resource{Value: Value{cty.NullVal(s.valueType)}, shape: s}
}

// Create returns a resource whose first apply has succeeded.
func (a *Account) Create(typeName, config string) *Resource {
	a.t.Helper()
	r := a.Resource(typeName)
	r.Apply(config).OK()
	return r
}

// Stored returns a resource with the given attributes in state and no private state, as another provider would have left it.
func (a *Account) Stored(typeName, attributes string) *Resource {
	r := a.Resource(typeName)
	r.value = r.parse(attributes)
	return r
}

// Change is a resource with the configuration that a command is to give it.
type Change struct {
	resource        *Resource
	config          cty.Value
	forced, tainted bool
	// replacement is the private state of a plan that replaces the resource, and otherwise nil.
	replacement []byte
}

// To is for a command with several resources.
func (r *Resource) To(config string) Change { return Change{resource: r, config: r.parse(config)} }

// Replace is To with Terraform's -replace option.
func (r *Resource) Replace(config string) Change {
	return Change{resource: r, config: r.parse(config), forced: true}
}

// Tainted is To for a resource whose create has failed, which Terraform replaces without showing the plan its state.
func (r *Resource) Tainted(config string) Change {
	return Change{resource: r, config: r.parse(config), tainted: true}
}

// Plan is Account.Plan for one resource.
func (r *Resource) Plan(config string) *Result { return r.account.Plan(r.To(config)) }

// Apply is Account.Apply for one resource.
func (r *Resource) Apply(config string) *Result { return r.account.Apply(r.To(config)) }

// Converges applies a configuration, and stops the test unless that succeeds and the next plan is empty.
func (r *Resource) Converges(config string) {
	r.account.t.Helper()
	r.Apply(config).OK()
	again := r.Plan(config).OK()
	require.False(r.account.t, again.Changes, "state: %s\nplan:  %s", r.Get(""), again.Planned.Get(""))
}

// Refresh reads the resource into its state, as terraform apply -refresh-only does.
func (r *Resource) Refresh() *Result {
	r.account.restart()
	result := &Result{t: r.account.t}
	r.refresh(result)
	return result
}

// Plan validates, refreshes and plans the resources in the order given. Like terraform plan, it leaves state as it is, so that its
// refresh cannot mend what an apply has stored wrongly.
func (a *Account) Plan(changes ...Change) *Result {
	result, _ := a.plan(changes)
	return result
}

// plan returns the changes with a refreshed copy of each resource, and with a note in those that are replacements.
func (a *Account) plan(changes []Change) (*Result, []Change) {
	a.restart()
	result, planned := &Result{t: a.t}, slices.Clone(changes)
	for i := range planned {
		c := &planned[i]
		if c.resource = new(*c.resource); c.resource.validate(c.config, result) && c.resource.refresh(result) {
			if _, private, replaces := c.resource.plan(*c, result); replaces {
				c.replacement = private
			}
		}
	}
	return result, planned
}

// Apply is Plan and then, if the plan is accepted, ApplyUnplanned on the refreshed state. The warnings are those of both.
// A replacement destroys first.
func (a *Account) Apply(changes ...Change) *Result {
	planned, refreshed := a.plan(changes)
	if planned.Errors != "" {
		return planned
	}
	for i, c := range changes {
		*c.resource = *refreshed[i].resource
		refreshed[i].resource = c.resource
	}
	result := a.ApplyUnplanned(refreshed...)
	result.Warnings, result.Replaces = planned.Warnings+result.Warnings, planned.Replaces
	return result
}

// ApplyUnplanned makes only the calls of the apply phase, as for a plan that was saved before something changed at Fastly. It plans
// each resource again, except one that is removed.
func (a *Account) ApplyUnplanned(changes ...Change) *Result {
	a.restart()
	result := &Result{t: a.t, Applied: true}
	for _, c := range changes {
		r, null := c.resource, cty.NullVal(c.resource.valueType)
		if c.config.IsNull() {
			r.apply(null, null, r.private, result)
			continue
		}
		if c.replacement != nil && !r.apply(null, null, c.replacement, result) {
			continue
		}
		planned, private, replaces := r.plan(Change{config: c.config}, result)
		require.False(a.t, replaces, "only Apply can replace a resource")
		r.apply(planned, c.config, private, result)
	}
	return result
}

// DestroyTogether is ApplyUnplanned for resources that are removed, which Terraform destroys at the same time.
func (a *Account) DestroyTogether(resources ...*Resource) *Result {
	a.restart()
	results := make([]Result, len(resources))
	var group sync.WaitGroup
	for i, r := range resources {
		results[i].t = a.t
		group.Go(func() { r.apply(cty.NullVal(r.valueType), cty.NullVal(r.valueType), r.private, &results[i]) })
	}
	group.Wait()
	all := &Result{t: a.t, Applied: true}
	for _, result := range results {
		all.Errors, all.Warnings = all.Errors+result.Errors, all.Warnings+result.Warnings
	}
	return all
}

// Import imports an object and refreshes it.
func (r *Resource) Import(id string) *Result {
	return r.importBy(&tfprotov5.ImportResourceStateRequest{TypeName: r.name, ID: r.account.expand(id)})
}

// PlanImport is Plan with an import block, for which one process of the provider imports the object and plans it.
func (r *Resource) PlanImport(id, config string) *Result {
	imported := new(*r)
	result := imported.Import(id)
	if change := imported.To(config); result.Errors == "" && imported.validate(change.config, result) {
		imported.plan(change, result)
	}
	return result
}

func (r *Resource) importBy(request *tfprotov5.ImportResourceStateRequest) *Result {
	a, result := r.account, &Result{t: r.account.t}
	a.restart()
	response, err := a.provider.ImportResourceState(a.t.Context(), request)
	require.NoError(a.t, err)
	if result.add(response.Diagnostics) {
		r.value, r.private = r.decode(response.ImportedResources[0].State), response.ImportedResources[0].Private
		r.refresh(result)
	}
	return result
}

// Generate returns, as the result's Planned, the configuration that terraform plan -generate-config-out would write.
func (r *Resource) Generate() *Result {
	result := &Result{t: r.account.t}
	response, err := r.account.provider.GenerateResourceConfig(result.t.Context(), &tfprotov5.GenerateResourceConfigRequest{TypeName: r.name, State: r.encode(r.value)})
	require.NoError(result.t, err)
	result.add(response.Diagnostics)
	result.Planned = Value{r.decode(response.Config)}
	return result
}

// Read reads a data source.
func (a *Account) Read(typeName, config string) *Result {
	a.restart()
	s, result := a.shapeOf(typeName, a.types.DataSources), &Result{t: a.t}
	response, err := a.provider.ReadDataSource(a.t.Context(), &tfprotov5.ReadDataSourceRequest{TypeName: typeName, Config: s.encode(s.parse(config))})
	require.NoError(a.t, err)
	result.add(response.Diagnostics)
	result.Planned = Value{s.decode(response.State)}
	return result
}

func (r *Resource) validate(config cty.Value, result *Result) bool {
	if config.IsNull() {
		return true
	}
	response, err := r.account.provider.ValidateResourceTypeConfig(result.t.Context(), &tfprotov5.ValidateResourceTypeConfigRequest{
		TypeName: r.name, Config: r.encode(config), ClientCapabilities: &tfprotov5.ValidateResourceTypeConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
	})
	require.NoError(result.t, err)
	return result.add(response.Diagnostics)
}

func (r *Resource) refresh(result *Result) bool {
	if !r.Exists() {
		return true
	}
	response, err := r.account.provider.ReadResource(result.t.Context(), &tfprotov5.ReadResourceRequest{TypeName: r.name, CurrentState: r.encode(r.value), Private: r.private})
	require.NoError(result.t, err)
	if !result.add(response.Diagnostics) {
		return false
	}
	r.store(response.NewState, response.Private)
	return true
}

func (r *Resource) store(state *tfprotov5.DynamicValue, private []byte) {
	if r.value, r.private = cty.UnknownAsNull(r.decode(state)), private; !r.Exists() {
		r.private = nil
	}
}

// plan plans a replacement twice, first as an update and then as a create.
func (r *Resource) plan(c Change, result *Result) (planned cty.Value, private []byte, replaces bool) {
	if !c.tainted {
		planned, private, replaces = r.planOnce(r.value, c.config, r.private, result)
	}
	if replaces = replaces || c.forced || c.tainted; replaces {
		planned, private, _ = r.planOnce(cty.NullVal(r.valueType), c.config, private, result)
	}
	result.Planned = Value{planned}
	result.Changes, result.Replaces = result.Changes || !planned.RawEquals(r.value), result.Replaces || replaces
	return planned, private, replaces
}

func (r *Resource) planOnce(prior, config cty.Value, private []byte, result *Result) (cty.Value, []byte, bool) {
	response, err := r.account.provider.PlanResourceChange(result.t.Context(), &tfprotov5.PlanResourceChangeRequest{
		TypeName: r.name, PriorState: r.encode(prior), Config: r.encode(config), ProposedNewState: r.encode(r.propose(prior, config)), PriorPrivate: private,
	})
	require.NoError(result.t, err)
	planned := r.decode(response.PlannedState)
	if !result.add(response.Diagnostics) || prior.IsNull() || planned.IsNull() {
		return planned, response.PlannedPrivate, false
	}
	// Terraform disregards an attribute that asks for a replacement but does not change.
	return planned, response.PlannedPrivate, slices.ContainsFunc(response.RequiresReplace, func(path *tftypes.AttributePath) bool {
		name := string(path.Steps()[0].(tftypes.AttributeName))
		return !planned.GetAttr(name).RawEquals(prior.GetAttr(name))
	})
}

func (r *Resource) apply(planned, config cty.Value, private []byte, result *Result) bool {
	if result.Errors != "" || planned.RawEquals(r.value) {
		return result.Errors == ""
	}
	response, err := r.account.provider.ApplyResourceChange(result.t.Context(), &tfprotov5.ApplyResourceChangeRequest{
		TypeName: r.name, PriorState: r.encode(r.value), PlannedState: r.encode(planned), Config: r.encode(config), PlannedPrivate: private,
	})
	require.NoError(result.t, err)
	// Terraform keeps the prior state if a failed apply returns none.
	if result.add(response.Diagnostics) || !r.decode(response.NewState).IsNull() {
		r.store(response.NewState, response.Private)
	}
	return result.Errors == ""
}
