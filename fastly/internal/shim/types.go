package shim

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
)

// Types are the resources and data sources of one area of the provider.
type Types struct {
	Resources, DataSources []Type
	// Area is the name under which export chooses the resources and writes them to a file.
	Area string
	// Unlisted gives the reason for each resource type that has no crud.Listing, or whose Listing is not served.
	Unlisted map[string]string
	// Parents has the type for each argument that names one of these resources as the parent of others, such as workspace_id.
	Parents map[string]string
}

// Type is one resource type or data source. Most have only a Name and a Build.
type Type struct {
	Name string
	// Build is called at most once, when Terraform first asks for the type.
	Build func() crud.Resource
	// PlanDestroy, which may be nil, runs in a plan that destroys the resource, where the SDK runs no CustomizeDiff.
	// An error fails the plan. Terraform does not call it for a replacement, except that with create_before_destroy it calls it
	// for the old object during the apply.
	PlanDestroy func(ctx context.Context, prior Attributes, meta any) error
	// LargeArguments names the arguments and blocks that are empty to the SDK, which is slow with thousands of elements.
	// The resource reads them from its Call, and returns them with SetAttribute. The SDK's state upgraders do not see them either.
	LargeArguments []string
	// VCLArgument, which may be empty, names an argument that a generated configuration keeps whole, whatever URLs it has.
	VCLArgument string
	// CleanedArguments names the arguments in which a file's byte order mark and carriage returns do no harm, mostly because the
	// resource removes them. In any other argument, the plan refuses a line that has them.
	CleanedArguments []string
	// MoveFrom, which may be nil, accepts a moved block from another resource type. For a resource that has UpgradeBlocks,
	// it returns the attributes that the source's state lacks. Any other resource takes the source's state as it is.
	MoveFrom func(sourceType string, sourceSchemaVersion int64) (added map[string]any, err error)
	// Redactor, which may be nil, returns a function that takes the resource's sensitive text out of a finished message.
	// It is not called if ShowsText is true.
	Redactor func(*Call) func(message string) string

	// Kinds are the kinds of block that the resource finds in its Call, rather than in the SDK's ResourceData.
	// The hooks below are for a resource that has Kinds, and each may be nil.
	Kinds catalog.Kinds
	// UpgradeBlocks completes the blocks of a stored state, whose other attributes are in stored and may be added to.
	// It replaces the SDK's state upgraders.
	UpgradeBlocks func(stored map[string]any, blocks Blocks) Blocks
	// GenerateBlocks turns the blocks of a state into those of a configuration, for terraform plan -generate-config-out.
	// It has to take out any secret that the schema does not mark.
	GenerateBlocks func(ctx context.Context, state Attributes, blocks Blocks) Blocks
	// NotGenerated names the arguments that a generated configuration leaves out, because their value after an import says nothing
	// about the object.
	NotGenerated []string
	// SentOnDemand names a write-only argument that may hold a placeholder for as long as it is not sent. Terraform cannot ignore
	// changes to such an argument, so the plan of an update that may send it has to call RefusePlaceholder. A create is refused.
	SentOnDemand string
}

// blockKinds returns the kinds that are nested blocks, rather than attributes of the resource itself.
func (t Type) blockKinds() catalog.Kinds {
	return slices.DeleteFunc(slices.Clone(t.Kinds), func(kind *catalog.Kind) bool { return kind.Shape == catalog.TopLevel })
}

// withoutBlocks returns the resource as the SDK sees it.
func (t Type) withoutBlocks(resource schema.Resource) schema.Resource {
	resource.Schema = maps.Clone(resource.Schema)
	for _, kind := range t.blockKinds() {
		delete(resource.Schema, kind.Name)
	}
	return resource
}
