package emulator

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func pemOf(label string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}))
}

// standInKey replaces the private keys that the recordings withhold.
var standInKey = sync.OnceValue(func() string {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	return pemOf("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key))
})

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

// submit posts a JSON:API document whose relationships each name one ID.
func (c client) submit(path string, attributes wire, related map[string]string) reply {
	relationships := wire{}
	for name, id := range related {
		relationships[name] = wire{"data": wire{"id": id}}
	}
	return c.json(http.MethodPost, path, wire{"data": wire{"attributes": attributes, "relationships": relationships}})
}

func (r reply) made() string {
	r.t.Helper()
	if r.status == http.StatusCreated {
		r.status = http.StatusOK
	}
	return r.ok()["data"].(wire)["id"].(string)
}

// seedAccount makes what the recording account held, outside its services, before a run.
func (r *replayer) seedAccount(run []step) {
	area, _, _ := strings.Cut(run[0].name, "/")
	held := r.server.account.entities(configurationType).inOrder()
	switch area {
	case "service_authorizations":
		r.ids["kKJb5bOFI47uHeBVluGfX1"] = r.post("/service", "name=held").id()
		r.ids["1pnpEMCscfjqgvH7Qofda6"] = r.post("/user", "login=held@example.com", "name=Held").id()
	case "versionless_domains":
		r.ids["kKJb5bOFI47uHeBVluGfX1"] = r.post("/service", "name=held").id()
	case "compute_acls":
		r.post(computeACLs.path, "name=my-compute-acl").ok()
	case "tls_configurations":
		r.ids["TLS_CONFIGURATION_ID"] = held[0].id
	case "tls_domains":
		r.ids["6RltCYkOfFfzPVitOyLCnV"] = r.uploadCertificate("a-real-tld.example")
	case "tls_activations":
		r.ids["CERTIFICATE_ID"], r.ids["CONFIGURATION_ID"], r.ids["DOMAIN_NAME"] = r.uploadCertificate("example.com"), held[0].id, "example.com"
		related := map[string]string{certificateType: r.ids["CERTIFICATE_ID"], tlsDomainType: "example.com"}
		r.ids["ACTIVATION_ID"] = r.submit(activations.path, nil, related).made()
	case "tls_platform_certificates":
		r.certificate = r.uploadKeyFor("example.com")
		r.ids["TLS_CONFIGURATION_ID"], r.ids["DOMAIN_NAME"] = held[1].id, "example.com"
		for _, placeholder := range []string{"CERTIFICATE_ID", "BULK_CERTIFICATE_ID"} {
			if strings.Contains(string(mustJSON(run)), "/"+placeholder) {
				blobs := wire{"cert_blob": r.certificate, "intermediates_blob": r.certificate}
				r.ids[placeholder] = r.submit(platformCertificates.path, blobs, map[string]string{"tls_configurations": held[1].id}).made()
			}
		}
	}
}

func (c client) uploadKeyFor(domain string) (certificate string) {
	key, certificate := selfSigned(c.t, domain)
	c.submit(privateKeys.path, wire{"key": key}, nil).made()
	return certificate
}

func (c client) uploadCertificate(domain string) (id string) {
	return c.submit(certificates.path, wire{"cert_blob": c.uploadKeyFor(domain)}, nil).made()
}

var withheldPEM = regexp.MustCompile(`"-----BEGIN [A-Z ]+-----\\nPLACEHOLDER[^"]*"`)

func (r *replayer) fillWithheld(body string) string {
	return withheldPEM.ReplaceAllStringFunc(body, func(withheld string) string {
		if strings.Contains(withheld, "KEY") {
			return string(mustJSON(standInKey()))
		}
		return string(mustJSON(r.certificate))
	})
}

// adoptFingerprint has the stand-in key pass for the recorded one, which the recorded certificates need.
func (r *replayer) adoptFingerprint(s step) {
	if s.Request.Method == http.MethodPost && s.Request.Path == privateKeys.path {
		recorded := s.body()["data"].(wire)["attributes"].(wire)["public_key_sha1"]
		r.server.account.entities(privateKeyType).inOrder()[0].attributes["public_key_sha1"] = recorded
	}
}
