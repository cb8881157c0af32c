package entries

import (
	"context"
	"net/http"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/ownership"
	"terraform-provider-fastly/fastly/internal/resources/entries/container"
	"terraform-provider-fastly/fastly/internal/resources/entries/contents"
	"terraform-provider-fastly/fastly/internal/service/check"
	"terraform-provider-fastly/fastly/internal/shim"
	checker "terraform-provider-fastly/fastly/internal/vcl/check"
	"terraform-provider-fastly/fastly/internal/vcl/program"
)

// contentArgument is also the key of a snippet's one entry.
const contentArgument = "content"

var snippetContent = &resourceType{
	Type: container.Type{
		Noun: "the dynamic snippet", IDArgument: "snippet_id", Collection: "snippet",
		Path: func(c container.Ref) string { return api.Path("service", c.Service, "snippet", c.ID) },
	},
	description: "The VCL of a dynamic snippet. Changes take effect at once, without a new service version.",
	idFormat:    "{service_id}/{snippet_id}", form: contentForm{},
	attributes: func() crud.Attributes {
		return crud.Attributes{contentArgument: {Type: schema.TypeString, Required: true, Description: "The snippet's VCL code."}}
	},
	Rule: ownership.SnippetContent,
	// A checkout on Windows adds CRLF line ends.
	Spelling: contents.Spelling{NormalizeValue: func(content string) (string, error) { return catalog.PlainFile(content), nil }},
	list:     readSnippet, send: putSnippet, checkPlan: checkSnippetSyntax, cleansText: true,
}

type contentForm struct{}

func (contentForm) Arguments() []string      { return []string{contentArgument} }
func (contentForm) LargeArguments() []string { return nil }

func (contentForm) Read(value shim.Attributes) (known []contents.Entry, hasUnknownKeys bool) {
	if value.Get(contentArgument).IsNull() {
		return nil, false
	}
	return []contents.Entry{{Key: contentArgument, Value: value.GetString(contentArgument, ""), IsOpaque: value.AnyUnknown(contentArgument)}}, false
}

func (contentForm) Write(call *shim.Call, _ shim.Attributes, all contents.Entries) {
	call.SetAttribute(contentArgument, cty.StringVal(all[contentArgument].Value))
}

func readSnippet(ctx context.Context, r *remote, _ []string) ([]contents.Entry, error) {
	var reply struct {
		ID      string `json:"snippet_id"`
		Content string
	}
	err := r.client.Do(ctx, api.Request{Path: r.Path(r.in), Verify: func() error { return api.Expect(reply.ID != "", "the snippet's ID") }}, &reply)
	return []contents.Entry{{Key: contentArgument, Value: reply.Content, IsVacant: strings.TrimSpace(reply.Content) == ""}}, err
}

func putSnippet(ctx context.Context, r *remote, batch []operation) error {
	content := batch[0].Value
	if batch[0].verb == opDelete {
		content = ""
	}
	return r.client.Do(ctx, api.Request{Method: http.MethodPut, Path: r.Path(r.in), Form: api.Record{contentArgument: content}, Idempotent: true}, nil)
}

// VCLChecker is the configured provider, which knows what vcl_check asks for.
type VCLChecker interface {
	CheckVCL(ctx context.Context, subject string, change check.VCLChange, check func(program.Service) []checker.Finding) error
}

// checkSnippetSyntax checks the content that an apply will write.
func checkSnippetSyntax(ctx context.Context, _ *resourceType, c change, meta any) error {
	if len(c.written) == 0 {
		return nil
	}
	subject := "a dynamic snippet"
	if c.next.container.ID != "" {
		subject = "dynamic snippet " + c.next.container.ID
	}
	return meta.(VCLChecker).CheckVCL(ctx, subject, check.VCLChange{Before: snippetVCL(c.prior), After: snippetVCL(c.next)}, checker.Syntax)
}

// snippetVCL gives the snippet the type none, which may hold declarations or statements, because this resource does not know the type.
func snippetVCL(d declaration) program.Service {
	text := catalog.PlainFile(d.entries[contentArgument].Value)
	return program.Service{Snippets: []program.Snippet{{Type: "none", Dynamic: true, Source: program.Source{Block: "fastly_service_dynamic_snippet_content", Argument: contentArgument, Text: text}}}}
}
