package emulator

import (
	"net/http"
	"slices"
	"strings"
)

const (
	commonLogFormat = `%h %l %u %t "%r" %>s %b`
	// jsonLogFormat stands in for Fastly's default JSON formats, which are long and differ between types of
	// endpoint.
	jsonLogFormat = `{"timestamp":"%{begin:%Y-%m-%dT%H:%M:%S}t","client_ip":"%h","request":"%m","url":"%U","status":%>s}`
)

// loggingType declares what one type of logging endpoint has in addition to the fields that all types share.
type loggingType struct {
	name              string
	defaultsToJSON    bool
	fields            []schema
	normalize         []func(*objectWrite) error
	details           detailsLayout
	adjustCreateReply func(*objectWrite, jsonObject)
}

var (
	logMessageType     = text("message_type").withDefault("blank").oneOf("blank", "classic", "loggly", "logplex")
	logCodec           = text("compression_codec").oneOf("zstd", "snappy", "gzip")
	logGzipLevel       = numberString("gzip_level").withDefault("0").between(0, 9).echoedAsNumber()
	logUnusedPublicKey = text("public_key").readOnly()
	logUseTLS          = booleanString("use_tls").withDefault("0")
	logTLS             = append(textsWithEmptyAsNull("tls_ca_cert", "tls_client_cert", "tls_client_key"), text("tls_hostname"))
	logBatching        = schema{number("request_max_bytes").withDefault("0"), number("request_max_entries").withDefault("0")}
	logAWSAccess       = append(texts("access_key", "secret_key"), text("iam_role").checkedBy(checkRoleARN))
	logHostFields      = texts("address", "hostname", "ipv4")
	logFileSize        = number("file_max_bytes").withDefault("0").checkedBy(checkFileSize)
	// logFileFields is shared by the types of endpoint that write files. A type overrides one of these
	// fields by declaring it again later in its list.
	logFileFields = schema{
		logMessageType, logCodec, logGzipLevel, text("path"), text("public_key"),
		numberString("period").withDefault("3600").echoedAsNumber(),
		text("timestamp_format").withDefault("%Y-%m-%dT%H:%M:%S.000"),
	}
)

func logPort(defaultValue string) field {
	return numberString("port").withDefault(defaultValue).between(0, 65535).echoedAsNumber()
}

var loggingTypes = []loggingType{
	{name: "azureblob", fields: []schema{logFileFields, texts("account_name", "container", "sas_token"), {logFileSize}}},
	{name: "bigquery", defaultsToJSON: true, normalize: []func(*objectWrite) error{keepGoogleAccount}, fields: []schema{
		texts("account_name", "dataset", "project_id", "table", "template_suffix", "user"),
		{text("secret_key").normalizedBy(func(key string) string { return trimEnd(strings.ReplaceAll(key, `\n`, "\n")) })},
	}},
	{name: "cloudfiles", fields: []schema{logFileFields, texts("access_key", "bucket_name", "region", "user")}},
	{name: "datadog", defaultsToJSON: true, fields: []schema{{text("token"), text("region").withDefault("US")}}},
	{name: "digitalocean", fields: []schema{
		logFileFields, texts("access_key", "bucket_name", "secret_key"),
		{text("domain").withDefault("nyc3.digitaloceanspaces.com"), text("redundancy").readOnly()},
	}},
	{name: "elasticsearch", defaultsToJSON: true, fields: []schema{logTLS, logBatching, texts("index", "password", "pipeline", "url", "user")}},
	{
		name: "ftp", normalize: []func(*objectWrite) error{normalizeAddress},
		fields: []schema{logFileFields, logHostFields, texts("password", "user"), {logPort("21")}},
	},
	{
		name: "gcs", normalize: []func(*objectWrite) error{keepGoogleAccount},
		fields: []schema{logFileFields, texts("account_name", "bucket_name", "project_id", "secret_key", "user"), {text("path").withDefault("/")}},
	},
	{name: "grafanacloudlogs", defaultsToJSON: true, fields: []schema{texts("index", "token", "url", "user"), {logMessageType.omittedFromReplies()}}},
	{name: "heroku", fields: []schema{texts("token", "url")}},
	{name: "honeycomb", defaultsToJSON: true, fields: []schema{texts("dataset", "token")}},
	{name: "https", fields: []schema{logTLS, logBatching, texts("content_type", "header_name", "header_value", "url"), {
		logMessageType, logCodec,
		number("gzip_level").withDefault("0").between(0, 9),
		number("period").withDefault("5"),
		numberString("json_format").withDefault("0").oneOf("0", "1", "2"),
		text("method").withDefault("POST").oneOf("POST", "PUT"),
		boolean("add_batch_size_header").withDefault("0").readOnly(),
	}}},
	{name: "kafka", adjustCreateReply: formatVersionAsNumber, fields: []schema{logTLS, texts("brokers", "password", "topic", "user"), {
		logUseTLS,
		text("auth_method").oneOf("plain", "scram-sha-256", "scram-sha-512").keepsEmpty(),
		text("compression_codec").oneOf("gzip", "snappy", "lz4"),
		boolean("parse_log_keyvals"),
		number("request_max_bytes").withDefault("0"),
		numberString("required_acks").withDefault("1").oneOf("1", "0", "-1"),
	}}},
	{
		name: "kinesis", defaultsToJSON: true, normalize: []func(*objectWrite) error{checkAWSAccess},
		fields: []schema{logAWSAccess, texts("region", "topic")},
	},
	{name: "logentries", fields: []schema{texts("region", "token"), {logPort("20000"), logUseTLS, logUnusedPublicKey, text("hostname").readOnly()}}},
	{name: "loggly", fields: []schema{{text("token"), logUnusedPublicKey}}},
	{name: "logshuttle", fields: []schema{texts("token", "url")}},
	{name: "newrelic", defaultsToJSON: true, fields: []schema{{text("token"), text("region").withDefault("US").checkedBy(checkNewRelicRegion)}}},
	{name: "newrelicotlp", defaultsToJSON: true, fields: []schema{texts("region", "token", "url")}},
	{name: "openstack", fields: []schema{logFileFields, texts("access_key", "bucket_name", "url", "user")}},
	{name: "papertrail", fields: []schema{{text("address"), logPort("514"), logUnusedPublicKey}}},
	{
		name: "pubsub", normalize: []func(*objectWrite) error{keepGoogleAccount},
		fields: []schema{texts("account_name", "project_id", "topic", "user"), {text("secret_key").trimmed()}},
	},
	{
		name: "s3", normalize: []func(*objectWrite) error{checkAWSAccess},
		details: detailsLayout{key: "s3s", omitEmpty: true, unrecordedFields: []string{
			"acl", "compression_codec", "file_max_bytes", "iam_role", "log_processing_region",
		}},
		fields: []schema{
			logFileFields, logAWSAccess, {logFileSize},
			texts("acl", "bucket_name", "domain", "redundancy", "server_side_encryption", "server_side_encryption_kms_key_id"),
		},
	},
	{name: "scalyr", fields: []schema{{text("token"), text("project_id"), text("region").withDefault("US")}}},
	{name: "sftp", fields: []schema{logFileFields, texts("address", "password", "ssh_known_hosts", "user"), {
		logPort("22"), text("secret_key").trimmed(), number("gzip_level").withDefault("0").between(0, 9),
	}}},
	{name: "splunk", fields: []schema{logTLS, logBatching, texts("token", "url"), {logUseTLS}}},
	{name: "sumologic", fields: []schema{{text("url"), logMessageType, text("address").omittedFromReplies()}}},
	{
		name: "syslog", normalize: []func(*objectWrite) error{normalizeAddress},
		details: detailsLayout{key: "syslogs", omitEmpty: true, unrecordedFields: []string{"log_processing_region", "tls_client_cert", "tls_client_key"}},
		fields: []schema{logTLS, logHostFields, {
			text("token"), text("tls_ca_cert").emptyAsNull().trimmed(), logPort("514"), logUseTLS, logMessageType, logUnusedPublicKey,
		}},
	},
}

func (t loggingType) kind() *kind {
	format := commonLogFormat
	if t.defaultsToJSON {
		format = jsonLogFormat
	}
	// The API's errors call every type of logging endpoint syslog.
	k := &kind{
		path: "logging/" + t.name, modelName: "syslog", namespace: "logging_syslog", versionAsString: true,
		details: t.details, normalize: t.normalize, adjustCreateReply: t.adjustCreateReply,
		fields: schema{
			nameField,
			text("format").withDefault(format).maxLength(12288),
			numberString("format_version").withDefault("2").oneOf("1", "2"),
			text("log_processing_region").withDefault("none").oneOf("none", "eu", "us"),
			text("placement").oneOf("none").neverEmpty(),
			nonEmptyConditionField("response").detachable().withDefault(""),
		},
	}
	for _, f := range slices.Concat(t.fields...) {
		k.fields = append(slices.DeleteFunc(k.fields, func(earlier field) bool { return earlier.name == f.name }), f)
	}
	if slices.ContainsFunc(k.fields, func(f field) bool { return f.name == "gzip_level" }) {
		k.normalize, k.adjustUpdateReply = append(slices.Clone(t.normalize), normalizeCompression), echoResetGzipLevel
	}
	return k
}

// normalizeCompression lets a request set either compression_codec or gzip_level, and resets the other one.
func normalizeCompression(w *objectWrite) error {
	setsCodec := w.params["compression_codec"].text != ""
	setsLevel := w.params["gzip_level"].text != ""
	switch {
	case setsCodec && setsLevel:
		return messageError(http.StatusBadRequest, "'compression_codec' and 'gzip_level' cannot be set simultaneously", "")
	case setsCodec:
		w.next.values["gzip_level"] = "0"
	case setsLevel:
		delete(w.next.values, "compression_codec")
	}
	return nil
}

// echoResetGzipLevel adjusts the reply to an update that sets compression_codec. The reply gives gzip_level
// as the number 0 if the update reset a level, and as null otherwise.
func echoResetGzipLevel(w *objectWrite, out jsonObject) {
	if w.params["compression_codec"].text == "" {
		return
	}
	out["gzip_level"] = nil
	if atoi(w.prior.values["gzip_level"]) != 0 {
		out["gzip_level"] = 0
	}
}

func formatVersionAsNumber(w *objectWrite, out jsonObject) {
	out["format_version"] = atoi(w.next.values["format_version"])
}

// keepGoogleAccount stops an update from clearing account_name. It refuses an empty name, and ignores a null.
func keepGoogleAccount(w *objectWrite) error {
	const name = "account_name"
	switch sent := w.params[name]; {
	case w.prior == nil || !w.params.has(name):
	case sent.isEmptyString():
		return badRequest("Invalid %s ''", name)
	case sent.null && w.prior.values[name] != "":
		w.next.values[name] = w.prior.values[name]
	}
	return nil
}

func checkAWSAccess(w *objectWrite) error {
	values := w.next.values
	hasKeys := values["access_key"] != "" || values["secret_key"] != ""
	if hasKeys && values["iam_role"] != "" {
		return messageError(http.StatusBadRequest, "'iam_role' can't be used when 'access_key' or 'secret_key' are provided", "")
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
