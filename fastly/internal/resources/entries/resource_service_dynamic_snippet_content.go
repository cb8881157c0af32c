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

const snippetIDFormat = "{service_id}/{snippet_id}"

func resourceDynamicSnippetContent() *schema.Resource {
	return crud.Operations{
		Noun:        "the snippet's content",
		Description: "The VCL of a dynamic snippet. Changes take effect at once, without a new service version.",
		Schema: crud.Attributes{
			"service_id": crud.RequiredString("ID of the service."),
			"snippet_id": crud.RequiredString("ID of the dynamic snippet."),
			"manage_snippets": crud.OptionalBool("With `true`, Terraform keeps the snippet equal to `content`, and empties it on destroy. " +
				"With `false`, `content` is written only when the resource is created. It is then not refreshed, and later edits are ignored with a warning."),
			"content": {
				Type: schema.TypeString, Required: true, Description: "The snippet's VCL code.",
				DiffSuppressFunc: func(_, before, after string, d *schema.ResourceData) bool {
					return ignoresContentEdits(d.GetRawState(), d.GetRawPlan()) || before != "" && sameVCL(before, after)
				},
			},
		},
		CustomizeDiff: func(ctx context.Context, d *schema.ResourceDiff, _ any) error {
			state, plan := d.GetRawState(), d.GetRawPlan()
			content := crud.RawAttribute(plan, "content")
			edited := content.IsKnown() && !sameVCL(crud.KnownString(content), crud.KnownString(crud.RawAttribute(state, "content")))
			if edited && ignoresContentEdits(state, plan) {
				shim.Warn(ctx, "An edit to the snippet is being ignored", "The configured content of "+d.Id()+" differs from its state, but with "+
					"manage_snippets = false it is written only when the resource is created. Set manage_snippets = true to apply the edit.")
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
			if err := crud.SplitID(d, snippetIDFormat); err != nil {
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

// sameVCL compares VCL without regard to CRLF line ends, which a checkout on Windows adds.
func sameVCL(a, b string) bool {
	return strings.ReplaceAll(a, "\r\n", "\n") == strings.ReplaceAll(b, "\r\n", "\n")
}

// ignoresContentEdits reports whether the resource has already written its content once and will not write it again.
func ignoresContentEdits(state, plan cty.Value) bool {
	manages := crud.RawAttribute(plan, "manage_snippets")
	return !state.IsNull() && manages.IsKnown() && !manages.RawEquals(cty.True) && len(changedParents(snippetIDFormat, state, plan)) == 0
}

func snippetPath(d *schema.ResourceData) string {
	return api.Path("service", crud.GetString(d, "service_id"), "snippet", crud.GetString(d, "snippet_id"))
}

func readSnippet(ctx context.Context, client *api.Client, d *schema.ResourceData) (string, error) {
	if err := checkServiceExists(ctx, client, crud.GetString(d, "service_id")); err != nil {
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
	if ignoresContentEdits(d.GetRawState(), d.GetRawPlan()) {
		return nil
	}
	if err := putSnippet(ctx, client, d, crud.GetString(d, "content")); err != nil {
		return err
	}
	d.SetId(crud.JoinID(d, snippetIDFormat))
	return nil
}

// putSnippet writes content unless the snippet already has it, which saves a write against the hourly limit.
func putSnippet(ctx context.Context, client *api.Client, d *schema.ResourceData, content string) error {
	if live, err := readSnippet(ctx, client, d); err != nil || live == content {
		return err
	}
	request := api.Request{Method: http.MethodPut, Path: snippetPath(d), Form: api.Record{"content": content}, Idempotent: true}
	return client.Do(api.WithSecrets(ctx, content), request, nil)
}
