//go:build unix

package bench

import (
	"fmt"
	"strings"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

// aclWorkloads compare the two forms of an ACL with each other, and the map with a dictionary of the same size.
var aclWorkloads = []workload{
	// One apply takes so long that it is measured only once, and without the baseline.
	{name: "1000 ACL entry blocks", oursOnly: true, config: aclEntries(1000, "%s", "entry {\n ip = %q\n comment = %q\n}\n")},
	{name: "1000 ACL entries in a map", config: aclMap(1000)},
	{name: "10000 ACL entries in a map", config: aclMap(10_000)},
	{name: "10000 items", config: items(10_000)},
}

func aclMap(count int) func(*acctest.Workspace, int) string {
	return aclEntries(count, "entries = {\n%s}", "%q = %q\n")
}

// aclEntries changes the comment of one entry in each turn. entryFormat takes an address and a comment, and argumentFormat takes all the entries.
func aclEntries(count int, argumentFormat, entryFormat string) func(*acctest.Workspace, int) string {
	return func(_ *acctest.Workspace, turn int) string {
		var entries strings.Builder
		fmt.Fprintf(&entries, entryFormat, "10.0.0.0", fmt.Sprint(turn))
		for i := 1; i < count; i++ {
			fmt.Fprintf(&entries, entryFormat, fmt.Sprintf("10.0.%d.%d", i/256, i%256), "value")
		}
		return site.Config(site.Block("acl", "a", "")) + fmt.Sprintf(`resource "fastly_service_acl_entries" "a" {
			service_id     = fastly_service.www.id
			acl_id         = coalesce(one(fastly_service.www.acl).acl_id, "baseline")
			manage_entries = true
			%s
		}`, fmt.Sprintf(argumentFormat, &entries))
	}
}
