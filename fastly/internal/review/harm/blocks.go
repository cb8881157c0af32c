package harm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// blockRules has the rules of a service's blocks by kind. They hold for the pinned resources and for a released draft too.
var blockRules = func() map[string][]Rule {
	weaker := func(argument string, when Test, was Match, effect string) Rule {
		return Rule{Danger: report.WeakerProtection, Argument: argument, When: when, Was: was, Effect: effect}
	}
	wider := func(argument string, when Test, was Match, effect string) Rule {
		return Rule{Danger: report.WiderAccess, Argument: argument, When: when, Was: was, Effect: effect}
	}
	// A setting of TLS means nothing once TLS itself is off, which has a rule of its own.
	whileStill := func(match Match, argument string, when Test, effect string) Rule {
		return Rule{Danger: report.WeakerProtection, Argument: argument, When: when, Was: match, Is: match, Effect: effect}
	}
	const (
		fewerRedirects = "some plain HTTP requests may no longer be redirected to HTTPS"
		noRedirects    = "plain HTTP requests are no longer redirected to HTTPS"
		noLimit        = "clients are no longer limited"
		higherLimit    = "clients may send more requests"
		noRefusal      = "it no longer refuses requests"
		fewerRefusals  = "fewer requests may be refused"
		noHeader       = "responses lose a security header"
		anySiteReads   = "scripts on any site may be able to read the responses"
		fewerHeaders   = "some responses may lose a security header"
	)
	var (
		checksTLS = Match{"use_ssl": {"true"}, "ssl_check_cert": {"true"}}
		forcesTLS = Match{"force_ssl": {"true"}}
		limits    = Match{"action": {"response", "response_object"}}
		refuses   = Match{"status": refusals}
		inspects  = Match{"ngwaf.enabled": {"true"}}
	)
	return map[string][]Rule{
		catalog.Backend: {
			weaker("use_ssl", TurnsOff, nil, "requests to the origin are no longer encrypted"),
			whileStill(usesTLS, "ssl_check_cert", TurnsOff, "the origin's certificate is no longer checked"),
			whileStill(usesTLS, "min_tls_version", Weakens("1.3", "1.2", "1.1", "1.0", ""), "an older version of TLS is accepted"),
			whileStill(usesTLS, "max_tls_version", Becomes("1.0", "1.1", "1.2"), "newer versions of TLS are refused"),
			whileStill(usesTLS, "max_tls_version", Falls, "newer versions of TLS are refused"),
			whileStill(usesTLS, "ssl_ca_cert", Empties, "any public authority may sign the origin's certificate"),
			whileStill(checksTLS, "ssl_ca_cert", Gains, "another authority may sign the origin's certificate"),
			whileStill(checksTLS, "ssl_cert_hostname", acceptsAnotherName, "a certificate for another name than the origin's address may be accepted"),
			// What a list stands for depends on Fastly's OpenSSL, and even a shorter one may have lost its best cipher.
			whileStill(usesTLS, "ssl_ciphers", Changes, "other ciphers may be used, which may be weaker"),
			whileStill(usesTLS, "ssl_client_cert", Empties, "Fastly no longer presents a client certificate"),
		},
		"request_setting": {
			weaker("force_ssl", TurnsOff, nil, noRedirects),
			weaker("", Destroyed, forcesTLS, noRedirects),
			weaker("request_condition", Gains, forcesTLS, fewerRedirects),
		},
		catalog.RateLimiter: {
			weaker("", Destroyed, limits, noLimit),
			weaker("action", Becomes("log_only"), nil, noLimit),
			weaker("rps_limit", Rises, limits, higherLimit),
			weaker("window_size", Rises, limits, "clients may send longer bursts"),
			weaker("client_key", Gains, limits, "one client may be counted as several"),
			weaker("penalty_box_duration", Falls, limits, higherLimit),
			weaker("http_methods", Loses, limits, "fewer methods are limited"),
			weaker("uri_dictionary_name", Gains, limits, "fewer paths may be limited"),
		},
		catalog.ResponseObject: {
			wider("", Destroyed, refuses, noRefusal),
			wider("status", stopsFailing, refuses, noRefusal),
			wider("request_condition", Gains, refuses, fewerRefusals),
			wider("cache_condition", Gains, refuses, fewerRefusals),
		},
		catalog.Header: {
			weaker("", Destroyed, secures, noHeader),
			weaker("destination", Changes, secures, noHeader),
			weaker("type", Leaves(secures["type"]...), secures, noHeader),
			weaker("source", weakensHeader, secures, "a security header gets another value, which may protect less"),
			weaker("ignore_if_set", TurnsOn, secures, "the origin may override a security header"),
			weaker("request_condition", Gains, secures, fewerHeaders),
			weaker("cache_condition", Gains, secures, fewerHeaders),
			weaker("response_condition", Gains, secures, fewerHeaders),
			{Danger: report.WeakerProtection, When: startsToMatch(strips), Effect: "a rule deletes or rewrites a security header"},
			{Danger: report.WeakerProtection, When: newlyEndsHSTS, Effect: "a rule tells browsers to forget that the site needs HTTPS"},
			wider("", startsToMatch(allowsAnyOrigin), nil, anySiteReads),
			{Danger: report.WiderAccess, Argument: "cache_condition", When: Loses, Is: allowsAnyOrigin, Effect: anySiteReads},
			{Danger: report.WiderAccess, Argument: "response_condition", When: Loses, Is: allowsAnyOrigin, Effect: anySiteReads},
		},
		catalog.Products: {
			weaker("ngwaf.enabled", TurnsOff, nil, "the Next-Gen WAF is turned off"),
			weaker("ngwaf.traffic_ramp", Falls, inspects, "the Next-Gen WAF inspects less of the traffic"),
			weaker("ngwaf.workspace_id", Gains, inspects, "another workspace inspects the traffic, with its own mode and rules"),
			weaker("ddos_protection.enabled", TurnsOff, nil, "DDoS Protection is turned off"),
			weaker("ddos_protection.mode", Weakens("block", "client_challenge", "log", "off"), Match{"ddos_protection.enabled": {"true"}}, "DDoS Protection blocks less"),
			weaker("bot_management.enabled", TurnsOff, nil, "Bot Management is turned off"),
			weaker("bot_management.contentguard", Leaves("on"), Match{"bot_management.enabled": {"true"}}, "ContentGuard is turned off"),
		},
		anyLogging: {
			weaker("use_tls", TurnsOff, nil, "logs are no longer encrypted on their way"),
			weaker("public_key", Empties, nil, "log files are no longer encrypted with a PGP key"),
			weaker("server_side_encryption", Empties, nil, "S3 is no longer asked to encrypt the log files"),
			wider("acl", Becomes("public-read", "public-read-write", "authenticated-read"), nil, "people outside your account can read the log files"),
		},
	}
}()

const anyLogging = "logging_*"

var refusals = []string{"401", "403", "405", "429", "451"}

// IsRefusal reports whether an HTTP status keeps a visitor out on purpose.
func IsRefusal(status int) bool { return slices.Contains(refusals, strconv.Itoa(status)) }

var usesTLS = Match{"use_ssl": {"true"}}

func rulesOf(kind *catalog.Kind) []Rule {
	if model.IsLogging(kind) {
		return blockRules[anyLogging]
	}
	return blockRules[kind.Name]
}

// inBlock is OfBlock with some arguments in the form in which they are compared, and with what headers.go derives from them.
func inBlock(kind *catalog.Kind, block catalog.Object) Object {
	read := OfBlock(kind.Fields, block)
	if read == nil {
		return nil
	}
	return func(argument string) Values {
		if derive := derived[argument]; derive != nil {
			return derive(read)
		}
		values := read(argument)
		switch text := block[argument].Text; {
		case text == "" || values.hasPlaceholder():
		case argument == "destination":
			values.Texts = []string{strings.ToLower(text)}
		case argument == "http_methods" || argument == "client_key":
			values.Texts = strings.Split(kind.Fields.Get(argument).Canonical(block[argument]).Text, ",")
		}
		return values
	}
}

// InChanges returns the rules that each change to a service's blocks meets, by the index of the change. A block that goes is
// compared with the one that takes its place, so that a new name neither hides a danger nor makes one.
func InChanges(changes []model.Change, from, to Version) [][]Finding {
	added, removed := map[string][]catalog.Object{}, map[string]int{}
	comes, goes := map[string]bool{}, map[string]bool{}
	for _, change := range changes {
		switch change.Action {
		case model.Create:
			comes[judgedAs(change, to)] = true
			added[change.Kind.Name] = append(added[change.Kind.Name], change.After)
			added[purposeOf(change)] = append(added[purposeOf(change)], change.After)
		case model.Delete:
			goes[judgedAs(change, from)] = true
			removed[change.Kind.Name]++
		}
	}
	found, hasFinding := make([][]Finding, len(changes)), map[string]bool{}
	for i, change := range changes {
		successors := []catalog.Object{change.After}
		switch kind, purpose := change.Kind.Name, purposeOf(change); {
		case change.Action == model.Undecided:
			continue
		case kind == catalog.Products && len(change.Fields) > 0:
			found[i] = inProduct(change)
			continue
		case kind == catalog.Condition && change.Before != nil && change.After != nil:
			found[i] = inUsers(change.After, from, to)
			continue
		case change.Action == model.Create && len(goes) > 0 && goes[judgedAs(change, to)]:
			continue
		case change.Action != model.Delete:
		case comes[judgedAs(change, from)]:
			continue
		case len(added[purpose]) == 1 && purpose != kind+"/":
			successors = added[purpose]
		case len(added[kind]) == 1 && removed[kind] == 1, len(added[kind]) > 0 && catalog.HasPlaceholder(purpose):
			successors = added[kind]
		}
		for _, after := range successors {
			if found[i] = Find(rulesOf(change.Kind), from.read(change.Kind, change.Before), to.read(change.Kind, after)); found[i] != nil {
				hasFinding[model.ObjectKey(change.Kind, after)] = true
				break
			}
		}
	}
	for i, change := range changes {
		if change.Kind.Name == catalog.Backend && change.Action == model.Create && !hasFinding[model.ObjectKey(change.Kind, change.After)] {
			found[i] = inNewBackend(change, from)
		}
	}
	addOverrides(found, changes, from, to)
	return found
}

// inNewBackend finds a way around TLS: a backend that protects less than each one that its address had.
func inNewBackend(change model.Change, from Version) (found []Finding) {
	for _, old := range from.index().backends[purposeOf(change)] {
		if found = Find(rulesOf(change.Kind), inBlock(change.Kind, old), inBlock(change.Kind, change.After)); found == nil {
			return nil
		}
	}
	for i := range found {
		found[i].Effect = "compared with the backends that its address has had, " + found[i].Effect
	}
	return found
}

// judgedAs is the same for two blocks that no rule can tell apart.
func judgedAs(change model.Change, in Version) string {
	read, values := in.read(change.Kind, change.Object()), map[string]Values{}
	for _, rule := range rulesOf(change.Kind) {
		values[rule.Argument] = read(rule.Argument)
		for argument := range rule.Was {
			values[argument] = read(argument)
		}
	}
	return fmt.Sprintf("%s %#v", purposeOf(change), values)
}

// inProduct looks at the one product that a change is about, although its objects have all of them.
func inProduct(change model.Change) []Finding {
	name := model.ProductOf(change).Name
	before, after := change.Before[name], change.After[name]
	// State says nothing of a product that the configuration names for the first time, so it may be on.
	mayBeOn := model.IsOff(before) && model.IsOff(after)
	if mayBeOn {
		before = catalog.Value{Block: catalog.Object{catalog.Enabled: {Bool: true}}}
	}
	found := Find(rulesOf(change.Kind), OfBlock(change.Kind.Fields, catalog.Object{name: before}), OfBlock(change.Kind.Fields, catalog.Object{name: after}))
	found = model.Where(found, func(finding Finding) bool { return !model.IsOff(after) || finding.Argument == name+"."+catalog.Enabled })
	for i := range found {
		found[i].Uncertain = found[i].Uncertain || mayBeOn
	}
	return found
}

// purposeOf is the same for two backends of one origin, and for two rules about one header.
func purposeOf(change model.Change) string {
	return change.Kind.Name + "/" + strings.ToLower(change.Object()["address"].Text+change.Object()["destination"].Text)
}

// IfReplaced returns the rules that a block may meet when it is not known yet what takes its place.
func IfReplaced(kind *catalog.Kind, block catalog.Object) []Finding {
	found := Find(rulesOf(kind), inBlock(kind, block), inBlock(kind, catalog.UnknownObject()))
	return slices.Clip(found[:min(len(found), 1)])
}
