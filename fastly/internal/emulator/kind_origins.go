package emulator

import (
	"net/netip"
	"slices"
	"strings"
)

var healthcheckKind = &kind{
	path: "healthcheck", modelName: "Healthcheck", namespace: "healthcheck",
	details: detailsLayout{key: "healthchecks", onCompute: true, unrecordedFields: []string{"headers"}},
	fields: slices.Concat(texts("host", "path", "method"), schema{
		nameField, commentField,
		text("http_version").withDefault("1.1"),
		list("headers").normalizedBy(normalizeHealthcheckHeaders),
		number("check_interval").between(1000, 3600000),
		number("expected_response"), number("initial"), number("threshold"), number("timeout"), number("window"),
	}),
	// The reply to an update shows the headers as they were sent, not as they are stored.
	adjustUpdateReply: func(w *objectWrite, out jsonObject) {
		if sent := w.params["headers"].text; sent != "" {
			out["headers"] = decodeList(sent)
		}
	},
}

func normalizeHealthcheckHeaders(encoded string) string {
	headers := decodeList(encoded)
	for i, header := range headers {
		if name, value, found := strings.Cut(header, ":"); found {
			headers[i] = strings.TrimSpace(name) + ": " + strings.TrimSpace(value)
		}
	}
	slices.Sort(headers)
	return encodeList(headers)
}

var backendKind = &kind{
	path: "backend", modelName: "Backend", namespace: "backend",
	details: detailsLayout{key: "backends", onCompute: true, unrecordedFields: []string{
		"keepalive_time", "max_lifetime", "max_use", "prefer_ipv6", "share_key",
		"tcp_keepalive_enable", "tcp_keepalive_interval", "tcp_keepalive_probes", "tcp_keepalive_time",
	}},
	fields: slices.Concat(textsWithEmptyAsNull(
		"hostname", "ipv4", "ipv6", "override_host", "client_cert", "min_tls_version", "max_tls_version",
		"ssl_ca_cert", "ssl_cert_hostname", "ssl_ciphers", "ssl_client_cert", "ssl_client_key", "ssl_hostname", "ssl_sni_hostname",
	), schema{
		nameField, commentField,
		text("address").required().normalizedBy(canonicalAddress).checkedBy(checkNoFinalDot),
		text("shield"),
		number("port").withDefault("80").between(0, 65535),
		number("weight").withDefault("100"),
		number("max_conn").withDefault("200"),
		number("error_threshold").withDefault("0"),
		number("connect_timeout").withDefault("1000"),
		number("first_byte_timeout").withDefault("15000"),
		number("between_bytes_timeout").withDefault("10000"),
		number("fetch_timeout").omittedFromReplies(),
		number("keepalive_time"), number("max_lifetime"), number("max_use"),
		boolean("tcp_keepalive_enable"), number("tcp_keepalive_interval"), number("tcp_keepalive_probes"), number("tcp_keepalive_time"),
		boolean("auto_loadbalance").withDefault("0"),
		boolean("prefer_ipv6").withDefault("0"),
		boolean("use_ssl").withDefault("0"),
		boolean("ssl_check_cert").withDefault("1"),
		text("share_key").emptyAsNull().matching(`^[A-Za-z0-9]+$`, "'share_key' must be alphanumeric"),
		text("healthcheck").refersTo(healthcheckKind).keepsEmpty(),
		conditionField("request").withDefault(""),
	}),
	normalize: []func(*objectWrite) error{normalizeAddress, preferIPv6OnCompute, inferUseSSLFromPort, dropZeroConnectionLimits},
	afterSave: func(w *objectWrite) {
		if w.renames() {
			unlinkBackend(w.call, w.prior)
		}
	},
	afterDelete: unlinkBackend,
	adjustReply: func(c *call, _ *version, _ *object, out jsonObject) {
		if c.options.WithholdClientKeys {
			out["ssl_client_key"] = nil
		}
	},
}

func textsWithEmptyAsNull(names ...string) schema {
	return mapSlice(texts(names...), field.emptyAsNull)
}

func checkNoFinalDot(name, value string) error {
	if strings.HasSuffix(value, ".") {
		return badRequest("Invalid %s '%s'", name, value)
	}
	return nil
}

// dropZeroConnectionLimits stores a max_use or a max_lifetime of 0 as null, unlike any other number.
func dropZeroConnectionLimits(w *objectWrite) error {
	for _, name := range []string{"max_use", "max_lifetime"} {
		if w.next.values[name] == "0" {
			delete(w.next.values, name)
		}
	}
	return nil
}

func canonicalAddress(address string) string {
	if ip, err := netip.ParseAddr(address); err == nil {
		return ip.String()
	}
	return address
}

// normalizeAddress keeps address consistent with hostname, ipv4 and ipv6. A request may give the address in
// any of the four fields. It is stored in address and in whichever of the other three fits its form.
func normalizeAddress(w *objectWrite) error {
	values := w.next.values
	for _, alias := range []string{"hostname", "ipv4", "ipv6"} {
		if !w.params.has("address") && w.params[alias].text != "" {
			values["address"] = w.params[alias].text
		}
		delete(values, alias)
	}
	address := values["address"]
	switch ip, err := netip.ParseAddr(address); {
	case err != nil:
		values["hostname"] = address
	case ip.Is4():
		values["ipv4"] = address
	default:
		values["ipv6"] = address
	}
	return nil
}

// preferIPv6OnCompute turns prefer_ipv6 on for a new backend of a Compute service, unless the request
// sets it.
func preferIPv6OnCompute(w *objectWrite) error {
	if w.prior == nil && w.service.isCompute() && !w.params.has("prefer_ipv6") {
		w.next.values["prefer_ipv6"] = "1"
	}
	return nil
}

// inferUseSSLFromPort sets use_ssl for a request that sets the port to 443 or 80 and leaves use_ssl out.
func inferUseSSLFromPort(w *objectWrite) error {
	if w.params.has("port") && !w.params.has("use_ssl") {
		switch w.next.values["port"] {
		case "443":
			w.next.values["use_ssl"] = "1"
		case "80":
			w.next.values["use_ssl"] = "0"
		}
	}
	return nil
}
