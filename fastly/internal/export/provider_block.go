package export

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
)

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
