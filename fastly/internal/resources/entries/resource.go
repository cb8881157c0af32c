package entries

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
	"terraform-provider-fastly/fastly/internal/resources/outside"
	"terraform-provider-fastly/fastly/internal/shim"
)

// These are the arguments and attributes that the types share.
const (
	serviceArgument   = "service_id"
	ownershipArgument = "ownership"
	allowOverwrite    = "allow_overwrite"
	skipDelete        = "skip_delete"
	importedAttribute = "imported"
)

// resourceType declares a resource that manages entries in one type of container.
type resourceType struct {
	container.Type
	description string
	idFormat    string
	form        contents.Form
	// attributes returns the arguments that hold the entries.
	attributes func() crud.Attributes
	maxEntries int // It is 0 if there is no limit.

	ownership.Rule
	manageAfterImport bool

	contents.Spelling
	// cleansText is true if normalizing takes a file's byte order mark and carriage returns off keys and values.
	cleansText bool

	// list returns at least those entries of the container that have one of the keys.
	list func(ctx context.Context, r *remote, keys []string) ([]contents.Entry, error)
	// someKeys returns the first keys of a store, or all of them. It is set where list reads only the keys that it is given.
	someKeys func(ctx context.Context, client *api.Client, storeID string) ([]string, error)
	// send sends one batch. A create has to fail if its key exists.
	send func(ctx context.Context, r *remote, batch []operation) error
	// batches splits operations into requests, of which up to parallel are sent at once. By default a batch has 1,000, and they go in turn.
	batches  func([]operation) [][]operation
	parallel int
	// locksOnlyWrites is true if send takes the container's write lock, and no write can disturb the reads of another resource.
	locksOnlyWrites bool
	// isDelayed is true if Fastly applies a batch some time after it has accepted it.
	isDelayed bool
	// isUnreadable is true if Fastly shows nothing of an entry, so that no change made outside Terraform can be seen.
	isUnreadable bool
	// sentOnDemand is that of the shim.Type.
	sentOnDemand string

	// These hooks may be nil. The first two take the place of the usual import and refresh.
	importer, refresher func(ctx context.Context, t *resourceType, client *api.Client, d *schema.ResourceData) error
	checkPlan           func(ctx context.Context, t *resourceType, c change, meta any) error
	checkWrite          func(r *remote) error
}

func (t *resourceType) named(name string) shim.Type {
	named := shim.Type{Name: name, Build: t.resource, LargeArguments: t.form.LargeArguments(), PlanDestroy: t.planDestroy}
	if t.form == (contentForm{}) {
		named.VCLArgument = contentArgument
	}
	if t.ManageArgument != "" {
		// Written out, true would delete the keys that others add, and false would keep every edit from Fastly.
		named.NotGenerated = []string{t.ManageArgument}
	}
	named.SentOnDemand = t.sentOnDemand
	if t.cleansText {
		named.CleanedArguments = t.form.Arguments()
	}
	return named
}

func (t *resourceType) resource() crud.Resource {
	operations := crud.Operations{
		Noun: t.subject(), Description: t.description, Schema: t.schema(),
		CustomizeDiff: t.plan, Read: t.refresh, Delete: t.destroy, Import: t.startImport,
	}
	resource := operations.Resource()
	// A write reads back and records its own outcome, even when it fails.
	resource.CreateContext, resource.UpdateContext = crud.Adapt("Writing "+t.subject(), t.write), crud.Adapt("Writing "+t.subject(), t.write)
	resource.ValidateRawResourceConfigFuncs = []schema.ValidateRawResourceConfigFunc{t.validate}
	return crud.WithListing(resource, t.listing())
}

// readsByKey is true if list reads only the keys that it is given, with a request for each.
func (t *resourceType) readsByKey() bool { return t.someKeys != nil }

func (t *resourceType) subject() string { return "the contents of " + t.Noun }

func (t *resourceType) schema() crud.Attributes {
	attributes := t.attributes()
	attributes[t.IDArgument] = crud.RequiredString("ID of " + t.Noun + ". Changing it writes the contents to the new one, " +
		"and then deletes them from the old one unless live traffic or a rollback still needs them.")
	if t.Collection != "" {
		attributes[serviceArgument] = crud.RequiredString("ID of the service.")
	}
	attributes[allowOverwrite] = crud.OptionalFlag("With `true`, the resource takes over what it newly declares even if Fastly already has it. Otherwise that fails the plan, or the apply if a plan cannot look. " +
		"While it is set, a declared key that someone deletes is written again.")
	attributes[skipDelete] = crud.OptionalFlag("With `true`, what leaves the configuration stays at Fastly, so that another resource can take it over. " +
		"For a destroy, apply this setting first.")
	attributes[importedAttribute] = crud.Computed(schema.TypeBool, "It is `true` from an import until an apply has recorded what the configuration declares. "+
		"Until then, a destroy deletes nothing.")

	if !t.isUnreadable {
		maps.Copy(attributes, outside.Attributes())
	}

	holder := strings.Join(t.form.Arguments(), "` or `")
	const otherModes = "With `false`, `%[1]s` is written only when the resource is created. If it is left out, each edit to `%[1]s` is written, and changes made elsewhere stay."
	switch {
	case t.ManagedMode == ownership.OwnsAll:
		attributes[t.ManageArgument] = crud.OptionalFlag(fmt.Sprintf("With `true`, Terraform owns all of %[2]s and deletes whatever is not in `%[1]s`. "+otherModes, holder, t.Noun))
		attributes[ownershipArgument] = crud.OneOf(crud.OptionalString(fmt.Sprintf("With `declared`, Terraform also undoes the changes that others make to the keys in `%s`. "+
			"It touches no other key. It cannot be combined with `%s = true`.", holder, t.ManageArgument)), declared)
	case t.ManageArgument != "":
		attributes[t.ManageArgument] = crud.OptionalFlag(fmt.Sprintf("With `true`, Terraform undoes changes made elsewhere, and empties %[2]s on destroy or after a move to another. "+otherModes, holder, t.Noun))
	default:
		return attributes
	}
	// The official provider's state has false where the argument is left out.
	attributes[t.ManageArgument].Default = false
	return attributes
}

// settings returns the names of the arguments that do not hold entries.
func (t *resourceType) settings() []string {
	return []string{serviceArgument, t.IDArgument, t.ManageArgument, ownershipArgument, allowOverwrite, skipDelete, outside.Argument, outside.OverwriteArgument}
}

// id returns the resource's ID. The part of an argument that is unknown is empty.
func (t *resourceType) id(value shim.Attributes) string {
	return withKeyHidden(strings.Join(crud.Map(strings.Split(t.idFormat, "/"), func(part string) string {
		if name, isArgument := strings.CutPrefix(part, "{"); isArgument {
			return value.GetString(strings.TrimSuffix(name, "}"), "")
		}
		return part
	}), "/"), t.idFormat)
}
