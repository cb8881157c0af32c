package version

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/parallel"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// A dynamic snippet's content belongs to no version, and other tools may edit it. So state holds the content that was
// last sent, and only the first refresh of a state reads it.

func snippetPath(serviceID string, snippet catalog.Object) string {
	return api.Path("service", serviceID, "snippet", snippet["snippet_id"].Text)
}

// ReadSnippets fills in the content of the snippets.
func ReadSnippets(ctx context.Context, client *api.Client, serviceID string, snippets []catalog.Object) error {
	contents, err := parallel.Map(ctx, snippets, func(ctx context.Context, snippet catalog.Object) (string, error) {
		var reply struct{ Content string }
		if err := client.Get(ctx, snippetPath(serviceID, snippet), &reply); err != nil {
			return "", fmt.Errorf("reading the content of %s %q: %w", catalog.DynamicSnippet, snippet.Name(), err)
		}
		return reply.Content, nil
	})
	for i, snippet := range snippets {
		snippet[model.SnippetContent] = catalog.Value{Text: contents[i]}
	}
	return err
}

// WriteSnippets makes new content live, and records it in the result.
func WriteSnippets(ctx context.Context, client *api.Client, result model.State, changes []model.Change) error {
	for _, change := range changes {
		if !model.ChangesContent(change) {
			continue
		}
		form := api.Record{model.SnippetContent: change.Kind.Fields.Get(model.SnippetContent).ToWire(change.After[model.SnippetContent])}
		if err := client.Do(ctx, api.Request{Method: http.MethodPut, Path: snippetPath(result.ID, change.Before), Form: form, Idempotent: true}, nil); err != nil {
			return fmt.Errorf("writing the content of %s: %w", change.Kind.Label(change.After), err)
		}
		if err := ReadBackSnippet(ctx, client, result.ID, change.Before.With(model.SnippetContent, change.After[model.SnippetContent])); err != nil {
			return err
		}
		result.SetSnippet(change.After)
	}
	return nil
}

// ReadBackSnippet fails unless Fastly has the snippet's content.
func ReadBackSnippet(ctx context.Context, client *api.Client, serviceID string, snippet catalog.Object) error {
	var reply struct{ Content string }
	err := client.Do(ctx, api.Request{Path: snippetPath(serviceID, snippet), RetryNotFound: true, Verify: func() error {
		return api.Expect(model.SameContent(snippet, catalog.Object{model.SnippetContent: {Text: reply.Content}}), "the content that was sent")
	}}, &reply)
	if err != nil {
		return fmt.Errorf("reading back the content of %s: %w", model.DynamicSnippetKind().Label(snippet), err)
	}
	return nil
}

// DescribeEntries says what dropping a dictionary, an ACL or a dynamic snippet would lose. It returns "" if there is nothing to lose.
func DescribeEntries(ctx context.Context, client *api.Client, version api.VersionRef, kind *catalog.Kind, container catalog.Object) (string, error) {
	id := model.ContentsID(kind, container)
	if model.IsWriteOnly(container) {
		return "it is write-only, so it may have items", nil
	}
	if kind.Name == catalog.DynamicSnippet {
		live := maps.Clone(container)
		if err := ReadSnippets(ctx, client, version.Service, []catalog.Object{live}); err != nil || live[model.SnippetContent].Empty() || model.SameContent(live, container) {
			return "", err
		}
		return "it has content that its configuration did not declare", nil
	}
	if kind.Name == catalog.ACL {
		var entries []api.Record
		request := api.Request{Path: api.Path("service", version.Service, "acl", id, "entries"), Query: url.Values{"per_page": {"1"}}}
		if err := client.Do(ctx, request, &entries); err != nil || len(entries) == 0 {
			return "", err
		}
		return "it has entries", nil
	}
	var info struct {
		Items *api.Int `json:"item_count"`
	}
	request := api.Request{Path: version.Path("dictionary", id, "info"), Verify: func() error { return api.Expect(info.Items != nil, "the number of items") }}
	if err := client.Do(ctx, request, &info); err != nil || *info.Items == 0 {
		return "", err
	}
	return "it has items", nil
}

// Contents are a service's items and entries, by the name of their dictionary or ACL. ReadSnippets reads the content
// of dynamic snippets.
type Contents struct {
	Items   map[string][]api.Item
	Entries map[string][]api.ACLEntry
}

// ReadContents reads what a service's dictionaries and ACLs hold now. Fastly does not show a write-only dictionary's items.
func ReadContents(ctx context.Context, client *api.Client, s model.State) (_ *Contents, err error) {
	contents := &Contents{Items: map[string][]api.Item{}, Entries: map[string][]api.ACLEntry{}}
	for _, dictionary := range s.Blocks[catalog.Dictionary] {
		if model.IsWriteOnly(dictionary) {
			continue
		}
		path := api.DictionaryItemsPath(s.ID, dictionary["dictionary_id"].Text)
		if contents.Items[dictionary.Name()], err = client.DictionaryItems(ctx, path); err != nil {
			return nil, fmt.Errorf("reading the items of dictionary %q: %w", dictionary.Name(), err)
		}
	}
	for _, acl := range s.Blocks[catalog.ACL] {
		path := api.ACLEntriesPath(s.ID, acl["acl_id"].Text)
		if contents.Entries[acl.Name()], err = client.ACLEntries(ctx, path); err != nil {
			return nil, fmt.Errorf("reading the entries of acl %q: %w", acl.Name(), err)
		}
	}
	return contents, nil
}
