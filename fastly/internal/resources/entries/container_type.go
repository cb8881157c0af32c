package entries

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/contents"
	"terraform-provider-fastly/fastly/internal/shim"
)

// containerType declares a resource that manages the entries of one type of container.
type containerType struct {
	contents.ContainerType
	description string
	idFormat    string
	// path returns the API path of the container's entries.
	path func(contents.Container) string

	// attribute is the name of the map that holds the entries.
	attribute     string
	entriesSchema func() *schema.Schema
	// blockSchema is set only for a service's ACL, which takes entry blocks in place of the map. See acl_forms.go.
	blockSchema func() *schema.Schema
	maxEntries  int // It is 0 if there is no limit.
	// manageArgument is the official provider's boolean that chooses between writing the entries once and owning the whole container.
	manageArgument    string
	manageAfterImport bool

	// hidesKeys makes a validation error give the position of a key in the map, and not its text, which may be sensitive.
	hidesKeys bool
	// normalizeKey and normalizeValue return the spelling that is sent and compared, or an error for the user.
	normalizeKey   func(entry) (entry, error)
	normalizeValue func(string) (string, error)
	// otherSpelling, which may be nil, returns a second identity that means the same, or "". See spellings.go.
	otherSpelling func(identity string) string

	list func(ctx context.Context, client *api.Client, path string) ([]entry, error)
	// batchMember is the member of a batch request's body that holds the operations.
	batchMember string
	// operation encodes one change for a batch request.
	operation func(change) api.Record
}

// containerArguments returns the arguments that identify a container.
func containerArguments(t contents.ContainerType) crud.Attributes {
	const moves = ". Changing it writes the contents to the new one, and then deletes them from the old one unless live traffic or a rollback still needs them."
	arguments := crud.Attributes{t.IDArgument: crud.RequiredString("ID of " + t.Noun + moves)}
	if t.Collection != "" {
		arguments["service_id"] = crud.RequiredString("ID of the service.")
	}
	return arguments
}

func (t *containerType) resourceType(name string) shim.Type {
	resource := contents.Tracker{
		ContainerType: t.ContainerType, Describe: contents.Describe[contents.Keys],
		Wanted: t.wantedKeys, Owned: t.ownedKeys, Find: t.find, Clear: t.clear,
	}.Type(name, t.resource)
	return resource
}

func (t *containerType) resource() *schema.Resource {
	attributes, holder := containerArguments(t.ContainerType), strings.Join(t.arguments(), "` or `")
	attributes[t.manageArgument] = crud.OptionalBool(fmt.Sprintf("With `true`, Terraform owns all of %[2]s and deletes whatever is not in `%[1]s`. "+
		"With `false` and no `ownership`, `%[1]s` is written only when the resource is created. It is then not refreshed, and later edits are ignored with a warning.",
		holder, t.Noun))
	attributes["ownership"] = crud.OneOf(crud.OptionalString(fmt.Sprintf("With `declared`, Terraform keeps the keys in `%s` as they are configured "+
		"and never touches any other key, so other resources and tools can write to %s too. It cannot be combined with `%s = true`.",
		holder, t.Noun, t.manageArgument)), declared)
	attributes[t.attribute] = t.entriesSchema()
	if t.takesBlocks() {
		attributes[blockName] = t.blockSchema()
	}
	for _, argument := range t.arguments() {
		attributes[argument].DiffSuppressFunc = func(_, _, _ string, d *schema.ResourceData) bool {
			return t.ignoresEdits(d.GetRawState(), d.GetRawPlan()) && !t.changesForm(d.GetRawState(), d.GetRawPlan())
		}
	}

	noun := "the contents of " + t.Noun
	resource := crud.Operations{
		Noun: noun, Description: t.description, Schema: attributes,
		CustomizeDiff: t.customizeDiff, Read: t.read, Import: t.importEntries,
	}.Resource()
	// Create and update skip the usual read and the usual handling of a failure, because write records its own outcome in state.
	resource.CreateContext, resource.UpdateContext = crud.Adapt("Writing "+noun, t.write), crud.Adapt("Writing "+noun, t.write)
	resource.ValidateRawResourceConfigFuncs = []schema.ValidateRawResourceConfigFunc{t.validate}
	return resource
}

const maxValidationErrors = 10

func (t *containerType) validate(_ context.Context, request schema.ValidateResourceConfigFuncRequest, response *schema.ValidateResourceConfigFuncResponse) {
	config := request.RawConfig
	refuse := func(attribute, format string, arguments ...any) {
		if len(response.Diagnostics) < maxValidationErrors {
			response.Diagnostics = append(response.Diagnostics, diag.Diagnostic{
				Severity: diag.Error, Summary: "Invalid " + attribute, Detail: fmt.Sprintf(format, arguments...), AttributePath: cty.GetAttrPath(attribute),
			})
		}
	}
	if t.manageArgument != "" && t.ownershipIn(config) == ownsDeclared && crud.RawAttribute(config, t.manageArgument).RawEquals(cty.True) {
		refuse("ownership", "%s = true deletes the keys that are not in the configuration, but ownership = %q keeps them: remove one of the two.", t.manageArgument, declared)
	}
	argument := t.argumentIn(config)
	known, valueUnknown := t.expand(config)
	if count := len(known) + len(valueUnknown); t.maxEntries > 0 && count > t.maxEntries {
		refuse(argument, "It has %d keys, and %s can hold at most %d. Remove some, or move them to another one.", count, t.Noun, t.maxEntries)
	}
	if t.takesBlocks() {
		if t.validateACLMap(config, refuse); argument != blockName {
			return
		}
	}
	spellings := map[string]string{}
	for i, e := range slices.Concat(known, valueUnknown) {
		normalized, err := t.normalizeKey(e)
		if err == nil && i < len(known) {
			_, err = t.normalizeValue(e.value)
		}
		if other, repeated := spellings[normalized.identity()]; err == nil && repeated {
			err = fmt.Errorf("it is the same range as %s, so remove one of the two", crud.Quote(other))
		}
		if spellings[normalized.identity()] = e.identity(); err != nil {
			refuse(argument, "%s: %v.", t.nameInError(config, e), err)
		}
	}
}

func (t *containerType) nameInError(config cty.Value, e entry) string {
	if !t.hidesKeys {
		return crud.Quote(e.identity())
	}
	position := 0
	for key := range config.GetAttr(t.attribute).AsValueMap() {
		if key < e.key {
			position++
		}
	}
	return fmt.Sprintf("keys(%s)[%d]", t.attribute, position)
}
