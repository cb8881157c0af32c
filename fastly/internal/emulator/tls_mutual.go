package emulator

import (
	"cmp"
)

var mutualAuthentications = &entityKind{
	path: "/tls/mutual_authentications", typeName: mutualAuthenticationType, noun: "mutual authentication",
	writeMethods: allWriteMethods, hasUpdatedAt: true, defaultPageSize: 100,
	relationships: []relationship{inverseOf(activationType, mutualAuthenticationType)},
	beforeDelete:  refuseWhileActivationUses(mutualAuthenticationType),
	save: func(_ *call, sent requestData, prior, next *entity) error {
		if prior == nil {
			next.attributes["name"], next.attributes["enforced"] = next.id, false
		}
		next.attributes["name"] = cmp.Or(sent.Attributes["name"].text, next.attributes["name"].(string))
		if sent.Attributes.has("enforced") {
			next.attributes["enforced"] = sent.Attributes["enforced"].text == "true"
		}
		_, err := firstCertificate(sent, "cert_bundle")
		return err
	},
}
