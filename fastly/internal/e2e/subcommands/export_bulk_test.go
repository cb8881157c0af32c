//go:build !race

package subcommands

import (
	"testing"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/catalog"
)

func TestExportOfEveryKindPlansNothing(t *testing.T) {
	for _, serviceType := range []catalog.ServiceType{catalog.Delivery, catalog.Compute} {
		for name, round := range map[string]acctest.Round{"set": acctest.Set, "zeroed": acctest.Zeroed, "omitted": acctest.Omitted} {
			t.Run(string(serviceType)+"/"+name, func(t *testing.T) { exportSamples(newCLIAccount(t), serviceType, round) })
		}
	}
}
