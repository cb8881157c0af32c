package emulator

import (
	"cmp"
)

var mutualAuthentications = &entityKind{
	path: "/tls/mutual_authentications", wireType: mutualType, noun: "mutual authentication", methods: allWrites, hasUpdatedAt: true, defaultPageSize: 100,
	relationships: []relationship{referredBy(activationType, mutualType)},
	release:       refuseWhileActive(mutualType),
	save: func(_ *call, sent submission, prior, next *entity) error {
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
