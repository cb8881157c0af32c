package service

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// State holds a package's own hash under packageHash, whatever the configuration gives there.
const packageHash = "source_code_hash"

func archiveOf(block catalog.Object) Archive {
	return Archive{Filename: block["filename"].Text, Content: block["content"].Text}
}

func (a Account) planPackage(prior, config State, planned Blocks) (err error) {
	configured := config.Blocks.One(catalog.Package)
	if configured != nil && !planned.One(catalog.Package).IsUnknown() && planned[catalog.Package] != nil {
		planned[catalog.Package][0], err = a.settlePackage(prior.Blocks.One(catalog.Package), configured, planned.One(catalog.Package))
	}
	return err
}

func (a Account) settlePackage(before, configured, planned catalog.Object) (catalog.Object, error) {
	// An unknown hash is how a configuration waits for a build.
	if !(catalog.Value{Block: configured}).Known() {
		if before != nil && archiveOf(before) == (Archive{}) {
			// The same code would leave an imported block as it is.
			planned = planned.With("filename", catalog.Unknown).With("content", catalog.Unknown)
		}
		return planned.With(packageHash, catalog.Unknown), nil
	}
	archive, given, deployed := archiveOf(configured), configured[packageHash].Text, before[packageHash].Text
	if before != nil && archiveOf(before) == archive && (given == deployed || archive == Archive{}) {
		// This is state itself, as ignore_changes hands it back.
		return before, nil
	}
	hash, err := archive.Hash()
	switch {
	case errors.Is(err, fs.ErrNotExist) && archiveOf(before) == archive && given == "":
		a.Warn("The package file is missing", fmt.Sprintf("Without %s, the deployed code is left as it is.", archive))
		return before, nil
	case err != nil:
		return nil, fmt.Errorf("%s: %w", catalog.Package, err)
	case hash == deployed && archiveOf(before) == Archive{}:
		return before, nil
	case hash == deployed || hash == given:
		return planned.With(packageHash, catalog.Value{Text: hash}), nil
	}
	// The file may be built again between plan and apply.
	return planned.With(packageHash, catalog.Unknown), nil
}

// resolvePackage gives a planned package the hash that the plan left open.
func resolvePackage(planned catalog.Object) (catalog.Object, error) {
	if !planned[packageHash].Unknown {
		return planned, nil
	}
	hash, err := archiveOf(planned).Hash()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", catalog.Package, err)
	}
	return planned.With(packageHash, catalog.Value{Text: hash}), nil
}

type packageReply struct {
	Version  api.Int
	Metadata struct {
		FilesHash string `json:"files_hash"`
	}
}

func (v *version) listPackage(ctx context.Context, kind *catalog.Kind) ([]catalog.Object, error) {
	var reply packageReply
	err := v.do(ctx, api.Request{Path: v.path(kind), Verify: func() error { return api.Expect(reply.Version > 0, "the package's version") }}, &reply)
	if api.IsNotFound(err) || err == nil && reply.Metadata.FilesHash == "" {
		return nil, nil
	}
	return []catalog.Object{{packageHash: {Text: reply.Metadata.FilesHash}}}, err
}

func (v *version) putPackage(ctx context.Context, change Change) (catalog.Object, error) {
	upload, err := archiveOf(change.After).upload()
	if err != nil {
		return nil, err
	}
	var reply packageReply
	err = v.do(ctx, api.Request{Method: http.MethodPut, Path: v.path(change.Kind), Upload: upload, Idempotent: true}, &reply)
	return catalog.Object{packageHash: {Text: reply.Metadata.FilesHash}}, err
}
