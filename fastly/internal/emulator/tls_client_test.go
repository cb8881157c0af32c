package emulator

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
)

func pemOf(label string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}))
}

func selfSigned(t *testing.T, domain string) (key, certificate string) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), DNSNames: []string{domain}, NotAfter: time.Now().Add(time.Hour)}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	require.NoError(t, err)
	der, err := x509.MarshalECPrivateKey(private)
	require.NoError(t, err)
	return pemOf("EC PRIVATE KEY", der), pemOf("CERTIFICATE", signed)
}

func (c client) uploadKeyFor(domain string) (certificate string) {
	key, certificate := selfSigned(c.t, domain)
	c.postJSONAPI(privateKeys.path, jsonObject{"key": key}, nil).createdID()
	return certificate
}

func (c client) uploadCertificate(domain string) (id string) {
	return c.postJSONAPI(certificates.path, jsonObject{"cert_blob": c.uploadKeyFor(domain)}, nil).createdID()
}
