package planner

import (
	"errors"
	"fmt"
	"io/fs"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/computepkg"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// Package puts the hash of the package file in the planned blocks.
func (p Planner) Package(planned model.Blocks) (err error) {
	configured := p.Config.Blocks.One(catalog.Package)
	if configured != nil && !planned.One(catalog.Package).IsUnknown() && planned[catalog.Package] != nil {
		planned[catalog.Package][0], err = p.planPackageHash(p.Prior.Blocks.One(catalog.Package), configured, planned.One(catalog.Package))
	}
	return err
}

func (p Planner) planPackageHash(before, configured, planned catalog.Object) (catalog.Object, error) {
	// A configuration waits for a build by making the hash unknown, so the file may not be there yet.
	if !(catalog.Value{Block: configured}).Known() {
		if before != nil && model.PackageOf(before) == (computepkg.Package{}) {
			// An imported block has no file, and stays as it is if the code turns out to be the same.
			planned = planned.With("filename", catalog.Unknown).With("content", catalog.Unknown)
		}
		return planned.With(model.PackageHash, catalog.Unknown), nil
	}
	source, given, deployed := model.PackageOf(configured), configured[model.PackageHash].Text, before[model.PackageHash].Text
	if before != nil && model.PackageOf(before) == source && (given == deployed || source == computepkg.Package{}) {
		// With ignore_changes, Terraform passes the block in state as the configuration.
		return before, nil
	}
	hash, err := source.Hash()
	switch {
	case errors.Is(err, fs.ErrNotExist) && model.PackageOf(before) == source && given == "":
		p.Warn("The package file is missing", fmt.Sprintf("Without %s, the deployed code is left as it is.", source))
		return before, nil
	case err != nil:
		return nil, fmt.Errorf("%s: %w", catalog.Package, err)
	case hash == deployed && model.PackageOf(before) == computepkg.Package{}:
		return before, nil
	}
	// If the file is built again before the apply, the plan that Terraform then makes contradicts this one, and Terraform stops.
	return planned.With(model.PackageHash, catalog.Value{Text: hash}), nil
}
