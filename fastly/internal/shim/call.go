package shim

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"sync"

	"github.com/hashicorp/go-cty/cty"
	ctymsgpack "github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/ledger"
)

// Call is one call from Terraform about a resource. It carries the resource's blocks and private state past the SDK.
//
// The SDK's handling of sets loses computed IDs, stores the plan after a failed update, and takes most of the time that
// a large service needs. So the SDK gets each value with its blocks stripped. The resource's functions read the blocks
// from the Call in their context, and return theirs with SetBlocks.
type Call struct {
	// Prior, Planned and Config are whole, with their blocks. One that this call does not have is null.
	Prior, Planned, Config Attributes
	// TerraformVersion is the version of the CLI, which may be OpenTofu.
	TerraformVersion string
	// Meta is the SDK's meta value, which is the configured provider.
	Meta any

	// mutex guards warnings, because a resource's work may run on several goroutines.
	mutex              sync.Mutex
	refusals, warnings diagnostics

	ledger   *ledger.Ledger
	private  json.RawMessage
	priorID  string
	hidden   []placedText // These are the texts for which state has placeholders.
	declared func() *schema.Resource
	redactor func(*Call) func(string) string
	// replacesFor names the arguments whose change replaces the resource, and assumedSame those that would if they were known to change.
	replacesFor, assumedSame []string
	kinds                    catalog.Kinds
	large                    encodedObject // This has the empty value that the SDK gets for each of the Type's LargeArguments.
	types                    valueTypes
	identity                 identity
	blocks                   Blocks // This is nil until SetBlocks is called.
	attributes               map[string]cty.Value
	err                      error // After the first error, encoding and decoding do nothing.
}

type callKey struct{}

// CallFrom returns the Call for which a resource's function is running.
func CallFrom(ctx context.Context) *Call { return ctx.Value(callKey{}).(*Call) }

// Ledger returns the ledger of the configured provider that serves a resource's current call.
func Ledger(ctx context.Context) *ledger.Ledger { return CallFrom(ctx).ledger }

// SetBlocks gives the blocks of the plan or the new state. If a read or an apply does not call it, the prior state stays.
func (c *Call) SetBlocks(blocks Blocks) { c.blocks = blocks }

// SetAttribute overrides one attribute of the result, where the SDK has no way to give it the right value.
func (c *Call) SetAttribute(name string, value cty.Value) {
	if c.attributes == nil {
		c.attributes = map[string]cty.Value{}
	}
	c.attributes[name] = value
}

// PlanUnknown plans an attribute as not known until apply. Unlike the SDK, it can do so for the ID without a replacement.
func PlanUnknown(ctx context.Context, name string) {
	c := CallFrom(ctx)
	c.SetAttribute(name, cty.UnknownVal(c.AttributeType(name)))
}

// AttributeType returns the type that SetAttribute takes, which has a list in place of each set.
func (c *Call) AttributeType(name string) cty.Type { return c.types.whole.AttributeType(name) }

// Replaces returns the ID of the object that the plan of a create replaces, or "". Terraform plans a replacement twice, first
// as an update and then as this create. It plans a tainted object's replacement, and any create during the apply, as a new one.
func (c *Call) Replaces() string {
	if c.Prior.Exists() {
		return ""
	}
	return c.priorID
}

func (c *Call) release(scope ledger.Scope, id string) {
	if id != "" {
		c.ledger.Record(ledger.Release, scope, id)
	}
}

// stripBlocks returns a copy of the value with no blocks, for the SDK. Unless whole is nil, it stores the decoded value there,
// leaving out each kind that has no blocks.
func (c *Call) stripBlocks(encoded *tfprotov5.DynamicValue, whole *Attributes) *tfprotov5.DynamicValue {
	object := c.split(encoded)
	if object == nil {
		return encoded
	}
	if whole != nil {
		forSDK := c.types.stripped.AttributeTypes()
		attributes := make(map[string]cty.Value, len(forSDK))
		for name, raw := range object {
			if _, isForSDK := forSDK[name]; isForSDK || !bytes.Equal(raw, noBlocks) {
				attributes[name] = c.decode(&tfprotov5.DynamicValue{MsgPack: raw}, c.types.whole.AttributeType(name))
			}
		}
		if c.err == nil {
			whole.Value = cty.ObjectVal(attributes)
		}
	}
	for _, kind := range c.kinds {
		if kind.Shape != catalog.TopLevel {
			delete(object, kind.Name)
		}
	}
	maps.Copy(object, c.large)
	return c.join(object)
}

// restoreBlocks returns the SDK's value with the result's blocks and attributes in it. Without a result, a resource that has
// Kinds gets all of fallback, and any other gets its large arguments from there.
func (c *Call) restoreBlocks(encoded, fallback *tfprotov5.DynamicValue) *tfprotov5.DynamicValue {
	object := c.split(encoded)
	switch {
	case object == nil:
		return encoded
	case c.kinds != nil && c.blocks == nil:
		return fallback
	case c.kinds == nil && len(c.large) > 0:
		for name, value := range c.split(fallback) {
			if c.large[name] != nil {
				object[name] = value
			}
		}
	}
	return c.joinWithBlocks(object)
}

// joinWithBlocks encodes an object with what SetBlocks and SetAttribute were given.
func (c *Call) joinWithBlocks(object encodedObject) *tfprotov5.DynamicValue {
	attributes := map[string]cty.Value{}
	for _, kind := range c.kinds {
		if kind.Shape != catalog.TopLevel && len(c.blocks[kind.Name]) == 0 {
			object[kind.Name] = noBlocks
		} else {
			setKind(attributes, c.types.whole, kind, c.blocks)
		}
	}
	maps.Copy(attributes, c.attributes)
	for name, value := range attributes {
		object[name] = c.encode(value, c.types.whole.AttributeType(name)).MsgPack
	}
	return c.join(object)
}

func (c *Call) split(encoded *tfprotov5.DynamicValue) (object encodedObject) {
	if encoded != nil && c.err == nil {
		object, c.err = splitObject(encoded.MsgPack)
	}
	return object
}

func (c *Call) join(object encodedObject) *tfprotov5.DynamicValue {
	encoded := &tfprotov5.DynamicValue{}
	if c.err == nil {
		encoded.MsgPack, c.err = object.join()
	}
	return encoded
}

func (c *Call) decode(encoded *tfprotov5.DynamicValue, valueType cty.Type) cty.Value {
	if encoded == nil || c.err != nil {
		return cty.NullVal(valueType)
	}
	var value cty.Value
	value, c.err = ctymsgpack.Unmarshal(encoded.MsgPack, valueType)
	return value
}

func (c *Call) encode(value cty.Value, valueType cty.Type) *tfprotov5.DynamicValue {
	encoded := &tfprotov5.DynamicValue{}
	if c.err == nil {
		encoded.MsgPack, c.err = ctymsgpack.Marshal(value, valueType)
	}
	return encoded
}
