// Package export writes what exists at Fastly as a Terraform root module, whose first plan imports it and changes nothing.
// It is the logic of the export subcommand, and terraform plan -generate-config-out uses its Configured too.
//
// Read export.go first. Its Run reads services in read.go and all other objects in read_objects.go, module.go names them, and write.go
// saves the files. A service becomes HCL in config.go, resource.go and contents*.go, and any other object in object*.go.
// Both get their references from references.go.
package export

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/parallel"
	"terraform-provider-fastly/fastly/internal/shim"
)

// Options say what to export, and where to.
type Options struct {
	// Services are the services to export, each as lookup.ParseSelector takes it.
	Services []string
	// All selects everything that the token can read, instead of Services.
	All bool
	// Only and Skip narrow All by the names of areas. At most one of them may be set.
	Only, Skip []string
	// Contents adds resources for dictionary items, ACL entries and the content of dynamic snippets. With All, it adds the items of KV stores.
	Contents bool
	// KeepsText writes the arguments that can carry a credential as they are, and not as variables.
	KeepsText bool
	// Source is this provider's address, for required_providers.
	Source string
	// Dir is the folder to write to.
	Dir string
	// Progress is called as objects are found and read, one call at a time. It must not be nil.
	Progress func(finished, total int)
}

// Result is what the user needs to know about a finished export.
type Result struct {
	// Services and Objects are the numbers of services and of other resources that were exported.
	Services, Objects int
	// Notes are what the user should know before the first plan.
	Notes []string
	// Variables and IgnoredVariables are those of the Module.
	Variables, IgnoredVariables []string
	// Skipped names the areas that Only or Skip ruled out.
	Skipped []string
	// LeftOut is what could not be exported. It is empty unless All was set.
	LeftOut []Omission
}

// Run reads from Fastly and writes a root module. The provider has to use the same client. If services are named, it writes no file
// unless it could read them all.
func Run(ctx context.Context, client *api.Client, provider *shim.Server, options Options) (result Result, err error) {
	areas := []string{servicesArea}
	if options.All {
		if areas, result.Skipped, err = options.chooseAreas(provider.Inventory()); err != nil {
			return Result{}, err
		}
	}
	j := &journal{progress: options.Progress, leftOut: map[cause][]string{}}
	var services []Service
	var objects []*object
	err = parallel.Run(ctx, func(ctx context.Context) (err error) {
		if slices.Contains(areas, servicesArea) {
			services, err = readServices(ctx, client, options, j)
		}
		return err
	}, func(ctx context.Context) (err error) {
		if options.All {
			objects, err = readObjects(ctx, provider, areas, options.Contents, j)
		}
		return err
	})
	result.Services, result.Objects, result.LeftOut = len(services), len(objects), j.omissions()
	switch {
	case err != nil:
		return Result{}, err
	case len(services)+len(objects) > 0:
	case result.LeftOut != nil:
		return Result{}, fmt.Errorf("nothing could be exported: %s", result.LeftOut[0].Reason)
	default:
		return Result{}, errors.New("there is nothing to export: check that the API token belongs to the right account, and any --only or --skip")
	}
	module := newModule(options, services, objects)
	if err := module.Write(options.Dir); err != nil {
		return Result{}, fmt.Errorf("%w: %w", ErrNotWritten, err)
	}
	// Warnings arrive in no fixed order, and the report should be the same each time.
	slices.Sort(j.notes)
	result.Notes, result.Variables, result.IgnoredVariables = slices.Concat(j.notes, module.Notes), module.Variables, module.IgnoredVariables
	return result, nil
}
