package tls

import (
	"crypto"
	"crypto/sha1" //nolint:gosec // Fastly names keys by SHA-1.
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"terraform-provider-fastly/fastly/internal/crud"
)

// pemBlocks reads past a byte order mark, indentation and CRLF. It is empty if any block is damaged.
func pemBlocks(text string) (blocks []*pem.Block) {
	lines := crud.Map(strings.Split(strings.ReplaceAll(text, "\ufeff", ""), "\n"), strings.TrimSpace)
	for block, rest := pem.Decode([]byte(strings.Join(lines, "\n"))); block != nil; block, rest = pem.Decode(rest) {
		blocks = append(blocks, block)
	}
	if len(blocks) != strings.Count(text, "-----BEGIN ") {
		return nil
	}
	return blocks
}

func tidyPEM(text string) string {
	return strings.Join(crud.Map(pemBlocks(text), func(block *pem.Block) string { return string(pem.EncodeToMemory(block)) }), "")
}

// plannedPEM is from the plan, which honours ignore_changes, unless an import has left the plan with none.
func plannedPEM(d *schema.ResourceData, name string) string {
	text := crud.GetString(d, name)
	if configured := crud.RawAttribute(d.GetRawConfig(), name); text == "" && !configured.IsNull() {
		text = configured.AsString()
	}
	return tidyPEM(text)
}

func checkCertificates(text string) error {
	blocks := pemBlocks(text)
	if len(blocks) == 0 {
		return errors.New("is not PEM: give whole blocks that start with -----BEGIN CERTIFICATE-----")
	}
	if slices.ContainsFunc(blocks, func(block *pem.Block) bool { return block.Type != "CERTIFICATE" }) {
		return errors.New("holds something other than certificates, perhaps a key: take that out")
	}
	return nil
}

func checkOneCertificate(text string) error {
	if len(pemBlocks(text)) > 1 {
		return errors.New("holds more than one PEM block: move the chain to intermediates_blob")
	}
	return checkCertificates(text)
}

// leafOf parses the first certificate. One that Go cannot parse is left to Fastly to judge.
func leafOf(text string) (leaf *x509.Certificate, parsed bool) {
	blocks := pemBlocks(text)
	if len(blocks) == 0 {
		return nil, false
	}
	leaf, err := x509.ParseCertificate(blocks[0].Bytes)
	return leaf, err == nil
}

// fingerprint is what Fastly reports as a private key's public_key_sha1.
func fingerprint(text string) (string, error) {
	for _, block := range pemBlocks(text) {
		if key := parseKey(block.Bytes); key != nil {
			der, err := x509.MarshalPKIXPublicKey(key.Public())
			sum := sha1.Sum(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der})) //nolint:gosec // A name, not a signature.
			return hex.EncodeToString(sum[:]), err
		}
	}
	return "", errors.New("is not a private key in PEM: give an RSA or ECDSA key that has no passphrase")
}

func parseKey(der []byte) crypto.Signer {
	if key, err := x509.ParsePKCS1PrivateKey(der); err == nil {
		return key
	}
	if key, err := x509.ParseECPrivateKey(der); err == nil {
		return key
	}
	key, _ := x509.ParsePKCS8PrivateKey(der)
	signer, _ := key.(crypto.Signer)
	return signer
}
