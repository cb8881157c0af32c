package emulator

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"maps"
	"net/http"
	"slices"
	"strings"
)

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
