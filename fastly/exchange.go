package fastly

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service"
)

// exchange carries the catalog's part of a resource around the SDK, for one call.
//
// The SDK's handling of sets is what loses computed IDs, stores a failed plan, and takes most of a large service's
// time. So it gets each value with the blocks taken out, and the resource's functions find them here.
type exchange struct {
	kinds     catalog.Kinds
	valueType cty.Type

	prior, planned, config cty.Value
	memo                   service.Memo
	blocks                 service.Blocks       // the answer; nil until there is one
	attributes             map[string]cty.Value // more of the answer, where the SDK has no way to plan it
	err                    error
}

type exchangeKey struct{}

func exchangeIn(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

func (e *exchange) answer(blocks service.Blocks, memo service.Memo) { e.blocks, e.memo = blocks, memo }

func (e *exchange) decode(encoded *tfprotov5.DynamicValue) cty.Value {
	if encoded == nil || e.err != nil {
		return cty.NullVal(e.valueType)
	}
	var value cty.Value
	value, e.err = msgpack.Unmarshal(encoded.MsgPack, e.valueType)
	return value
}

func (e *exchange) encode(value cty.Value) *tfprotov5.DynamicValue {
	encoded := &tfprotov5.DynamicValue{}
	if e.err == nil {
		encoded.MsgPack, e.err = msgpack.Marshal(value, e.valueType)
	}
	return encoded
}

// takeOut keeps a value in into, and returns it without its blocks.
func (e *exchange) takeOut(encoded *tfprotov5.DynamicValue, into *cty.Value) *tfprotov5.DynamicValue {
	if *into = e.decode(encoded); e.err != nil || !present(*into) {
		return encoded
	}
	attributes := into.AsValueMap()
	for _, kind := range e.kinds {
		if kind.Shape != catalog.TopLevel {
			attributes[kind.Name] = cty.ListValEmpty(e.valueType.AttributeType(kind.Name).ElementType())
		}
	}
	return e.encode(cty.ObjectVal(attributes))
}

// putBack returns the SDK's value with the answer's blocks. Without an answer it returns fallback.
func (e *exchange) putBack(encoded, fallback *tfprotov5.DynamicValue) *tfprotov5.DynamicValue {
	value := e.decode(encoded)
	switch {
	case e.err != nil || !present(value):
		return encoded
	case e.blocks == nil:
		return fallback
	}
	attributes := withBlocks(value, e.kinds, e.blocks)
	maps.Copy(attributes, e.attributes)
	return e.encode(cty.ObjectVal(attributes))
}

// memoKey is the member of private state that is ours; the rest is the SDK's.
const memoKey = "fastly"

// recall takes a memo that it cannot read for none, which only costs a full read.
func (e *exchange) recall(private []byte) {
	var members map[string]json.RawMessage
	if json.Unmarshal(private, &members) != nil || json.Unmarshal(members[memoKey], &e.memo) != nil {
		e.memo = service.Memo{}
	}
}

func (e *exchange) withMemo(private []byte) []byte {
	var members map[string]any
	if json.Unmarshal(private, &members) != nil || members == nil {
		members = map[string]any{}
	}
	members[memoKey] = e.memo
	if e.err == nil {
		private, e.err = json.Marshal(members)
	}
	return private
}
