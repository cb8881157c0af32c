package check

import (
	"slices"

	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/vcl/program"
)

// VCLOf returns a service as the checker needs it. It leaves out what changes often and cannot be a mistake in VCL,
// so that a plan which changes only that parses nothing.
func VCLOf(state model.State) program.Service {
	service := ProgramOf(state, nil)
	service.ID, service.Version, service.Domains = program.Source{}, program.Number{}, program.Names{}
	for i, backend := range service.Backends {
		service.Backends[i] = program.Backend{Object: backend.Object, Condition: backend.Condition, Shield: backend.Shield, AutoLoadBalance: backend.AutoLoadBalance}
	}
	shortenDefaultFormats(service.Endpoints)
	return service
}

// mayDeclareMore is true while Terraform does not know some of the code, or the name of a block that code can use.
func mayDeclareMore(service program.Service) bool {
	return slices.ContainsFunc(service.Files, func(f program.File) bool { return f.Unknown || f.MainUnknown }) ||
		slices.ContainsFunc(service.Snippets, func(s program.Snippet) bool { return s.Unknown || s.OrderUnknown || s.Type == "" })
}
