package catalog

import (
	"errors"
	"strconv"
	"strings"
)

// The kinds that are attributes of the resource itself.
const (
	Service  = "service"
	Settings = "settings"
	HTTP3    = "http3"
)

var service = Kind{
	Name: Service, Shape: TopLevel, Versionless: true,
	Fields: Fields{
		text(NameField, "Name of the service. A change takes effect at once.").required().withRole(Immediate).validatedBy(func(v Value) error {
			if strings.TrimSpace(v.Text) == "" {
				return errors.New("may not be blank")
			}
			return nil
		}),
		text("comment", "Note on the service. A change takes effect at once.").defaultText("Managed by Terraform").withRole(Immediate),
		text("version_comment", "Note on the version. Changing only this makes no new version.").withRole(Immediate),
	},
}

var settings = Kind{
	Name: Settings, Shape: TopLevel, Only: Delivery, Path: "settings", DetailsKey: "settings",
	Doc: "The general settings of a delivery service.",
	Fields: Fields{
		text("default_host", "Host header to send to every origin.").sentAs("general.default_host"),
		number("default_ttl", "How long to cache a response that does not say, in seconds.").defaultNumber(3600).sentAs("general.default_ttl"),
		boolean("stale_if_error", "Serve a stale object when the origin fails.").sentAs("general.stale_if_error").with(func(f *Field) {
			f.toWire = func(v Value) any { return strconv.FormatBool(v.Bool) }
		}),
		number("stale_if_error_ttl", "How long a stale object may be served when the origin fails, in seconds.").defaultNumber(43200).sentAs("general.stale_if_error_ttl"),
	},
}

var http3 = Kind{
	Name: HTTP3, Shape: TopLevel, Only: Delivery, Path: "http3",
	Fields: Fields{boolean(HTTP3, "Offer HTTP/3 to clients.")},
}

var domain = Kind{
	Name: "domain", Path: "domain", DetailsKey: "domains",
	Doc: "A host name that the service answers to.",
	Fields: Fields{
		name.comparedAs(strings.ToLower).with(func(f *Field) { f.Doc = "The host name, in any case." }),
		text("comment", "Note on the domain."),
	},
}
