package emulator

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/rsa"
	"crypto/sha1" //nolint:gosec // The API names keys by SHA-1.
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"maps"
	"net/http"
)

var privateKeys = &entityKind{
	path: "/tls/private_keys", wireType: privateKeyType, noun: "private key", methods: []string{http.MethodPost, http.MethodDelete},
	save: savePrivateKey,
	echo: func(out wire) { out["attributes"].(wire)["created_at"] = nil },
	release: func(c *call, key *entity) error {
		if c.account.anyCertificateUses(key) {
			return invalidEntity("The key is in use by a certificate")
		}
		return nil
	},
}

func (a *account) anyCertificateUses(key *entity) bool {
	return a.anyRefersTo(certificateType, privateKeyType, key.id) || a.anyRefersTo(platformCertificateType, privateKeyType, key.id)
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
