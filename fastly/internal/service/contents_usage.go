package service

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// containersInUse returns the IDs of the dictionaries, ACLs and dynamic snippets that the changes drop and the active version uses.
func (e Engine) containersInUse(ctx context.Context, prior State, changes []Change) (map[string]bool, error) {
	dropped := droppedIDs(changes, func(Change) bool { return true })
	if dropped == nil || prior.Active == 0 {
		return nil, nil
	}
	details, err := readDetails(ctx, e.Client, prior)
	if errors.Is(err, ErrNotConfigured) {
		return nil, nil // Terraform plans again once it is.
	} else if err != nil {
		return nil, err
	}
	active, err := readWhole(ctx, e.Client, prior.version(prior.Active), details.VersionDetails(prior.Active), prior.scope())
	if err == nil {
		err = readSnippets(ctx, e.Client, prior.ID, active[catalog.DynamicSnippet])
	}
	inUse := map[string]bool{}
	for _, kind := range prior.kinds() {
		for _, object := range active[kind.Name] {
			if HasContents(kind) && slices.Contains(dropped, contentsID(kind, object)) {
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

// CheckContentsStayInProduction fails if the active version has a dictionary, an ACL or a dynamic snippet that holds anything,
// and the version that is about to replace it does not.
func (e Engine) CheckContentsStayInProduction(ctx context.Context, current api.Service, next int) error {
	active := current.ActiveVersion()
	var lines []string
	for _, kind := range catalog.For(TypeOf(current)) {
		if active == 0 || !HasContents(kind) {
			continue
		}
		leaving, err := e.entriesOnlyIn(ctx, kind, api.VersionRef{Service: current.ID, Number: active}, next)
		if err != nil {
			return err
		}
		lines = append(lines, leaving...)
	}
	if lines == nil {
		return nil
	}
	return fmt.Errorf("the active version %[2]d has these, which may not be empty, and version %[1]d lacks them or has new ones under their names:\n\n  %[3]s\n\n"+
		"To take them out of production, set force_destroy = true in the action. Their contents stay with version %[2]d", next, active, strings.Join(lines, "\n  "))
}

// entriesOnlyIn compares by ID, because a dictionary that was created again has the same name and none of the items.
func (e Engine) entriesOnlyIn(ctx context.Context, kind *catalog.Kind, active api.VersionRef, next int) (lines []string, err error) {
	live, err := (&version{Client: e.Client, VersionRef: active}).list(ctx, kind)
	if err != nil || len(live) == 0 {
		return nil, err
	}
	kept, err := (&version{Client: e.Client, VersionRef: api.VersionRef{Service: active.Service, Number: next}}).list(ctx, kind)
	if err != nil {
		return nil, err
	}
	id := idField(kind).Name
	for _, container := range live {
		if slices.ContainsFunc(kept, func(other catalog.Object) bool { return other[id].Text == container[id].Text }) {
			continue
		}
		if reason, err := describeEntries(ctx, e.Client, active, kind, container); err != nil {
			return lines, err
		} else if reason != "" {
			lines = append(lines, kind.Label(container))
		}
	}
	return lines, nil
}
