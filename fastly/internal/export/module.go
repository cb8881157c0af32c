package export

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/service"
)

// Service is one service as an import read it.
type Service struct {
	service.State
	// ImportID is ID, or ID@version.
	ImportID string
}

// Module is a root module that is yet to be written.
type Module struct {
	// Variables are the secrets that the user has to give.
	Variables []string
	// Notes are what the user should know before the first plan.
	Notes []string

	files                map[string][]byte // by path, with slashes
	resources, variables names
}

// New gives the same module for the same services, in any order. Source is the provider's address.
func New(source string, services []Service) *Module {
	m := &Module{files: map[string][]byte{"versions.tf": versions(source)}, resources: names{}, variables: names{}}
	for _, s := range slices.SortedFunc(slices.Values(services), func(a, b Service) int {
		return cmp.Or(cmp.Compare(a.Name(), b.Name()), cmp.Compare(a.ID, b.ID))
	}) {
		m.add(s)
	}
	return m
}

func versions(source string) []byte {
	file := hclwrite.NewEmptyFile()
	terraform := file.Body().AppendNewBlock("terraform", nil).Body()
	terraform.SetAttributeValue("required_version", cty.StringVal(">= 1.5")) // for import blocks
	providers := appendBlock(terraform, "required_providers")
	providers.SetAttributeValue("fastly", cty.ObjectVal(map[string]cty.Value{"source": cty.StringVal(source)}))
	return file.Bytes()
}
