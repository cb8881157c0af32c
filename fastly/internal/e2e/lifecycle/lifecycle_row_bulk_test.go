//go:build !race

package lifecycle

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

// lifecycleAreas is filled by the init function of each area's file.
var lifecycleAreas []lifecycleArea

type lifecycleArea struct {
	Name string
	// Needs is the configuration that the rows refer to. All areas share one module and one account, so start each name with the area's.
	// Every area also has the two services in local.service_ids.
	Needs string
	Rows  []lifecycleRow
}

// lifecycleRow is one resource. In Path and ImportID, a name in braces stands for that attribute in state.
type lifecycleRow struct {
	Type string
	// Name tells apart the rows of one type. It is optional.
	Name string
	// Path is the object's own path in the API.
	Path string
	// ImportID defaults to "{id}".
	ImportID string
	// Unreadable are the arguments that an import cannot read.
	Unreadable []string
	// OneValue are the arguments, such as "visualization.type", that cannot change because they have only one valid value.
	OneValue []string
	// NeverCleared are the optional arguments whose removal the plan refuses.
	NeverCleared []string
	// NeedsReply says that the object is of no use without the reply to its create, so that the apply fails and leaves it out of state.
	NeedsReply bool
	// AfterDestroy is only for an object that is never created or deleted. It is what Fastly holds after a destroy, in the form of Holds.
	AfterDestroy string
	// Stages start with the smallest configuration. There are at least two.
	Stages []lifecycleStage
}

type lifecycleStage struct {
	// Config is the body of the resource. expandHCL lets it, and an area's Needs, put several arguments on a line.
	Config string
	// Holds is an HCL object, which may refer to Needs, with members that Fastly's object must have. At any depth, members that
	// it does not name are ignored, null matches only an absent or empty value, a list is in order, and toset(...) is in any order.
	Holds string
	// Sends is text that a write must have. It is for a secret, which Fastly does not return.
	Sends string
	// Replaces are the top-level arguments that force a replacement on the way to this stage. For the first stage, that is from the last.
	// Without any, the change must be an update. A replacement covers no other argument, because it does not test their update.
	Replaces []string
}

// sharedServices makes two active services, and returns the configuration of local.service_ids.
// They are made outside Terraform, where their large schema would slow every command.
func sharedServices(w *acctest.Workspace) string {
	var ids []any
	for _, name := range []string{"first", "second"} {
		r := site.MadeInTheUI(w, name, "vcl")
		w.Do("POST", r.Path("1")+"/backend", "name", "origin", "address", "origin.example.net")
		w.Do("PUT", r.Path("1")+"/activate")
		ids = append(ids, r.ID)
	}
	return fmt.Sprintf("locals { service_ids = [%q, %q] }\n", ids...)
}

// expandHCL starts a new line at each "; ", and inside braces that have a space next to them.
func expandHCL(short string) string {
	return strings.NewReplacer("; ", "\n", "{ ", "{\n", " }", "\n}").Replace(short)
}

func (s lifecycleStage) body() string { return expandHCL(s.Config) + "\n" }

func (r lifecycleRow) name() string { return cmp.Or(r.Name, "row") }

func (r lifecycleRow) address() string { return r.Type + "." + r.name() }

func (r lifecycleRow) output() string { return r.Type + "_" + r.name() }

func (r lifecycleRow) importID() string { return cmp.Or(r.ImportID, "{id}") }

// stage returns the first stage for every step after the row's last.
func (r lifecycleRow) stage(step int) lifecycleStage {
	if step >= len(r.Stages) {
		return r.Stages[0]
	}
	return r.Stages[step]
}

func (r lifecycleRow) resource(name, body string) string {
	return fmt.Sprintf("resource %q %q {\n%s\n}\n", r.Type, name, body)
}

// planIn returns the part of Terraform's plan that is about the row, which is empty if the row does not change.
func (r lifecycleRow) planIn(result acctest.Result) string {
	return regexp.MustCompile(`(?ms)^  # ` + regexp.QuoteMeta(r.address()) + ` (will|must|is) .*?^    }$`).FindString(result.Output)
}

func (r lifecycleRow) failedIn(result acctest.Result) bool {
	return strings.Contains(errorsOf(result), "with "+r.address()+",")
}

// errorsOf leaves out the plan and the warnings, which Terraform prints before its errors.
func errorsOf(result acctest.Result) string {
	_, errors, _ := strings.Cut(result.Output, "\nError: ")
	return errors
}
