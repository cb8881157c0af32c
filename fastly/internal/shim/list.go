package shim

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/go-cty/cty/convert"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/parallel"
)

// The list resources are served here, because the plugin framework would build the schemas of them all at each launch.

// listedTypes builds no type.
func (s *Server) listedTypes() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.resources)), func(name string) bool { return s.resources[name].unlisted != "" })
}

// listArguments are the parts of the import ID that a list block may give.
func (r *registeredType) listArguments() identity {
	listing := r.listing()
	return slices.DeleteFunc(slices.Clone(r.identity()), func(part idPart) bool {
		return !slices.Contains(listing.Parents, part.name) && listing.Options[part.name] == ""
	})
}

func (r *registeredType) listSchema() *tfprotov5.Schema {
	block := &tfprotov5.SchemaBlock{Description: "Finds the objects that `" + r.Name + "` can import."}
	for _, part := range r.listArguments() {
		description, isOption := r.listing().Options[part.name]
		if !isOption {
			description = "Lists only the objects that have this `" + part.name + "`."
		}
		block.Attributes = append(block.Attributes, &tfprotov5.SchemaAttribute{Name: part.name, Type: part.protocolType(), Optional: true, Description: description})
	}
	return &tfprotov5.Schema{Block: block}
}

// readListBlock refuses an empty argument, which would otherwise list the objects of every parent.
func (c *Call) readListBlock(arguments identity, config *tfprotov5.DynamicValue) (within crud.Within, isKnown bool) {
	within, block := crud.Within{}, Attributes{c.decode(config, arguments.valueType())}
	for _, part := range arguments {
		value := block.Get(part.name)
		if !present(value) {
			continue
		}
		text, _ := convert.Convert(value, cty.String) // A string and a number both convert.
		within[part.name] = strings.TrimSpace(text.AsString())
		if part.valueType == cty.Number && (block.GetInt(part.name) < 1 || !value.AsBigFloat().IsInt()) {
			c.Refuse(part.name+" is not a whole number from 1", "Correct it in the list block, or leave it out.")
		} else if within[part.name] == "" {
			c.Refuse(part.name+" is empty", "Give it an ID in the list block, or leave it out to list the objects of the whole account.")
		}
	}
	return within, block.IsWhollyKnown()
}

// ValidateListResourceConfig checks the arguments of a list block.
func (s *Server) ValidateListResourceConfig(ctx context.Context, request *tfprotov5.ValidateListResourceConfigRequest) (response *tfprotov5.ValidateListResourceConfigResponse, err error) {
	_, call := s.newCall(ctx, request.TypeName)
	defer finish(call, &response, &err)
	call.readListBlock(s.resources.load(request.TypeName).listArguments(), request.Config)
	return nil, nil
}

// ListResource answers terraform query. Terraform stops reading at the limit, and at a result that has no identity, so the
// first result carries the diagnostics of the whole list.
func (s *Server) ListResource(ctx context.Context, request *tfprotov5.ListResourceRequest) (*tfprotov5.ListResourceServerStream, error) {
	list, err := s.query(ctx, request)
	if len(list.Diagnostics) > 0 {
		if len(list.results) == 0 || slices.ContainsFunc(list.Diagnostics, isError) {
			list.results = make([]tfprotov5.ListResourceResult, 1)
		}
		list.results[0].Diagnostics = list.Diagnostics
	}
	return &tfprotov5.ListResourceServerStream{Results: slices.Values(list.results)}, err
}

type queryResults struct {
	results     []tfprotov5.ListResourceResult
	Diagnostics diagnostics
}

func (s *Server) query(ctx context.Context, request *tfprotov5.ListResourceRequest) (list *queryResults, err error) {
	ctx, call := s.newCall(ctx, request.TypeName)
	defer finish(call, &list, &err)
	within, isKnown := call.readListBlock(s.resources.load(request.TypeName).listArguments(), request.Config)
	if !isKnown {
		call.Refuse("An argument of the list block is not known yet", "Give it a value that needs no apply.")
	}
	if call.err != nil || call.refusals != nil {
		return nil, nil
	}
	found, failure := s.List(ctx, request.TypeName, within)
	if failure != nil {
		call.Refuse("Listing "+request.TypeName+" failed", failure.Error())
		return nil, nil
	}
	if request.Limit > 0 && int64(len(found)) > request.Limit {
		Warn(ctx, "The list of "+request.TypeName+" is not complete", fmt.Sprintf("Fastly has %d, and the list block's limit is %d. Raise limit to get them all.", len(found), request.Limit))
		found = found[:request.Limit]
	}
	results, err := parallel.Map(ctx, found, func(ctx context.Context, object crud.Found) (result tfprotov5.ListResourceResult, _ error) {
		if request.IncludeResource {
			result.Resource, result.Diagnostics = s.importAndRead(ctx, request.TypeName, object.ImportID)
		}
		return result, nil
	})
	list = &queryResults{}
	for i, result := range results {
		for _, diagnostic := range result.Diagnostics {
			diagnostic.Summary += " (" + request.TypeName + " " + found[i].ImportID + ")"
			list.Diagnostics = append(list.Diagnostics, diagnostic)
		}
		// An object that was deleted since it was listed has no state.
		if result.Resource != nil || !request.IncludeResource {
			list.results = append(list.results, tfprotov5.ListResourceResult{DisplayName: found[i].Name, Identity: call.identityOfID(found[i].ImportID), Resource: result.Resource})
		}
	}
	return list, err
}
