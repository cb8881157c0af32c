package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// The kinds that say where requests go.
const (
	Backend  = "backend"
	Director = "director"
)

var shield = text("shield", "Code of the Fastly POP that shields the origin.").defaultEmpty()

var backend = Kind{
	Name: Backend, Path: "backend", DetailsKey: "backends",
	Doc: "An origin server.",
	Fields: Fields{
		name,
		text("address", "Host name or IP address of the origin.").required().comparedAs(canonicalAddress),
		number("port", "Port of the origin.").defaultNumber(80),
		boolean("use_ssl", "Connect with TLS."),
		boolean("prefer_ipv6", "Try IPv6 before IPv4.").changedOnCompute(Field.defaultTrue),
		text("override_host", "Host header to send in place of the client's.").defaultEmpty().omitEmpty(),
		shield,
		text("healthcheck", "Name of the `healthcheck` that watches the origin.").defaultEmpty().refersTo("healthcheck"),
		boolean("auto_loadbalance", "Share requests with the other backends that set this.").onlyOn(Delivery),
		number("weight", "Share of the balanced requests, relative to the other backends.").defaultNumber(100),
		number("connect_timeout", "Longest wait for a connection, in milliseconds.").defaultNumber(1000),
		number("first_byte_timeout", "Longest wait for the first byte, in milliseconds.").defaultNumber(15000),
		number("between_bytes_timeout", "Longest wait between bytes, in milliseconds.").defaultNumber(10000),
		number("error_threshold", "Number of errors after which the origin counts as down; 0 for never.").defaultEmpty(),
		number("max_conn", "Most connections open at once.").defaultNumber(200),
		number("keepalive_time", "How long an idle connection stays open, in seconds.").keptWhenOmitted().omitEmpty(),
		number("max_lifetime", "How long one connection may be reused, in milliseconds; 0 for no limit.").defaultEmpty().atLeast(0).omitEmpty(),
		number("max_use", "Most requests on one connection; 0 for no limit.").defaultEmpty().atLeast(0).omitEmpty(),
		text("share_key", "Key under which identical backends of several services share health checks.").defaultEmpty().omitEmpty(),
		text("min_tls_version", "Oldest TLS version to accept, such as `1.2`.").defaultEmpty().omitEmpty(),
		text("max_tls_version", "Newest TLS version to accept, such as `1.3`.").defaultEmpty().omitEmpty(),
		boolean("ssl_check_cert", "Verify the origin's certificate.").defaultTrue(),
		text("ssl_cert_hostname", "Name that the origin's certificate must have.").defaultEmpty().omitEmpty(),
		text("ssl_sni_hostname", "Name to send in the TLS handshake.").defaultEmpty().omitEmpty(),
		text("ssl_ciphers", "Ciphers to offer, as an OpenSSL list.").defaultEmpty().omitEmpty(),
		pem("ssl_ca_cert", "Authority that signed the origin's certificate").defaultEmpty().omitEmpty(),
		pem("ssl_client_cert", "Certificate to show the origin").defaultEmpty().omitEmpty(),
		// One sensitive field would make Terraform hide every backend in every plan.
		text("ssl_client_key", "Private key of `ssl_client_cert`, in PEM format. State and the plan's diff hold only its SHA-256 fingerprint.").
			defaultEmpty().omitEmpty().comparedAs(Fingerprint).with(func(f *Field) { f.Secrecy = Fingerprinted }),
		requestCondition.onlyOn(Delivery),
		inline("condition", requestCondition).onlyOn(Delivery),
	},
}

// canonicalAddress allows for Fastly rewriting an IPv6 address.
func canonicalAddress(text string) string {
	if address, err := netip.ParseAddr(text); err == nil {
		return address.String()
	}
	return text
}

var fingerprintPattern = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// IsFingerprint tells a fingerprint from the key that it stands for.
func IsFingerprint(text string) bool { return fingerprintPattern.MatchString(text) }

// Fingerprint is a stored format. It returns a fingerprint unchanged, because one can come back as configuration.
func Fingerprint(key string) string {
	if key = trimmedLines(key); key == "" || IsFingerprint(key) {
		return key
	}
	sum := sha256.Sum256([]byte(key))
	return "sha256:" + hex.EncodeToString(sum[:])
}

var healthcheck = Kind{
	Name: "healthcheck", Path: "healthcheck", DetailsKey: "healthchecks",
	Doc: "A request that Fastly repeats to learn whether an origin is up.",
	Fields: Fields{
		name,
		text("host", "Host header of the check.").required(),
		text("path", "Path to request.").required(),
		text("method", "HTTP method of the check.").defaultText("HEAD"),
		text("http_version", "HTTP version of the check, `1.0` or `1.1`.").defaultText("1.1"),
		set("headers", "More headers to send, each as `Name: value`.").omitEmpty().with(headerLines),
		number("expected_response", "Status code of a healthy answer.").defaultNumber(200),
		number("check_interval", "Time between checks, in milliseconds.").defaultNumber(5000),
		number("timeout", "Longest wait for an answer, in milliseconds.").defaultNumber(5000),
		number("window", "Number of recent checks that count.").defaultNumber(5),
		number("threshold", "Number of checks in the window that must pass.").defaultNumber(3),
		number("initial", "Number of checks taken as passed when a version is loaded.").defaultNumber(3),
	},
}

// headerLines travel as one JSON array in a string, and come back respaced.
func headerLines(f *Field) {
	joined := func(lines []string, separator string) []string {
		respaced := make([]string, len(lines))
		for i, line := range lines {
			name, value, _ := strings.Cut(line, ":")
			respaced[i] = strings.TrimSpace(name) + separator + strings.TrimSpace(value)
		}
		return respaced
	}
	f.canonical = func(v Value) Value { return Value{List: joined(v.List, ": ")} }
	f.toWire = func(v Value) any {
		array, _ := json.Marshal(joined(v.List, ":"))
		return string(array)
	}
	f.check = func(v Value) error {
		if slices.ContainsFunc(v.List, func(line string) bool { return !strings.Contains(line, ":") }) {
			return errors.New(`has an entry with no colon: write each as "Name: value"`)
		}
		return nil
	}
}

var director = Kind{
	Name: Director, Only: Delivery, Path: "director", DetailsKey: "directors",
	Doc: "A group of backends that share requests.",
	Fields: Fields{
		name,
		set("backends", "Names of the backends in the group.").required().refersTo(Backend).with(func(f *Field) { f.IsMembership = true }),
		number("type", "How to choose a backend: 1 at random, 3 by the object's hash, 4 by client.").defaultNumber(1).oneOf("1", "3", "4"),
		number("quorum", "Share of the group that must be up for it to count as up, in percent.").defaultNumber(75).between(0, 100),
		number("retries", "Number of backends to try after a failure.").defaultNumber(5),
		shield,
		text("comment", "Note on the director.").defaultEmpty(),
	},
}
