package entries

import (
	"context"

	"github.com/hashicorp/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/vcl"
)

// VCLChecker is the configured provider, which knows what vcl_check asks for.
type VCLChecker interface {
	CheckVCL(ctx context.Context, subject string, change service.VCLChange, check func(vcl.Service) []vcl.Finding) error
}

// checkSnippetSyntax checks the content that an apply will write to a dynamic snippet.
func checkSnippetSyntax(ctx context.Context, checker VCLChecker, state, plan cty.Value) error {
	if ignoresContentEdits(state, plan) {
		return nil
	}
	subject := "a dynamic snippet"
	if id := crud.KnownString(crud.RawAttribute(plan, dynamicSnippet.IDArgument)); id != "" {
		subject = "dynamic snippet " + id
	}
	return checker.CheckVCL(ctx, subject, service.VCLChange{Before: snippetVCL(state), After: snippetVCL(plan)}, vcl.CheckSyntax)
}

// snippetVCL gives the snippet the type none, which may hold declarations or statements, because this resource does not know the type.
func snippetVCL(object cty.Value) vcl.Service {
	source := vcl.Source{Block: "fastly_service_dynamic_snippet_content", Argument: "content", Text: withLF(contentIn(object))}
	return vcl.Service{Snippets: []vcl.Snippet{{Type: "none", Dynamic: true, Source: source}}}
}
