package emulator

import (
	"net/http"
	"slices"
	"strings"
)

const (
	commonLogFormat = `%h %l %u %t "%r" %>s %b`
	// jsonLogFormat stands in for the long JSON defaults, which differ by type.
	jsonLogFormat = `{"timestamp":"%{begin:%Y-%m-%dT%H:%M:%S}t","client_ip":"%h","request":"%m","url":"%U","status":%>s}`
)

// loggingType is what sets one type of logging endpoint apart.
type loggingType struct {
	name      string
	json      bool // its default format is JSON
	fields    []schema
	settle    []func(*write) error
	embedding embedding
}

var (
	messageType   = text("message_type").or("blank").oneOf("blank", "classic", "loggly", "logplex")
	logCodec      = text("compression_codec").oneOf("zstd", "snappy", "gzip")
	logGzipLevel  = digits("gzip_level").or("0").between(0, 9).echoed()
	unusedKey     = text("public_key").readOnly()
	logUseTLS     = flag("use_tls").or("0")
	logTLS        = texts("tls_ca_cert", "tls_client_cert", "tls_client_key", "tls_hostname")
	logBatching   = schema{number("request_max_bytes").or("0"), number("request_max_entries").or("0")}
	logAWSAccess  = append(texts("access_key", "secret_key"), text("iam_role").checked(checkRoleARN))
	logHostFields = texts("address", "hostname", "ipv4")
	logFileSize   = number("file_max_bytes").or("0").checked(checkFileSize)
	// logFiles is shared by the types that write files. A type may declare one of these again.
	logFiles = schema{
		messageType, logCodec, logGzipLevel, text("path"), text("public_key"),
		digits("period").or("3600").echoed(),
		text("timestamp_format").or("%Y-%m-%dT%H:%M:%S.000"),
	}
)

func logPort(fallback string) field { return digits("port").or(fallback).between(0, 65535).echoed() }

var loggingTypes = []loggingType{
	{name: "azureblob", fields: []schema{logFiles, texts("account_name", "container", "sas_token"), {logFileSize}}},
	{name: "bigquery", json: true, fields: []schema{
		texts("account_name", "dataset", "project_id", "table", "template_suffix", "user"),
		{text("secret_key").normalized(func(key string) string { return trimEnd(strings.ReplaceAll(key, `\n`, "\n")) })},
	}},
	{name: "cloudfiles", fields: []schema{logFiles, texts("access_key", "bucket_name", "region", "user")}},
	{name: "datadog", json: true, fields: []schema{{text("token"), text("region").or("US")}}},
	{name: "digitalocean", fields: []schema{
		logFiles, texts("access_key", "bucket_name", "secret_key"),
		{text("domain").or("nyc3.digitaloceanspaces.com"), text("redundancy").readOnly()},
	}},
	{name: "elasticsearch", json: true, fields: []schema{logTLS, logBatching, texts("index", "password", "pipeline", "url", "user")}},
	{name: "ftp", settle: []func(*write) error{settleAddress}, fields: []schema{logFiles, logHostFields, texts("password", "user"), {logPort("21")}}},
	{name: "gcs", fields: []schema{logFiles, texts("account_name", "bucket_name", "project_id", "secret_key", "user"), {text("path").or("/")}}},
	{name: "grafanacloudlogs", json: true, fields: []schema{texts("index", "token", "url", "user"), {messageType.unreported()}}},
	{name: "heroku", fields: []schema{texts("token", "url")}},
	{name: "honeycomb", json: true, fields: []schema{texts("dataset", "token")}},
	{name: "https", fields: []schema{logTLS, logBatching, texts("content_type", "header_name", "header_value", "url"), {
		messageType, logCodec,
		number("gzip_level").or("0").between(0, 9),
		number("period").or("5"),
		digits("json_format").or("0").oneOf("0", "1", "2"),
		text("method").or("POST").oneOf("POST", "PUT"),
		boolean("add_batch_size_header").or("0").readOnly(),
	}}},
	{name: "kafka", fields: []schema{logTLS, texts("brokers", "password", "topic", "user"), {
		logUseTLS,
		text("auth_method").oneOf("plain", "scram-sha-256", "scram-sha-512"),
		text("compression_codec").oneOf("gzip", "snappy", "lz4"),
		boolean("parse_log_keyvals"),
		number("request_max_bytes").or("0"),
		digits("required_acks").or("1").oneOf("1", "0", "-1"),
	}}},
	{name: "kinesis", json: true, settle: []func(*write) error{checkAWSAccess}, fields: []schema{logAWSAccess, texts("region", "topic")}},
	{name: "logentries", fields: []schema{texts("region", "token"), {logPort("20000"), logUseTLS, unusedKey, text("hostname").readOnly()}}},
	{name: "loggly", fields: []schema{{text("token"), unusedKey}}},
	{name: "logshuttle", fields: []schema{texts("token", "url")}},
	{name: "newrelic", json: true, fields: []schema{{text("token"), text("region").or("US").checked(checkNewRelicRegion)}}},
	{name: "newrelicotlp", json: true, fields: []schema{texts("region", "token", "url")}},
	{name: "openstack", fields: []schema{logFiles, texts("access_key", "bucket_name", "url", "user")}},
	{name: "papertrail", fields: []schema{{text("address"), logPort("514"), unusedKey}}},
	{name: "pubsub", fields: []schema{texts("account_name", "project_id", "topic", "user"), {text("secret_key").trimmed()}}},
	{
		name: "s3", settle: []func(*write) error{checkAWSAccess},
		embedding: embedding{key: "s3s", omitEmpty: true, unseenFields: []string{
			"acl", "compression_codec", "file_max_bytes", "iam_role", "log_processing_region",
		}},
		fields: []schema{
			logFiles, logAWSAccess, {logFileSize},
			texts("acl", "bucket_name", "domain", "redundancy", "server_side_encryption", "server_side_encryption_kms_key_id"),
		},
	},
	{name: "scalyr", fields: []schema{{text("token"), text("project_id").or("logplex"), text("region").or("US")}}},
	{name: "sftp", fields: []schema{logFiles, texts("address", "password", "ssh_known_hosts", "user"), {
		logPort("22"), text("secret_key").trimmed(), number("gzip_level").or("0").between(0, 9),
	}}},
	{name: "splunk", fields: []schema{logTLS, logBatching, texts("token", "url"), {logUseTLS}}},
	{name: "sumologic", fields: []schema{{text("url"), messageType, text("address").unreported()}}},
	{
		name: "syslog", settle: []func(*write) error{settleAddress},
		embedding: embedding{key: "syslogs", omitEmpty: true, unseenFields: []string{"log_processing_region", "tls_client_cert", "tls_client_key"}},
		fields: []schema{logTLS, logHostFields, {
			text("token"), text("tls_ca_cert").trimmed(), logPort("514"), logUseTLS, messageType, unusedKey,
		}},
	},
}

func loggingKinds() []*kind {
	var declared []*kind
	for _, t := range loggingTypes {
		declared = append(declared, t.kind())
	}
	return declared
}

func (t loggingType) kind() *kind {
	format := commonLogFormat
	if t.json {
		format = jsonLogFormat
	}
	// Every type goes by the name of syslog in errors.
	k := &kind{
		path: "logging/" + t.name, model: "syslog", namespace: "logging_syslog", versionAsDigits: true,
		embedding: t.embedding, settle: t.settle,
		fields: schema{
			nameField,
			text("format").or(format).maxLength(12288),
			digits("format_version").or("2").oneOf("1", "2"),
			text("log_processing_region").or("none").oneOf("none", "eu", "us"),
			text("placement").oneOf("none").neverEmpty(),
			strictCondition("response").or(""),
		},
	}
	for _, f := range slices.Concat(t.fields...) {
		k.fields = append(slices.DeleteFunc(k.fields, func(earlier field) bool { return earlier.name == f.name }), f)
	}
	if slices.ContainsFunc(k.fields, func(f field) bool { return f.name == "gzip_level" }) {
		k.settle, k.echo = append(slices.Clone(t.settle), settleCompression), echoResetGzipLevel
	}
	return k
}

// settleCompression lets a request set one of the two ways to compress, and resets the other.
func settleCompression(w *write) error {
	setsCodec := w.params["compression_codec"].text != ""
	setsLevel := w.params["gzip_level"].text != ""
	switch {
	case setsCodec && setsLevel:
		return classicError(http.StatusBadRequest, "'compression_codec' and 'gzip_level' cannot be set simultaneously", "")
	case setsCodec:
		w.next.values["gzip_level"] = "0"
	case setsLevel:
		delete(w.next.values, "compression_codec")
	}
	return nil
}

// echoResetGzipLevel answers an update of the codec with a level of 0 if that reset one, else null.
func echoResetGzipLevel(w *write, out wire) {
	if w.params["compression_codec"].text == "" {
		return
	}
	out["gzip_level"] = nil
	if atoi(w.prior.values["gzip_level"]) != 0 {
		out["gzip_level"] = 0
	}
}

func checkAWSAccess(w *write) error {
	values := w.next.values
	hasKeys := values["access_key"] != "" || values["secret_key"] != ""
	if hasKeys && values["iam_role"] != "" {
		return classicError(http.StatusBadRequest, "'iam_role' can't be used when 'access_key' or 'secret_key' are provided", "")
	}
	return nil
}

func checkRoleARN(_, arn string) error {
	if strings.Count(arn, ":") < 5 {
		return badRequest("invalid IAM Role ARN %s: ARNs must have six colon-separated components", arn)
	}
	return nil
}

func checkFileSize(name, value string) error {
	const smallest = 1 << 20
	if size := atoi(value); size != 0 && size < smallest {
		return badRequest("'%s' must be 0 or at least %d", name, smallest)
	}
	return nil
}

func checkNewRelicRegion(_, region string) error {
	if !strings.EqualFold(region, "US") && !strings.EqualFold(region, "EU") {
		return badRequest("unrecognized region %s", region)
	}
	return nil
}
