package fastly

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service"
)

// UpgradeResourceState runs on every state that is opened. The official provider's schema version 0 has
// several shapes, so this goes by the JSON values and not by the version.
func (w wrapper) UpgradeResourceState(ctx context.Context, request *tfprotov5.UpgradeResourceStateRequest) (*tfprotov5.UpgradeResourceStateResponse, error) {
	if _, isService := serviceResources[request.TypeName]; !isService {
		return w.GRPCProviderServer.UpgradeResourceState(ctx, request)
	}
	return w.upgrade(ctx, request.TypeName, request.RawState, nil)
}

// MoveResourceState takes fastly_service_vcl or fastly_service_compute, from either provider, to fastly_service.
func (w wrapper) MoveResourceState(ctx context.Context, request *tfprotov5.MoveResourceStateRequest) (*tfprotov5.MoveResourceStateResponse, error) {
	source, isService := serviceResources[request.SourceTypeName]
	if !isService || !source.official() || request.TargetTypeName != serviceTypeName {
		return nil, fmt.Errorf("%s cannot be moved to %s: only fastly_service_vcl and fastly_service_compute can, to %s",
			request.SourceTypeName, request.TargetTypeName, serviceTypeName)
	}
	if request.SourceSchemaVersion > int64(source.schemaVersion) {
		return nil, fmt.Errorf("this %s was written by a later provider, at schema version %d: import the service instead", request.SourceTypeName, request.SourceSchemaVersion)
	}
	upgraded, err := w.upgrade(ctx, serviceTypeName, request.SourceState, map[string]any{"type": string(source.only), "manage_versions": true})
	if err != nil {
		return nil, err
	}
	return &tfprotov5.MoveResourceStateResponse{TargetState: upgraded.UpgradedState, TargetPrivate: request.SourcePrivate, Diagnostics: upgraded.Diagnostics}, nil
}

func (w wrapper) upgrade(ctx context.Context, typeName string, raw *tfprotov5.RawState, added map[string]any) (*tfprotov5.UpgradeResourceStateResponse, error) {
	ctx, e := w.open(ctx, typeName, nil)
	r := serviceResources[typeName]
	var stored map[string]any
	decoder := json.NewDecoder(bytes.NewReader(raw.JSON))
	decoder.UseNumber()
	if err := decoder.Decode(&stored); err != nil {
		return nil, fmt.Errorf("reading the state of %s: %w", typeName, err)
	}
	maps.Copy(stored, added)
	serviceType := r.only
	if name, has := stored["type"].(string); has {
		serviceType = catalog.ServiceType(name)
	}

	blocks := service.Blocks{}
	for _, kind := range e.kinds {
		elements := []any{stored}
		if kind.Shape != catalog.TopLevel {
			elements, _ = stored[kind.Name].([]any)
			delete(stored, kind.Name)
		}
		for _, element := range elements {
			object, err := storedObject(kind.Fields, element)
			if err != nil {
				return nil, fmt.Errorf("reading %s in the state of %s: %w", kind.Name, typeName, err)
			}
			blocks[kind.Name] = append(blocks[kind.Name], object)
		}
	}
	e.answer(service.Restore(serviceType, blocks), service.Memo{})

	rest, err := json.Marshal(stored)
	if err != nil {
		return nil, err
	}
	response, err := w.GRPCProviderServer.UpgradeResourceState(ctx,
		&tfprotov5.UpgradeResourceStateRequest{TypeName: typeName, Version: int64(r.schemaVersion), RawState: &tfprotov5.RawState{JSON: rest}})
	if err != nil {
		return nil, err
	}
	response.UpgradedState = e.putBack(response.UpgradedState, nil)
	return response, e.err
}

func storedObject(fields catalog.Fields, element any) (object catalog.Object, err error) {
	members, _ := element.(map[string]any)
	object = make(catalog.Object, len(fields))
	for i := range fields {
		field := &fields[i]
		var value catalog.Value
		switch raw := members[field.Name]; {
		case raw == nil:
			continue
		case field.Type != catalog.Block:
			value, err = field.FromJSON(raw)
		default:
			if value.Block, err = storedBlock(field, raw); value.Block == nil && err == nil {
				continue
			}
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", field.Name, err)
		}
		object[field.Name] = value
	}
	return object, nil
}

func storedBlock(field *catalog.Field, raw any) (catalog.Object, error) {
	// bot_management and ngwaf were once plain flags.
	if raw == true {
		return catalog.Object{catalog.Enabled: {Bool: true}, "contentguard": {Text: "off"}}, nil
	}
	if elements, _ := raw.([]any); len(elements) > 0 {
		return storedObject(field.Fields, elements[0])
	}
	return nil, nil
}
