package emulator

import (
	"cmp"
	"crypto"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/sha1" //nolint:gosec // The API names keys by SHA-1.
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"maps"
	"net/http"
	"slices"
	"strings"
)

var privateKeys = &entityKind{
	path: "/tls/private_keys", wireType: privateKeyType, noun: "private key", methods: []string{http.MethodPost, http.MethodDelete},
	save: savePrivateKey,
	echo: func(out wire) { out["attributes"].(wire)["created_at"] = nil },
	release: func(c *call, key *entity) error {
		if len(c.account.referrers(certificateType, privateKeyType, key.id))+len(c.account.referrers(platformCertificateType, privateKeyType, key.id)) > 0 {
			return invalidEntity("The key is in use by a certificate")
		}
		return nil
	},
}

func savePrivateKey(c *call, sent submission, _, next *entity) error {
	public := publicHalf(sent.Attributes["key"].text)
	switch public := public.(type) {
	case *rsa.PublicKey:
		next.attributes["key_type"], next.attributes["key_length"] = "RSA", public.N.BitLen()
	case *ecdsa.PublicKey:
		next.attributes["key_type"], next.attributes["key_length"] = "ECDSA", public.Params().BitSize
	default:
		return invalidEntity("key is not an RSA or ECDSA private key in PEM")
	}
	if c.account.keyFor(public) != nil {
		return invalidEntity("The key already exists")
	}
	maps.Copy(next.attributes, wire{"name": orNull(sent.Attributes["name"].text), "replace": false, "public_key_sha1": fingerprint(public)})
	return nil
}

func publicHalf(text string) crypto.PublicKey {
	block, _ := pem.Decode([]byte(text))
	if block == nil {
		return nil
	}
	if key, err := x509.ParsePKCS1PrivateKey(block.Bytes); err == nil {
		return key.Public()
	}
	if key, err := x509.ParseECPrivateKey(block.Bytes); err == nil {
		return key.Public()
	}
	key, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
	if signer, parsed := key.(crypto.Signer); parsed {
		return signer.Public()
	}
	return nil
}

// fingerprint hashes the public key's PEM text, which is what gives the recorded values.
func fingerprint(public crypto.PublicKey) string {
	der, _ := x509.MarshalPKIXPublicKey(public)                                     // a key of no known type matches none
	sum := sha1.Sum(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der})) //nolint:gosec // A name, not a signature.
	return hex.EncodeToString(sum[:])
}

func (a *account) keyFor(public crypto.PublicKey) *entity {
	wanted := fingerprint(public)
	for _, key := range a.entities(privateKeyType).inOrder() {
		if key.attributes["public_key_sha1"] == wanted {
			return key
		}
	}
	return nil
}

func firstCertificate(sent submission, attribute string) (*x509.Certificate, error) {
	if block, _ := pem.Decode([]byte(sent.Attributes[attribute].text)); block != nil {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			return certificate, nil
		}
	}
	return nil, invalidEntity(attribute + " is not a certificate in PEM")
}

// readLeaf takes from the uploaded certificate what custom and platform certificates both report.
func readLeaf(c *call, sent submission, next *entity) (*x509.Certificate, error) {
	leaf, err := firstCertificate(sent, "cert_blob")
	if err != nil {
		return nil, err
	}
	key := c.account.keyFor(leaf.PublicKey)
	if key == nil {
		return nil, invalidEntity("No private key matches the certificate: upload the key first")
	}
	if len(leaf.DNSNames) == 0 {
		return nil, invalidEntity("The certificate names no domain")
	}
	next.related[privateKeyType], next.related[toDomains.name] = []string{key.id}, renderEach(leaf.DNSNames, strings.ToLower)
	maps.Copy(next.attributes, wire{"not_before": leaf.NotBefore.Format(millisecondTime), "not_after": leaf.NotAfter.Format(millisecondTime), "replace": false})
	return leaf, nil
}

var certificates = &entityKind{
	path: "/tls/certificates", wireType: certificateType, noun: "certificate", methods: allWrites, hasUpdatedAt: true,
	relationships: []relationship{toDomains},
	release:       refuseWhileActive(certificateType),
	filters: map[string]func(*account, *entity) bool{
		"in_use": func(a *account, e *entity) bool { return len(a.referrers(activationType, certificateType, e.id)) > 0 },
	},
	save: func(c *call, sent submission, _, next *entity) error {
		leaf, err := readLeaf(c, sent, next)
		if err != nil {
			return err
		}
		for _, id := range c.account.referrers(activationType, certificateType, next.id) {
			if activation, _ := c.account.entities(activationType).get(id); !covers(next.related[toDomains.name], activation.one(tlsDomainType)) {
				return invalidEntity("The new certificate lacks a domain that is active")
			}
		}
		maps.Copy(next.attributes, wire{
			"name":      cmp.Or(sent.Attributes["name"].text, leaf.Subject.CommonName, leaf.DNSNames[0]),
			"issued_to": leaf.Subject.CommonName, "issuer": leaf.Issuer.CommonName,
			"serial_number": leaf.SerialNumber.String(), "signature_algorithm": leaf.SignatureAlgorithm.String(),
		})
		return nil
	},
}

var platformCertificates = &entityKind{
	path: "/tls/bulk/certificates", wireType: platformCertificateType, noun: "certificate", methods: allWrites, hasUpdatedAt: true, createStatus: http.StatusOK,
	relationships: []relationship{toMany(configurationType), toDomains},
	save: func(c *call, sent submission, prior, next *entity) error {
		if prior == nil {
			ids, _ := sent.ids("tls_configurations")
			if !slices.ContainsFunc(c.account.entities(configurationType).inOrder(), func(e *entity) bool {
				return e.attributes["bulk"] == true && slices.Equal(ids, []string{e.id})
			}) {
				return invalidEntity("One configuration for Platform TLS is required")
			}
			next.related["tls_configurations"] = ids
		}
		if _, err := firstCertificate(sent, "intermediates_blob"); err != nil {
			return err
		}
		_, err := readLeaf(c, sent, next)
		return err
	},
}
