package planjson

import (
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"
)

// A plan has each resource's values up to four times, and a command needs few of them. So one pass checks the whole text and
// decodes its outline, and values stay as text until they are asked for.

// Document is a plan or a state. It refers to the text that it was decoded from.
type Document struct {
	FormatVersion     string                          `json:"format_version"`
	PlannedValues     *struct{}                       `json:"planned_values"`
	ResourceChanges   []*ResourceChange               `json:"resource_changes"`
	ResourceDrift     []*ResourceChange               `json:"resource_drift"`
	OutputChanges     map[string]*Change              `json:"output_changes"`
	ActionInvocations []*tfjson.ActionInvocation      `json:"action_invocations"`
	Variables         map[string]*tfjson.PlanVariable `json:"variables"`
	Config            struct {
		RootModule *tfjson.ConfigModule `json:"root_module"`
	} `json:"configuration"`
	PriorState struct{ Values stateValues } `json:"prior_state"`
	Checks     []tfjson.CheckResultStatic
	Timestamp  string
	Complete   *bool
	Errored    bool

	// Values is in the JSON of a state, and Version and Resources are in a state file.
	Values    stateValues
	Version   int
	Resources []storedResource

	// arguments has the Expressions of each resource in Config. Decoded, they take more memory than the rest of the outline.
	arguments map[*tfjson.ConfigResource]encoded
}

// IsPlan tells a plan from a state.
func (d *Document) IsPlan() bool { return d.PlannedValues != nil }

// HasKnownFormat reports whether terraform show -json wrote the document, in a format that this package reads.
func (d *Document) HasKnownFormat() bool {
	return (&tfjson.Plan{FormatVersion: d.FormatVersion}).Validate() == nil
}

// ResourceChange is what a plan does to one instance of a resource, or what its refresh found.
type ResourceChange struct {
	Address, Type, Name string
	Mode                tfjson.ResourceMode
	Index               any
	PreviousAddress     string `json:"previous_address"`
	ModuleAddress       string `json:"module_address"`
	ProviderName        string `json:"provider_name"`
	DeposedKey          string `json:"deposed"`
	Change              *Change
}

// Change has the values of a ResourceChange, which Sides reads.
type Change struct {
	Actions         tfjson.Actions
	Importing       *struct{}
	Before, After   encoded
	AfterUnknown    encoded `json:"after_unknown"`
	BeforeSensitive encoded `json:"before_sensitive"`
	AfterSensitive  encoded `json:"after_sensitive"`
}

// Sides decodes a resource's values before and after a change.
func Sides(change *Change) (before, after Value) {
	before, after = Value{change.Before.decode(), change.BeforeSensitive.marks()}, Value{change.After.decode(), change.AfterSensitive.marks()}
	after.node.addUnknowns(change.AfterUnknown.marks())
	return before, after
}

// KeepsValues reports whether both sides have the same values, whatever their marks.
func (c *Change) KeepsValues() bool { return c.Before.decode().equal(c.After.decode()) }

type stateValues struct {
	RootModule *stateModule `json:"root_module"`
}

type stateModule struct {
	Address      string
	Resources    []*StateResource
	ChildModules []*stateModule `json:"child_modules"`
}

// StateResource is one instance of a resource or a data source in a state.
type StateResource struct {
	Address, Type, Name string
	Mode                tfjson.ResourceMode
	Index               any
	DeposedKey          string `json:"deposed_key"`
	Values              encoded
	SensitiveValues     encoded `json:"sensitive_values"`
}

// Value decodes the resource's attributes.
func (r *StateResource) Value() Value {
	return Value{r.Values.decodeObject(), r.SensitiveValues.marks()}
}

// State yields the resources of a state, or of the state from which a plan starts, each after the address of its module.
func (d *Document) State() iter.Seq2[string, *StateResource] {
	return func(yield func(string, *StateResource) bool) {
		_ = d.PriorState.Values.RootModule.walk(yield) && d.Values.RootModule.walk(yield)
	}
}

func (m *stateModule) walk(yield func(string, *StateResource) bool) bool {
	if m == nil {
		return true
	}
	for _, resource := range m.Resources {
		if resource != nil && !yield(m.Address, resource) {
			return false
		}
	}
	for _, child := range m.ChildModules {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// lenient accepts what encoding/json does.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), json.MatchCaseInsensitiveNames(true))

// DecodeDocument reports only whether it succeeded, because a decoder's error may quote the content, which holds secrets.
func DecodeDocument(content []byte) (_ *Document, ok bool) {
	keepText := func(decoder *jsontext.Decoder, into *encoded) error {
		value, err := decoder.ReadValue()
		end := int(decoder.InputOffset())
		*into = content[end-len(value) : end]
		return err
	}
	document := Document{arguments: map[*tfjson.ConfigResource]encoded{}}
	keepArguments := func(decoder *jsontext.Decoder, into *tfjson.ConfigResource) error {
		outline := struct {
			*tfjson.ConfigResource
			Expressions encoded `json:"expressions"`
		}{ConfigResource: into}
		err := json.UnmarshalDecode(decoder, &outline)
		document.arguments[into] = outline.Expressions
		return err
	}
	err := json.Unmarshal(content, &document, lenient,
		json.WithUnmarshalers(json.JoinUnmarshalers(json.UnmarshalFromFunc(keepText), json.UnmarshalFromFunc(keepArguments), expressions)))
	return &document, err == nil
}

// argumentsOf decodes the expressions of a resource in Config. If they are not in Terraform's form, it has none, and so nothing is traced to them.
func (d *Document) argumentsOf(resource *tfjson.ConfigResource) (arguments map[string]*tfjson.Expression) {
	if json.Unmarshal(d.arguments[resource], &arguments, forArguments) != nil {
		return nil
	}
	return arguments
}

var (
	expressions  = json.UnmarshalFromFunc(decodeExpression)
	forArguments = json.JoinOptions(lenient, json.WithUnmarshalers(expressions))
)

// decodeExpression takes the place of the type's own method, which reads the text again at each level of blocks.
func decodeExpression(decoder *jsontext.Decoder, into *tfjson.Expression) error {
	into.ExpressionData = &tfjson.ExpressionData{}
	if decoder.PeekKind() == '[' {
		return json.UnmarshalDecode(decoder, &into.NestedBlocks)
	}
	err := json.UnmarshalDecode(decoder, into.ExpressionData)
	if len(into.References) > 0 {
		into.ConstantValue = tfjson.UnknownConstantValue
	}
	return err
}
