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
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/service/version"
)

// containersInUse returns the IDs of the dictionaries, ACLs and dynamic snippets that the changes drop and the active version uses.
func (e Engine) containersInUse(ctx context.Context, prior model.State, changes []model.Change) (map[string]bool, error) {
	dropped := model.DroppedIDs(changes)
	if dropped == nil || prior.Active == 0 {
		return nil, nil
	}
	details, err := version.ReadDetails(ctx, e.Client, prior)
	if errors.Is(err, api.ErrNotConfigured) {
		return nil, nil // Terraform plans again once it is.
	} else if err != nil {
		return nil, err
	}
	active, err := version.ReadWhole(ctx, e.Client, prior.Version(prior.Active), details.VersionDetails(prior.Active), prior.Scope())
	if err == nil {
		err = version.ReadSnippets(ctx, e.Client, prior.ID, active[catalog.DynamicSnippet])
	}
	inUse := map[string]bool{}
	for kind, object := range active.Each(prior.Kinds()) {
		if model.HasContents(kind) && slices.Contains(dropped, model.ContentsID(kind, object)) {
			// The code of a Compute service cannot be read.
			inUse[model.ContentsID(kind, object)] = prior.Type == catalog.Compute || isUsed(prior.Kinds(), active, kind, object)
		}
	}
	return inUse, err
}

// vclComments also matches strings, so that a # inside one does not start a comment.
var vclComments = regexp.MustCompile(`(?s)\{".*?"\}|"[^"\n]*"|#[^\n]*|//[^\n]*|/\*.*?\*/`)

// isUsed goes by the text of every field, because conditions, headers and log formats hold VCL too, and a snippet need not
// parse by itself. VCL names a dictionary as an argument of a function, an ACL after ~, and a snippet in an include.
func isUsed(kinds catalog.Kinds, content model.Blocks, kind *catalog.Kind, container catalog.Object) bool {
	name := strings.ReplaceAll(regexp.QuoteMeta(container.Name()), " ", "[ _]")
	mention := regexp.MustCompile(`[(,~]\s*` + name + `($|[^\w.-])`)
	if kind.Name == catalog.DynamicSnippet {
		if container["type"].Text != "none" {
			return true
		}
		mention = regexp.MustCompile(`snippet::` + name + `"`)
	}
	for userKind, user := range content.Each(kinds) {
		for field := range model.EachField(userKind.Fields) {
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
	return false
}

// CheckContentsStayInProduction fails if the active version has a dictionary, an ACL or a dynamic snippet that holds anything,
// and the version that is about to replace it does not.
func (e Engine) CheckContentsStayInProduction(ctx context.Context, current api.Service, next int) error {
	active := api.VersionRef{Service: current.ID, Number: current.ActiveVersion()}
	if active.Number == 0 {
		return nil
	}
	kinds := model.Where(catalog.For(model.TypeOf(current)), model.HasContents)
	live, err := version.ReadKinds(ctx, e.Client, active, nil, kinds)
	if err != nil {
		return err
	}
	kinds = model.Where(kinds, func(kind *catalog.Kind) bool { return len(live[kind.Name]) > 0 })
	kept, err := version.ReadKinds(ctx, e.Client, api.VersionRef{Service: current.ID, Number: next}, nil, kinds)
	if err != nil {
		return err
	}
	var lines []string
	for kind, container := range live.Each(kinds) {
		// A dictionary that was created again has the same name and none of the items, so the IDs decide.
		if slices.ContainsFunc(kept[kind.Name], func(other catalog.Object) bool {
			return model.ContentsID(kind, other) == model.ContentsID(kind, container)
		}) {
			continue
		}
		if reason, err := version.DescribeEntries(ctx, e.Client, active, kind, container); err != nil {
			return err
		} else if reason != "" {
			lines = append(lines, kind.Label(container))
		}
	}
	if lines == nil {
		return nil
	}
	return fmt.Errorf("the active version %[2]d has these, which may not be empty, and version %[1]d lacks them or has new ones under their names:\n\n  %[3]s\n\n"+
		"To take them out of production, set force_destroy = true in the action. Their contents stay with version %[2]d", next, active.Number, strings.Join(lines, "\n  "))
}
