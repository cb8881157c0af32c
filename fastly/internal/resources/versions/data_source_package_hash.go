package versions

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/computepkg"
	"terraform-provider-fastly/fastly/internal/crud"
)

func packageHashDataSource() crud.Resource {
	sources := []string{"filename", "content"}
	return crud.Resource{Resource: &schema.Resource{
		Description: "The hash of a Compute package's files, which stays the same when the archive is packed again. It sends no request.",
		Schema: map[string]*schema.Schema{
			"filename": {Type: schema.TypeString, Optional: true, ExactlyOneOf: sources, Description: "Path of the package."},
			"content":  {Type: schema.TypeString, Optional: true, ExactlyOneOf: sources, Description: "The package itself, in base64, in place of `filename`."},
			"hash":     {Type: schema.TypeString, Computed: true, Description: "SHA-512 of the files' contents in the order of their names, in hex."},
		},
		ReadContext: crud.Adapt("Hashing the package", func(_ context.Context, _ *api.Client, d *schema.ResourceData) error {
			hash, err := computepkg.Package{Filename: d.Get("filename").(string), Content: d.Get("content").(string)}.Hash()
			if err != nil {
				return err
			}
			d.SetId(hash)
			return d.Set("hash", hash)
		}),
	}}
}
