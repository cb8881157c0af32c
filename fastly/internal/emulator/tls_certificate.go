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

func firstCertificate(sent requestData, attribute string) (*x509.Certificate, error) {
	if block, _ := pem.Decode([]byte(sent.Attributes[attribute].text)); block != nil {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			return certificate, nil
		}
	}
	return nil, jsonAPIBadRequest(attribute + " is not a certificate in PEM")
}

// applyLeafCertificate parses the uploaded certificate, finds its private key, and sets on next the values
// that custom and platform certificates both report.
func applyLeafCertificate(c *call, sent requestData, next *entity) (*x509.Certificate, error) {
	leaf, err := firstCertificate(sent, "cert_blob")
	if err != nil {
		return nil, err
	}
	key := c.account.privateKeyFor(leaf.PublicKey)
	if key == nil {
		return nil, jsonAPIBadRequest("No private key matches the certificate: upload the key first")
	}
	if len(leaf.DNSNames) == 0 {
		return nil, jsonAPIBadRequest("The certificate names no domain")
	}
	next.related[privateKeyType], next.related[domainsRelationship.name] = []string{key.id}, mapSlice(leaf.DNSNames, strings.ToLower)
	maps.Copy(next.attributes, jsonObject{
		"not_before": leaf.NotBefore.Format(millisecondTime), "not_after": leaf.NotAfter.Format(millisecondTime), "replace": false,
	})
	return leaf, nil
}

var certificates = &entityKind{
	path: "/tls/certificates", typeName: certificateType, noun: "certificate",
	writeMethods: allWriteMethods, hasUpdatedAt: true,
	relationships: []relationship{domainsRelationship},
	beforeDelete:  refuseWhileActivationUses(certificateType),
	filters: map[string]func(*account, *entity) bool{
		"in_use": func(a *account, e *entity) bool { return a.anyRefersTo(activationType, certificateType, e.id) },
	},
	save: func(c *call, sent requestData, _, next *entity) error {
		leaf, err := applyLeafCertificate(c, sent, next)
		if err != nil {
			return err
		}
		if !c.account.coversItsActiveDomains(next) {
			return jsonAPIBadRequest("The new certificate lacks a domain that is active")
		}
		maps.Copy(next.attributes, jsonObject{
			"name":      cmp.Or(sent.Attributes["name"].text, leaf.Subject.CommonName, leaf.DNSNames[0]),
			"issued_to": leaf.Subject.CommonName, "issuer": leaf.Issuer.CommonName,
			"serial_number": leaf.SerialNumber.String(), "signature_algorithm": leaf.SignatureAlgorithm.String(),
		})
		return nil
	},
}

// coversItsActiveDomains reports whether a certificate covers the domain of every activation that
// uses it. An update replaces the certificate's names, so it could drop one of those domains.
func (a *account) coversItsActiveDomains(certificate *entity) bool {
	for _, activation := range a.referringTo(activationType, certificateType, certificate.id) {
		if !coversDomain(certificate.related[domainsRelationship.name], activation.relatedID(tlsDomainType)) {
			return false
		}
	}
	return true
}

var platformCertificates = &entityKind{
	path: "/tls/bulk/certificates", typeName: platformCertificateType, noun: "certificate",
	writeMethods: allWriteMethods, hasUpdatedAt: true, createStatus: http.StatusOK,
	relationships: []relationship{toMany(configurationType), domainsRelationship},
	save: func(c *call, sent requestData, prior, next *entity) error {
		if prior == nil {
			ids, _ := sent.relatedIDs("tls_configurations")
			if len(ids) != 1 || !c.account.isPlatformConfiguration(ids[0]) {
				return jsonAPIBadRequest("One configuration for Platform TLS is required")
			}
			next.related["tls_configurations"] = ids
		}
		if _, err := firstCertificate(sent, "intermediates_blob"); err != nil {
			return err
		}
		_, err := applyLeafCertificate(c, sent, next)
		return err
	},
}

// isPlatformConfiguration accepts any of Options.TLSConfigurations, because an ID does not say what it is for.
func (a *account) isPlatformConfiguration(id string) bool {
	configuration := a.entities(configurationType).get(id)
	return configuration != nil && configuration.attributes["bulk"] == true || slices.Contains(a.addedTLSConfigurations, id)
}
