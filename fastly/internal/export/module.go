package export

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-fastly/fastly/internal/service/model"
)

// Service is one service, with the state that an import of it gives.
type Service struct {
	model.State
	// ImportID is what the import block will name: ID, or ID@version.
	ImportID string
	// Contents is nil unless they were asked for.
	Contents *Contents
}

// Module is a generated root module, which is held in memory until Write saves it.
type Module struct {
	// Variables are the names of the input variables that stand for secrets, to which the user has to give values.
	Variables []string
	// Notes are what the user should know before the first plan.
	Notes []string

	keepsText                                   bool
	files                                       map[string][]byte // The keys are paths with forward slashes.
	resourceNames, contentsNames, variableNames nameSet
}

// New generates the module for some services. It sorts them, so that the same services always get the same resource names.
// With hasProviderBlock, the folder configures the provider already, so the module does not.
func New(options Options, services []Service, hasProviderBlock bool) *Module {
	m := &Module{
		files:         map[string][]byte{"versions.tf": versionsFile(options.Source, hasProviderBlock)},
		keepsText:     options.KeepsText,
		resourceNames: nameSet{}, contentsNames: nameSet{}, variableNames: nameSet{},
	}
	if hasProviderBlock {
		m.Notes = append(m.Notes, `The folder already has a provider "fastly" block, so none was written. `+
			`To make a mistake in VCL fail the plan, set vcl_check = "error" in that block.`)
	}
	for _, s := range slices.SortedFunc(slices.Values(services), func(a, b Service) int {
		return cmp.Or(cmp.Compare(a.Name(), b.Name()), cmp.Compare(a.ID, b.ID))
	}) {
		m.addService(s)
	}
	return m
}

func versionsFile(source string, hasProviderBlock bool) []byte {
	file := hclwrite.NewEmptyFile()
	terraform := file.Body().AppendNewBlock("terraform", nil).Body()
	terraform.SetAttributeValue("required_version", cty.StringVal(">= 1.5")) // Import blocks need Terraform 1.5.
	providers := appendBlock(terraform, "required_providers")
	providers.SetAttributeValue(providerName, cty.ObjectVal(map[string]cty.Value{"source": cty.StringVal(source)}))
	if !hasProviderBlock {
		appendBlock(file.Body(), "provider", providerName).SetAttributeValue("vcl_check", cty.StringVal("error"))
	}
	return file.Bytes()
}

const providerName = "fastly"

// configuresProvider reports whether a folder has a provider block for Fastly with no alias. Terraform refuses a second one.
// It skips what it cannot read or parse, because Write or Terraform reports that.
func configuresProvider(dir string) bool {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		file := parseConfiguration(dir, entry.Name())
		if file == nil {
			continue
		}
		content, _, _ := file.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "provider", LabelNames: []string{"name"}}}})
		for _, block := range content.Blocks {
			arguments, _, _ := block.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "alias"}}})
			if block.Labels[0] == providerName && arguments.Attributes["alias"] == nil {
				return true
			}
		}
	}
	return false
}

// parseConfiguration returns nil for a file that Terraform does not load, and for an override file, whose blocks it merges into others.
func parseConfiguration(dir, name string) (file *hcl.File) {
	plainName, isJSON := strings.CutSuffix(name, ".json")
	stem, isConfiguration := strings.CutSuffix(plainName, ".tf")
	switch {
	case !isConfiguration || strings.HasPrefix(name, ".") || strings.HasSuffix("_"+stem, "_override"):
	case isJSON:
		file, _ = hclparse.NewParser().ParseJSONFile(filepath.Join(dir, name))
	default:
		file, _ = hclparse.NewParser().ParseHCLFile(filepath.Join(dir, name))
	}
	return file
}
