package examples

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/crud"
)

// newerThanOurOldest are the examples that need more than the oldest Terraform that we support.
var newerThanOurOldest = map[string]string{"fastly_secretstore_secret": "1.11.0", "fastly_service_private_dictionary_item": "1.11.0"}

// hostName finds the names of domains and zones, each of which Fastly gives to only one object.
var hostName = regexp.MustCompile(`\b(?:name|fqdn) *= "[\w.-]*example\.com\.?"`)

// pageExample is the example on the reference page of one type.
type pageExample struct{ typeName, text string }

// exampleGroup has examples that can share an account, and so one run of Terraform.
type exampleGroup struct {
	folder, minimumTerraform string
	// An example that lists the account would not settle beside one that adds to it.
	onlyReads bool
	hosts     []string
	examples  []pageExample
}

// groupExamples puts each example of a folder in the first group that it fits.
func groupExamples(t *testing.T, folder, file string) (groups []*exampleGroup) {
	types, err := os.ReadDir(acctest.InRepository("examples", folder))
	require.NoError(t, err)
	for _, each := range types {
		content, err := os.ReadFile(acctest.InRepository("examples", folder, each.Name(), file))
		require.NoError(t, err)
		text := string(content)
		minimum, onlyReads := newerThanOurOldest[each.Name()], !strings.Contains(text, `resource "`)
		hosts := hostName.FindAllString(strings.Join(strings.Fields(text), " "), -1)
		i := slices.IndexFunc(groups, func(g *exampleGroup) bool {
			isTaken := func(host string) bool { return slices.Contains(g.hosts, host) }
			return g.minimumTerraform == minimum && g.onlyReads == onlyReads && !slices.ContainsFunc(hosts, isTaken)
		})
		if i < 0 {
			i, groups = len(groups), append(groups, &exampleGroup{folder: folder, minimumTerraform: minimum, onlyReads: onlyReads})
		}
		groups[i].hosts = append(groups[i].hosts, hosts...)
		groups[i].examples = append(groups[i].examples, pageExample{each.Name(), text})
	}
	return groups
}

// writeModule writes the example as a module that has the name of its type, so that an error names it, and returns the call.
// The root module repeats its outputs, because only there does Terraform plan them and check that a secret one is marked.
func (e pageExample) writeModule(t *testing.T, w *acctest.Workspace) (call string) {
	w.Write(filepath.Join(e.typeName, "main.tf"), e.text)
	w.Write(filepath.Join(e.typeName, "provider.tf"), fmt.Sprintf("terraform {\nrequired_providers {\nfastly = { source = %q }\n}\n}\n", crud.ProviderAddress))
	call = fmt.Sprintf("module %q { source = \"./%[1]s\" }\n", e.typeName)
	file, problems := hclsyntax.ParseConfig([]byte(e.text), e.typeName, hcl.InitialPos)
	require.Empty(t, problems)
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		if block.Type == "output" {
			_, isSensitive := block.Body.Attributes["sensitive"]
			call += fmt.Sprintf("output \"%[1]s-%[2]s\" {\nvalue = module.%[1]s.%[2]s\nsensitive = %[3]t\n}\n", e.typeName, block.Labels[0], isSensitive)
		}
	}
	return call
}

func TestExamplesOfTheReferencePages(t *testing.T) {
	t.Parallel()
	for _, group := range slices.Concat(groupExamples(t, "resources", "resource.tf"), groupExamples(t, "data-sources", "data-source.tf")) {
		t.Run(group.folder, func(t *testing.T) {
			w := acctest.New(t)
			w.Emulator()
			if group.minimumTerraform != "" {
				w.NeedsTerraform(group.minimumTerraform)
			}
			w.Provider(`plan_summary = "full"`)
			w.Package("pkg/app.tar.gz", "code")
			var config string
			for _, example := range group.examples {
				config += example.writeModule(t, w)
			}
			w.Config(config)
			w.Must("get")
			w.Apply(config)

			typesIn := map[string][]string{}
			for _, resource := range w.Parse([]byte(w.Read("terraform.tfstate"))).At("resources").Items() {
				typesIn[resource.Text("module")] = append(typesIn[resource.Text("module")], resource.Text("type"))
			}
			for _, example := range group.examples {
				assert.Contains(t, typesIn["module."+example.typeName], example.typeName)
			}
			if group.folder == "resources" {
				w.Must("destroy", "-auto-approve", "-refresh=false")
				assert.Empty(t, w.Get("/service").Items())
			}
		})
	}
}
