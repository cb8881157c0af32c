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
	path: "/tls/private_keys", typeName: privateKeyType, noun: "private key",
	writeMethods:     []string{http.MethodPost, http.MethodDelete},
	save:             savePrivateKey,
	adjustWriteReply: func(out jsonObject) { out["attributes"].(jsonObject)["created_at"] = nil },
	beforeDelete: func(c *call, key *entity) error {
		if c.account.anyCertificateUses(key) {
			return jsonAPIBadRequest("The key is in use by a certificate")
		}
		return nil
	},
}

func (a *account) anyCertificateUses(key *entity) bool {
	return a.anyRefersTo(certificateType, privateKeyType, key.id) || a.anyRefersTo(platformCertificateType, privateKeyType, key.id)
}

func savePrivateKey(c *call, sent requestData, _, next *entity) error {
	public := publicKeyOf(sent.Attributes["key"].text)
	switch public := public.(type) {
	case *rsa.PublicKey:
		next.attributes["key_type"], next.attributes["key_length"] = "RSA", public.N.BitLen()
	case *ecdsa.PublicKey:
		next.attributes["key_type"], next.attributes["key_length"] = "ECDSA", public.Params().BitSize
	default:
		return jsonAPIBadRequest("key is not an RSA or ECDSA private key in PEM")
	}
	if c.account.privateKeyFor(public) != nil {
		return jsonAPIBadRequest("The key already exists")
	}
	maps.Copy(next.attributes, jsonObject{"name": orNull(sent.Attributes["name"].text), "replace": false, "public_key_sha1": fingerprint(public)})
	return nil
}

func publicKeyOf(text string) crypto.PublicKey {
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

// fingerprint computes public_key_sha1. It hashes the PEM text of the public key, because that reproduces
// the values in the recordings.
func fingerprint(public crypto.PublicKey) string {
	// The error is ignored because a key of an unknown type then gets a fingerprint that matches no stored
	// key.
	der, _ := x509.MarshalPKIXPublicKey(public)
	sum := sha1.Sum(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der})) //nolint:gosec // The hash only identifies the key, and signs nothing.
	return hex.EncodeToString(sum[:])
}

func (a *account) privateKeyFor(public crypto.PublicKey) *entity {
	wanted := fingerprint(public)
	for _, key := range a.entities(privateKeyType).inCreationOrder() {
		if key.attributes["public_key_sha1"] == wanted {
			return key
		}
	}
	return nil
}
