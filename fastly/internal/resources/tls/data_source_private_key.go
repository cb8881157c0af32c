package tls

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

func dataSourcePrivateKey() *schema.Resource {
	return search[privateKey]{noun: "private key", collection: privateKeys, flatten: flattenPrivateKey, schema: crud.Attributes{
		"name":            crud.OptionalComputed(schema.TypeString, "Name of the key."),
		"key_length":      crud.OptionalComputed(schema.TypeInt, describeKeyLength),
		"key_type":        crud.OptionalComputed(schema.TypeString, describeKeyType),
		"public_key_sha1": crud.OptionalComputed(schema.TypeString, describePublicKeySHA1),
		"created_at":      crud.OptionalComputed(schema.TypeString, describeCreatedAt),
		"replace":         crud.Computed(schema.TypeBool, describeReplace),
	}}.dataSource()
}
