package check

import (
	"strings"
	"sync"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/vcl/program"
)

// shortenDefaultFormats spares the checker the default log formats. They have no mistakes, and each endpoint's copy takes
// 50 KB to check, however short its block is. One expression stays, so that the endpoint still counts as having VCL.
func shortenDefaultFormats(endpoints []program.Endpoint) {
	for i := range endpoints {
		if format := &endpoints[i].Format; defaultFormatsWithVCL()[format.Text] {
			format.Text = "%{req.url}V"
		}
	}
}

var defaultFormatsWithVCL = sync.OnceValue(func() map[string]bool {
	formats := map[string]bool{}
	for _, kind := range model.Where(catalog.For(catalog.Delivery), model.IsLogging) {
		if format := kind.Fields.Get("format"); format != nil && strings.Contains(format.Default.Text, "}V") {
			formats[format.Default.Text] = true
		}
	}
	return formats
})
