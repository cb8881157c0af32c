package service

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
)

// containersInUse returns the IDs of the dictionaries, ACLs and dynamic snippets that the changes drop and the active version uses.
func (e Engine) containersInUse(ctx context.Context, prior State, changes []Change) (map[string]bool, error) {
	dropped := droppedIDs(changes, func(Change) bool { return true })
	if dropped == nil || prior.Active == 0 {
		return nil, nil
	}
	details, err := e.details(ctx, prior)
	if errors.Is(err, ErrNotConfigured) {
		return nil, nil // Terraform plans again once it is.
	} else if err != nil {
		return nil, err
	}
	active, err := e.readWhole(ctx, prior.version(prior.Active), details.VersionDetails(prior.Active), prior.scope())
	if err == nil {
		err = e.readSnippets(ctx, prior.ID, active[catalog.DynamicSnippet])
	}
	inUse := map[string]bool{}
	for _, kind := range prior.kinds() {
		for _, object := range active[kind.Name] {
			if hasContents(kind) && slices.Contains(dropped, contentsID(kind, object)) {
				// The code of a Compute service cannot be read.
				inUse[contentsID(kind, object)] = prior.Type == catalog.Compute || isUsed(prior.kinds(), active, kind, object)
			}
		}
	}
	return inUse, err
}

// vclComments also matches strings, so that a # inside one does not start a comment.
var vclComments = regexp.MustCompile(`(?s)\{".*?"\}|"[^"\n]*"|#[^\n]*|//[^\n]*|/\*.*?\*/`)

// isUsed goes by the text of every field, because conditions, headers and log formats hold VCL too, and a snippet need not
// parse by itself. VCL names a dictionary as an argument of a function, an ACL after ~, and a snippet in an include.
func isUsed(kinds catalog.Kinds, content Blocks, kind *catalog.Kind, container catalog.Object) bool {
	name := strings.ReplaceAll(regexp.QuoteMeta(container.Name()), " ", "[ _]")
	mention := regexp.MustCompile(`[(,~]\s*` + name + `($|[^\w.-])`)
	if kind.Name == catalog.DynamicSnippet {
		if container["type"].Text != "none" {
			return true
		}
		mention = regexp.MustCompile(`snippet::` + name + `"`)
	}
	for _, userKind := range kinds {
		for _, user := range content[userKind.Name] {
			for i := range userKind.Fields {
				field := &userKind.Fields[i]
				text := user[field.Name].Text
				if field.IsVCL {
					text = vclComments.ReplaceAllStringFunc(text, func(match string) string {
						if match[0] == '#' || match[0] == '/' {
							return " "
						}
						return match
					})
				}
				if field.RefersTo == kind.Name && text == container.Name() || mention.MatchString(text) {
					return true
				}
			}
		}
	}
	return false
}
