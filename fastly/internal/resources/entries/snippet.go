package entries

import (
	"context"
	"net/http"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/shim"
)

const snippetIDShape = "{service_id}/{snippet_id}"

func snippetContent() *schema.Resource {
	return crud.Lifecycle{
		Noun:        "the snippet's content",
		Description: "The VCL of a dynamic snippet. It changes at once, with no new version.",
		Attributes: crud.Attributes{
			"service_id": crud.RequiredString("ID of the service."),
			"snippet_id": crud.RequiredString("ID of the dynamic snippet."),
			"manage_snippets": crud.OptionalBool("With `true`, the snippet follows `content` and is emptied on destroy. " +
				"With `false`, it is written once: later edits are ignored, with a warning, and it is not refreshed."),
			"content": {
				Type: schema.TypeString, Required: true, Description: "The VCL.",
				DiffSuppressFunc: func(_, before, after string, d *schema.ResourceData) bool {
					return ignoresContent(d.GetRawState(), d.GetRawPlan()) || before != "" && sameCode(before, after)
				},
			},
		},
		Plan: func(ctx context.Context, d *schema.ResourceDiff, _ any) error {
			state, plan := d.GetRawState(), d.GetRawPlan()
			if content := crud.RawAttribute(plan, "content"); ignoresContent(state, plan) && content.IsKnown() && !sameCode(crud.KnownString(content), crud.KnownString(state.GetAttr("content"))) {
				shim.Warn(ctx, "An edit to the snippet is being ignored", "The content of "+d.Id()+" differs from its state, but with "+
					"manage_snippets = false it is written only once. Set manage_snippets = true to have it follow the configuration.")
			}
			return nil
		},
		Create: writeSnippet, Update: writeSnippet,
		Read: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			content, err := readSnippet(ctx, client, d)
			if err != nil || !d.Get("manage_snippets").(bool) {
				return err
			}
			return d.Set("content", content)
		},
		Delete: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			if !d.Get("manage_snippets").(bool) {
				return nil
			}
			return putSnippet(ctx, client, d, "")
		},
		Import: func(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
			if err := crud.SplitID(d, snippetIDShape); err != nil {
				return err
			}
			content, err := readSnippet(ctx, client, d)
			if err != nil {
				return err
			}
			return d.Set("content", content)
		},
	}.Resource()
}

// sameCode overlooks the line ends that a checkout on Windows gives.
func sameCode(a, b string) bool {
	return strings.ReplaceAll(a, "\r\n", "\n") == strings.ReplaceAll(b, "\r\n", "\n")
}

func ignoresContent(state, plan cty.Value) bool {
	manages := crud.RawAttribute(plan, "manage_snippets")
	return !state.IsNull() && manages.IsKnown() && !manages.RawEquals(cty.True) && len(changedParents(snippetIDShape, state, plan)) == 0
}

func snippetPath(d *schema.ResourceData) string {
	return api.Path("service", crud.GetString(d, "service_id"), "snippet", crud.GetString(d, "snippet_id"))
}

func readSnippet(ctx context.Context, client *api.Client, d *schema.ResourceData) (string, error) {
	if err := requireService(ctx, client, crud.GetString(d, "service_id")); err != nil {
		return "", err
	}
	var snippet struct {
		ID      string `json:"snippet_id"`
		Content string
	}
	err := client.Do(ctx, api.Request{Path: snippetPath(d), Verify: func() error { return api.Expect(snippet.ID != "", "the snippet's ID") }}, &snippet)
	return snippet.Content, err
}

func writeSnippet(ctx context.Context, client *api.Client, d *schema.ResourceData) error {
	if ignoresContent(d.GetRawState(), d.GetRawPlan()) {
		return nil
	}
	if err := putSnippet(ctx, client, d, crud.GetString(d, "content")); err != nil {
		return err
	}
	d.SetId(crud.JoinID(d, snippetIDShape))
	return nil
}

func putSnippet(ctx context.Context, client *api.Client, d *schema.ResourceData, content string) error {
	if live, err := readSnippet(ctx, client, d); err != nil || live == content {
		return err
	}
	request := api.Request{Method: http.MethodPut, Path: snippetPath(d), Form: api.Record{"content": content}, Idempotent: true}
	return client.Do(api.WithSecrets(ctx, content), request, nil)
}
