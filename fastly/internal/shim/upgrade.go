package shim

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/convert"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
)

// UpgradeResourceState runs on every state that is opened.
func (s *Server) UpgradeResourceState(ctx context.Context, request *tfprotov5.UpgradeResourceStateRequest) (*tfprotov5.UpgradeResourceStateResponse, error) {
	return s.upgrade(ctx, request, nil)
}

// MoveResourceState answers a moved block that changes a resource's type.
func (s *Server) MoveResourceState(ctx context.Context, request *tfprotov5.MoveResourceStateRequest) (response *tfprotov5.MoveResourceStateResponse, err error) {
	ctx, call := s.newCall(ctx, request.TargetTypeName)
	defer finish(call, &response, &err)
	target := s.resources.load(request.TargetTypeName)
	if target.MoveFrom == nil {
		return nil, fmt.Errorf("%s cannot be moved to %s, which takes state from no other type: use a removed block and an import block instead",
			request.SourceTypeName, request.TargetTypeName)
	}
	added, err := target.MoveFrom(request.SourceTypeName, request.SourceSchemaVersion)
	if err != nil {
		return nil, err
	}
	upgraded, err := s.upgrade(ctx, &tfprotov5.UpgradeResourceStateRequest{TypeName: target.Name, Version: request.SourceSchemaVersion, RawState: request.SourceState}, added)
	if err != nil {
		return nil, err
	}
	return &tfprotov5.MoveResourceStateResponse{
		TargetState: upgraded.UpgradedState, TargetIdentity: call.identityOf(upgraded.UpgradedState), TargetPrivate: request.SourcePrivate, Diagnostics: upgraded.Diagnostics,
	}, nil
}

// upgrade reads a stored state, together with the attributes in added. It leaves to the SDK any type that has neither kinds nor large arguments.
func (s *Server) upgrade(ctx context.Context, request *tfprotov5.UpgradeResourceStateRequest, added map[string]any) (response *tfprotov5.UpgradeResourceStateResponse, err error) {
	resource := s.resources.load(request.TypeName)
	// Only the SDK reads the flat state of Terraform 0.11, which has no JSON.
	if resource.UpgradeBlocks == nil && (resource.LargeArguments == nil || len(request.RawState.JSON) == 0) {
		return s.GRPCProviderServer.UpgradeResourceState(ctx, request)
	}
	_, call := s.newCall(ctx, request.TypeName)
	defer finish(call, &response, &err)
	var stored map[string]any
	decoder := json.NewDecoder(bytes.NewReader(request.RawState.JSON))
	decoder.UseNumber()
	if err := decoder.Decode(&stored); err != nil {
		return nil, fmt.Errorf("reading the state of %s: %w", request.TypeName, err)
	}
	maps.Copy(stored, added)

	if resource.UpgradeBlocks != nil {
		blocks, err := Attributes{FromJSON(stored)}.Blocks(call.kinds)
		if err != nil {
			return nil, fmt.Errorf("reading the state of %s: %w", request.TypeName, err)
		}
		call.SetBlocks(resource.UpgradeBlocks(stored, blocks))
	}
	object := encodedObject{}
	for name, attributeType := range call.types.stripped.AttributeTypes() {
		value, err := storedValue(stored[name], attributeType)
		if err != nil {
			return nil, fmt.Errorf("reading %s in the state of %s: %w", name, request.TypeName, err)
		}
		if object[name] = call.encode(value, attributeType).MsgPack; value.IsNull() && resource.isBlock(name) {
			object[name] = noBlocks
		}
	}
	return &tfprotov5.UpgradeResourceStateResponse{UpgradedState: call.joinWithBlocks(object)}, nil
}

// storedValue gives decoded JSON a type from setsAsLists. As in the SDK, an attribute that the type lacks is dropped, one that the
// JSON lacks is null, and a number may have become a string.
func storedValue(stored any, valueType cty.Type) (_ cty.Value, err error) {
	elements, _ := stored.([]any)
	members, _ := stored.(map[string]any)
	switch {
	case len(elements) > 0 && valueType.IsListType():
		values := make([]cty.Value, len(elements))
		for i, element := range elements {
			if values[i], err = storedValue(element, valueType.ElementType()); err != nil {
				return cty.NilVal, err
			}
		}
		return cty.ListVal(values), nil
	case len(members) > 0 && valueType.IsMapType():
		values := make(map[string]cty.Value, len(members))
		for key, member := range members {
			if values[key], err = storedValue(member, valueType.ElementType()); err != nil {
				return cty.NilVal, err
			}
		}
		return cty.MapVal(values), nil
	case members != nil && valueType.IsObjectType():
		values := map[string]cty.Value{}
		for name, attributeType := range valueType.AttributeTypes() {
			if values[name], err = storedValue(members[name], attributeType); err != nil {
				return cty.NilVal, err
			}
		}
		return cty.ObjectVal(values), nil
	}
	return convert.Convert(FromJSON(stored), valueType)
}
