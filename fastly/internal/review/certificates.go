package review

import (
	"crypto/sha256"
	"crypto/x509"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"terraform-provider-fastly/fastly/internal/pemtext"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/harm"
	"terraform-provider-fastly/fastly/internal/review/report"
)

func certificatesIn(value planjson.Value) []*x509.Certificate {
	if !strings.Contains(value.Text(), "-----BEGIN CERTIFICATE-----") {
		return nil
	}
	return pemtext.Certificates(value.Text())
}

func namesOf(certificate *x509.Certificate) []string {
	if len(certificate.DNSNames) == 0 {
		return []string{certificate.Subject.CommonName}
	}
	return certificate.DNSNames
}

// describeCertificates gives what a reviewer can use in the place of PEM text.
func describeCertificates(certificates []*x509.Certificate) (texts []string) {
	for _, each := range certificates {
		sum := sha256.Sum256(each.Raw)
		texts = append(texts, fmt.Sprintf("%s until %s (SHA-256 %x)", strings.Join(namesOf(each), " "), each.NotAfter.UTC().Format(time.DateOnly), sum[:8]))
	}
	return texts
}

// tlsNames returns the names for which one side of a resource serves TLS. An import has no PEM text, but has the names that Fastly read from it.
func tlsNames(side planjson.Value, arguments []string) (names harm.Values) {
	for _, argument := range arguments {
		value := side.Member(argument)
		if certificates := certificatesIn(value); certificates != nil {
			names.Texts = slices.Clone(namesOf(certificates[0]))
		} else if !strings.ContainsAny(value.Text(), " \n") {
			names = valuesAt(value, "")
		}
		if names.Texts != nil || names.Unknown {
			break
		}
	}
	if names.Texts == nil && arguments != nil && side.Member(arguments[0]).HasPlaceholder() {
		names.Texts = textsOf(side.Member(arguments[0]))
	}
	for i, name := range names.Texts {
		names.Texts[i] = strings.ToLower(strings.TrimSuffix(name, "."))
	}
	return names
}

// serves is false of a certificate, which by itself serves nothing.
func serves(resourceType string) bool { return harm.Types[resourceType].Serves }

// serversOfNames has the resources that serve TLS for each name after the apply.
func serversOfNames(resources iter.Seq[*resource]) map[string][]*resource {
	servers := map[string][]*resource{}
	for r := range resources {
		for _, name := range tlsNames(r.after, harm.Types[r.Type].TLSNames).Texts {
			servers[name] = append(servers[name], r)
		}
	}
	return servers
}

func (r *resource) warnOfLostNames(arguments []string) {
	had, has := tlsNames(r.before, arguments), tlsNames(r.after, arguments)
	ownIDs := []string{r.before.Member("id").Text(), r.before.Member("certificate_id").Text()}
	isActivation := r.before.Member("domain").Text() != ""
	servesWithoutThis := func(other *resource) bool {
		certificate := other.after.Member("certificate_id").Text()
		if isActivation {
			return other.Type == r.Type
		}
		return certificate == "" || !slices.Contains(ownIDs, certificate)
	}
	var gone []string
	for _, name := range harm.Without(had.Texts, has.Texts) {
		_, parent, _ := strings.Cut(name, ".")
		if (isActivation || !slices.Contains(has.Texts, "*."+parent)) && !slices.ContainsFunc(r.plan.tlsServers()[name], servesWithoutThis) {
			gone = append(gone, report.Quote(name))
		}
	}
	names := enumerate(gone)
	if slices.ContainsFunc(arguments, r.marks.hasAttribute) {
		names = "names that are marked as sensitive"
	}
	switch {
	case gone == nil:
	case has.Unknown:
		r.warn(report.DomainRemoved, "Its names are not known until apply, so TLS may no longer be served for %s.", names)
	default:
		r.warn(report.DomainRemoved, "TLS is no longer served for %s.", names)
	}
}
