package apitest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// PEMOf encodes one PEM block.
func PEMOf(label string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}))
}

// SelfSigned returns a new key and its certificate for a domain, both in PEM.
func SelfSigned(t *testing.T, domain string) (key, certificate string) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), DNSNames: []string{domain}, NotAfter: time.Now().Add(time.Hour)}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	require.NoError(t, err)
	der, err := x509.MarshalECPrivateKey(private)
	require.NoError(t, err)
	return PEMOf("EC PRIVATE KEY", der), PEMOf("CERTIFICATE", signed)
}

// UploadKeyFor uploads a new key, and returns its certificate for the domain without uploading that.
func (c Client) UploadKeyFor(domain string) (certificate string) {
	key, certificate := SelfSigned(c.T, domain)
	c.PostJSONAPI("/tls/private_keys", rest.JSON{"key": key}, nil).CreatedID()
	return certificate
}

// UploadCertificate uploads a new key and its certificate for the domain.
func (c Client) UploadCertificate(domain string) (id string) {
	return c.PostJSONAPI("/tls/certificates", rest.JSON{"cert_blob": c.UploadKeyFor(domain)}, nil).CreatedID()
}
