package service

import (
	"context"
	"fmt"
	"net/http"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// A dynamic snippet's content belongs to no version, and other tools may edit it. So state holds the content that was
// last sent, and only the first refresh of a state reads it.

const snippetContent = "content"

func dynamicSnippetKind() *catalog.Kind {
	return catalog.For(catalog.AnyType).Get(catalog.DynamicSnippet)
}

func sameContent(a, b catalog.Object) bool {
	return dynamicSnippetKind().Fields.Get(snippetContent).Equal(a[snippetContent], b[snippetContent])
}

func snippetPath(serviceID string, snippet catalog.Object) string {
	return api.Path("service", serviceID, "snippet", snippet["snippet_id"].Text)
}

// readSnippets fills in the content of the snippets.
func (e Engine) readSnippets(ctx context.Context, serviceID string, snippets []catalog.Object) error {
	contents, err := inParallel(ctx, snippets, func(ctx context.Context, snippet catalog.Object) (string, error) {
		var reply struct{ Content string }
		if err := e.Client.Get(ctx, snippetPath(serviceID, snippet), &reply); err != nil {
			return "", fmt.Errorf("reading the content of %s %q: %w", catalog.DynamicSnippet, snippet.Name(), err)
		}
		return reply.Content, nil
	})
	for i, snippet := range snippets {
		snippet[snippetContent] = catalog.Value{Text: contents[i]}
	}
	return err
}

// changesContent is true if an existing dynamic snippet gets new content, which takes effect at once.
func changesContent(change Change) bool {
	return change.Kind.Name == catalog.DynamicSnippet && change.Action == Update && change.touches(snippetContent)
}

// setSnippet records content in the state's snippet of the same name.
func (s State) setSnippet(snippet catalog.Object) {
	for i, stored := range s.Blocks[catalog.DynamicSnippet] {
		if stored.Name() == snippet.Name() {
			s.Blocks[catalog.DynamicSnippet][i] = stored.With(snippetContent, snippet[snippetContent])
		}
	}
}

func (e Engine) writeSnippets(ctx context.Context, result State, changes []Change) error {
	for _, change := range changes {
		if !changesContent(change) {
			continue
		}
		form := api.Record{snippetContent: change.After[snippetContent].Text}
		if err := e.Client.Do(ctx, api.Request{Method: http.MethodPut, Path: snippetPath(result.ID, change.Before), Form: form, Idempotent: true}, nil); err != nil {
			return fmt.Errorf("writing the content of %s: %w", change.Kind.Label(change.After), err)
		}
		if err := e.readBackSnippet(ctx, result.ID, change.Before.With(snippetContent, change.After[snippetContent])); err != nil {
			return err
		}
		result.setSnippet(change.After)
	}
	return nil
}

// readBackSnippet fails unless Fastly has the snippet's content.
func (e Engine) readBackSnippet(ctx context.Context, serviceID string, snippet catalog.Object) error {
	var reply struct{ Content string }
	err := e.Client.Do(ctx, api.Request{Path: snippetPath(serviceID, snippet), RetryNotFound: true, Verify: func() error {
		return api.Expect(sameContent(snippet, catalog.Object{snippetContent: {Text: reply.Content}}), "the content that was sent")
	}}, &reply)
	if err != nil {
		return fmt.Errorf("reading back the content of %s: %w", dynamicSnippetKind().Label(snippet), err)
	}
	return nil
}
