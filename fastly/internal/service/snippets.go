package service

import (
	"context"
	"fmt"
	"net/http"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// A dynamic snippet's content is in no version. Others may edit it, so state holds what was last sent, and it is read only once.

const snippetContent = "content"

func snippetPath(serviceID string, snippet catalog.Object) string {
	return api.Path("service", serviceID, "snippet", snippet["snippet_id"].Text)
}

// readSnippets fills in the content of the snippets.
func (a Account) readSnippets(ctx context.Context, serviceID string, snippets []catalog.Object) error {
	contents, err := inParallel(ctx, snippets, func(ctx context.Context, snippet catalog.Object) (string, error) {
		var reply struct{ Content string }
		if err := a.Client.Get(ctx, snippetPath(serviceID, snippet), &reply); err != nil {
			return "", fmt.Errorf("reading the content of %s %q: %w", catalog.DynamicSnippet, snippet.Name(), err)
		}
		return reply.Content, nil
	})
	for i, snippet := range snippets {
		snippet[snippetContent] = catalog.Value{Text: contents[i]}
	}
	return err
}

// changesContent is true where a snippet that stays gets new content, which is live at once.
func changesContent(change Change) bool {
	return change.Kind.Name == catalog.DynamicSnippet && change.Action == Update && change.touches(snippetContent) && !change.After[snippetContent].Empty()
}

// setSnippet records content in the state's snippet of the same name.
func (s State) setSnippet(snippet catalog.Object) {
	for i, stored := range s.Blocks[catalog.DynamicSnippet] {
		if stored.Name() == snippet.Name() {
			s.Blocks[catalog.DynamicSnippet][i] = stored.With(snippetContent, snippet[snippetContent])
		}
	}
}

func (a Account) writeSnippets(ctx context.Context, result State, changes []Change) error {
	for _, change := range changes {
		if !changesContent(change) {
			continue
		}
		form := api.Record{snippetContent: change.After[snippetContent].Text}
		if err := a.Client.Do(ctx, api.Request{Method: http.MethodPut, Path: snippetPath(result.ID, change.Before), Form: form, Idempotent: true}, nil); err != nil {
			return fmt.Errorf("writing the content of %s: %w", change.Kind.Label(change.After), err)
		}
		result.setSnippet(change.After)
	}
	return nil
}
