package tls

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type testKey struct{ *ecdsa.PrivateKey }

func newKey(t *testing.T) testKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	return testKey{key}
}

func encode(blockType string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: blockType, Bytes: der}))
}

// spellings returns the key in the formats SEC 1 and PKCS #8.
func (k testKey) spellings(t *testing.T) (string, string) {
	sec1, err := x509.MarshalECPrivateKey(k.PrivateKey)
	require.NoError(t, err)
	pkcs8, err := x509.MarshalPKCS8PrivateKey(k.PrivateKey)
	require.NoError(t, err)
	return encode("EC PRIVATE KEY", sec1), encode("PRIVATE KEY", pkcs8)
}

// certificate expires after as many days as its serial number, so that both tell it from another.
func (k testKey) certificate(t *testing.T, serial int, domains ...string) string {
	now := time.Now()
	template := &x509.Certificate{SerialNumber: big.NewInt(int64(serial)), DNSNames: domains, NotBefore: now.Add(-time.Hour), NotAfter: now.AddDate(0, 0, serial)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, k.Public(), k.PrivateKey)
	require.NoError(t, err)
	return encode("CERTIFICATE", der)
}

func TestWhatEachPEMArgumentAccepts(t *testing.T) {
	key := newKey(t)
	private, _ := key.spellings(t)
	leaf := key.certificate(t, 1, "a.example.com")
	for name, row := range map[string]struct {
		text               string
		chain, one, forKey bool
	}{
		"one certificate":          {leaf, true, true, false},
		"a chain":                  {leaf + leaf, true, false, false},
		"a chain that is cut":      {leaf + leaf[:100], false, false, false},
		"a key":                    {private, false, false, true},
		"a certificate, and a key": {leaf + private, false, false, true},
		"a path":                   {"cert.pem", false, false, false},
	} {
		assert.Equal(t, []bool{row.chain, row.one, row.forKey},
			[]bool{checkCertificates(row.text) == nil, checkOneCertificate(row.text) == nil, checkPrivateKey(row.text) == nil}, name)
	}
	assert.Equal(t, leaf, normalizePEM("\ufeff"+strings.ReplaceAll(leaf, "\n", "\r\n  ")))
}
