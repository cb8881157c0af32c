package tls

import (
	"encoding/pem"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
)

type privateKey struct {
	ID            string `json:"id,omitempty"`
	Name          string `json:"name"`
	Key           string `json:"key"` // No reply has it.
	KeyLength     int    `json:"key_length,omitempty"`
	KeyType       string `json:"key_type,omitempty"`
	PublicKeySHA1 string `json:"public_key_sha1,omitempty"`
	Replace       bool   `json:"replace,omitempty"`
	CreatedAt     string `json:"created_at,omitempty"`

	fingerprint string // It is the PublicKeySHA1 that Fastly will report for Key.
}

func (k privateKey) ObjectID() string { return k.ID }

var privateKeys = api.Collection[privateKey]{
	Path:     "/tls/private_keys",
	Paging:   api.JSONAPIPaging,
	Encoding: api.JSONAPIEncoding("tls_private_key"),
	Matches:  func(sent, listed privateKey) bool { return listed.PublicKeySHA1 == sent.fingerprint },
}

// privateKeyFacts are the read-only attributes that the resource and the data source share.
func privateKeyFacts() crud.Attributes {
	return crud.Attributes{
		"key_length":      crud.Computed(schema.TypeInt, "The size of the key in bits."),
		"key_type":        crud.ComputedString("The key's algorithm, such as `RSA`."),
		"public_key_sha1": crud.ComputedString("The SHA-1 digest of the public key in PEM format, in hexadecimal."),
		"replace":         crud.Computed(schema.TypeBool, describeReplace),
		"created_at":      crud.ComputedString(describeCreatedAt),
	}
}

func privateKeySchema() crud.Attributes {
	key := crud.Validated(crud.RequiredString("The private key in PEM format, with no passphrase. It is saved in Terraform's state. "+
		"Changing it uploads the new key, which has a new `id`, and deletes the old one once no certificate uses it."), checkPrivateKey)
	key.Sensitive = true
	// Keys are compared by fingerprint. That also works after an import, when state has no key.
	key.DiffSuppressFunc = func(_, _, after string, d *schema.ResourceData) bool {
		configured := keyFingerprint(after)
		return configured != "" && configured == crud.GetString(d, "public_key_sha1")
	}
	return crud.Merged(privateKeyFacts(), crud.Attributes{
		"key_pem": key,
		"name":    crud.RequiredString("Name of the key. Fastly cannot rename a key, so while a certificate uses the key, change this only together with `key_pem`. Changing it alone replaces the resource."),
	})
}

func expandPrivateKey(d *schema.ResourceData) privateKey {
	expanded := privateKey{Name: crud.GetString(d, "name")}
	if key, block := keyIn(plannedPEM(d, "key_pem")); key != nil {
		expanded.Key, expanded.fingerprint = string(pem.EncodeToMemory(block)), fingerprintOf(key.Public())
	}
	return expanded
}

func flattenPrivateKey(_ *schema.ResourceData, k privateKey) crud.Values {
	return crud.Values{
		"name": k.Name, "key_length": k.KeyLength, "key_type": k.KeyType,
		"public_key_sha1": k.PublicKeySHA1, "replace": k.Replace, "created_at": k.CreatedAt,
	}
}

func resourcePrivateKey() crud.Resource {
	return crud.Lifecycle[privateKey]{
		Noun:          "the private key",
		Description:   "The private key of certificates that you provide. Fastly must have the key before you upload a certificate that uses it.",
		Schema:        privateKeySchema(),
		Collection:    privateKeys,
		Expand:        expandPrivateKey,
		Flatten:       flattenPrivateKey,
		Secrets:       func(sent privateKey) []string { return []string{sent.Key} },
		CustomizeDiff: planPrivateKey,
		AfterGet:      forgetDeletedKeys,
		Update:        rotatePrivateKey,
		Delete:        deletePrivateKey,
	}.Resource()
}
