package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/vcl/program"
)

// Sensitivity says whether Terraform hides an argument of a block.
type Sensitivity func(kind *catalog.Kind, object catalog.Object, field string) bool

// ProgramOf returns all that Fastly makes a service's VCL from, and how much of it the state cannot tell.
// The result does not depend on the order of the blocks. With a nil Sensitivity, nothing is sensitive.
func ProgramOf(state model.State, isSensitive Sensitivity) program.Service {
	if state.Type == catalog.Compute || !state.ManagesVersions {
		return program.Service{}
	}
	g := &gatherer{state: state, kinds: state.Kinds(), content: state.Expanded(), isSensitive: isSensitive}
	for _, objects := range g.content {
		slices.SortStableFunc(objects, func(a, b catalog.Object) int { return cmp.Compare(a.Name(), b.Name()) })
	}
	g.numberSensitiveNames()
	g.ID = program.Source{Block: "the service", Argument: "id", Text: state.ID, Unknown: state.ID == ""}
	g.Version = program.Number{Value: state.Cloned, Unknown: state.Cloned == 0}
	g.addSettings()
	g.addFiles()
	g.addSnippets()
	g.addProducts()
	g.addConditions()
	g.addOrigins()
	g.addHeaders()
	g.addRules()
	g.addRateLimiters()
	g.addData()
	g.addNames(&g.Domains, catalog.Domain)
	for _, kind := range g.kinds {
		if model.IsLogging(kind) {
			g.addEndpoints(kind.Name)
		}
		if kind.Shape == catalog.Named && state.Ignore.NamesOf(kind) != nil {
			g.IgnoredKinds = append(g.IgnoredKinds, kind.Name)
		}
	}
	return g.Service
}

// gatherer builds a service from content, which is the expanded blocks of state.
type gatherer struct {
	state       model.State
	kinds       catalog.Kinds
	content     model.Blocks
	isSensitive Sensitivity
	// hiddenLabels has what stands for each block whose name is sensitive, by the kind that it is stored as and its key.
	hiddenLabels map[[2]string]string

	program.Service
}

// block reads the arguments of one object.
type block struct {
	program.Object
	kind        *catalog.Kind
	object      catalog.Object
	isSensitive Sensitivity
}

func (g *gatherer) block(kind *catalog.Kind, object catalog.Object) block {
	identity := program.Object{Block: model.Label(kind, object), Name: object.Name(), NameUnknown: object[catalog.NameField].Unknown}
	prefix, key := "", [2]string{model.StoredAs(kind), kind.Key(object)}
	if owner, name, isInline := catalog.InlineOwner(object.Name()); isInline && kind.Name == catalog.Condition {
		prefix, key = "inline condition of ", [2]string{owner, name}
	}
	if label, isHidden := g.hiddenLabels[key]; isHidden {
		identity.Block = prefix + label
	}
	return block{identity, kind, object, g.isSensitive}
}

// numberSensitiveNames gives a number to each block whose name may not be printed, so that they can still be told apart.
func (g *gatherer) numberSensitiveNames() {
	if g.isSensitive == nil {
		return
	}
	g.hiddenLabels = map[[2]string]string{}
	for kind, object := range g.state.Blocks.Each(g.kinds) {
		if kind.HasNames() && object.Name() != "" && g.isSensitive(kind, object, catalog.NameField) {
			g.hiddenLabels[[2]string{model.StoredAs(kind), kind.Key(object)}] = fmt.Sprintf("%s (sensitive name %d)", kind.Name, len(g.hiddenLabels)+1)
		}
	}
}

func (g *gatherer) blocks(kindName string) []block {
	kind, blocks := g.kinds.Get(kindName), make([]block, len(g.content[kindName]))
	for i, object := range g.content[kindName] {
		blocks[i] = g.block(kind, object)
	}
	return blocks
}

// value gives an argument that is null its default, which a mock provider does not fill in.
func (b block) value(field string) catalog.Value {
	if b.object.IsUnknown() {
		return catalog.Unknown
	}
	if value, isSet := b.object[field]; isSet {
		return value
	}
	if declared := b.kind.Fields.Get(field); declared != nil {
		return declared.Default
	}
	return catalog.Value{}
}

func (b block) hides(field string) bool {
	return b.isSensitive != nil && b.isSensitive(b.kind, b.object, field)
}

// text joins the elements of a list with spaces.
func (b block) text(field string) program.Source {
	value := b.value(field)
	return program.Source{Block: b.Block, Argument: field, Text: value.Text + strings.Join(value.List, " "), Unknown: value.Unknown, Sensitive: b.hides(field)}
}

func (b block) number(field string) program.Number {
	value := b.value(field)
	return program.Number{Value: value.Number, Unknown: value.Unknown, Sensitive: b.hides(field)}
}

func (b block) flag(field string) program.Flag {
	value := b.value(field)
	return program.Flag{Value: value.Bool, Unknown: value.Unknown}
}

// completeness says whether the service can have objects that the state lacks. The kinds share one path in the API.
// It leaves ignore_objects to the caller.
func (g *gatherer) completeness(kinds ...string) program.Completeness {
	completeness := program.ProbablyComplete
	for _, kind := range kinds {
		if model.HasUnknownNames(g.kinds.Get(kind), g.content[kind]) {
			return program.Open
		}
		if g.state.OwnsAllKinds || len(g.content[kind]) > 0 {
			completeness = program.Complete
		}
	}
	return completeness
}

func (g *gatherer) addNames(names *program.Names, kindName string) {
	kind := g.kinds.Get(kindName)
	names.Completeness = max(names.Completeness, g.completeness(kindName))
	names.Ignored = append(names.Ignored, g.state.Ignore.NamesOf(kind)...)
	for _, object := range g.content[kindName] {
		if model.HasKnownName(kind, object) {
			names.Declared = append(names.Declared, object.Name())
		}
	}
}

func (g *gatherer) addSettings() {
	settings := g.block(g.kinds.Get(catalog.Settings), g.content.One(catalog.Settings))
	g.DefaultHost, g.DefaultTTL = settings.text("default_host"), settings.number("default_ttl")
	g.StaleIfError, g.StaleIfErrorTTL = settings.flag("stale_if_error"), settings.number("stale_if_error_ttl")
	g.HTTP3 = g.block(g.kinds.Get(catalog.HTTP3), g.content.One(catalog.HTTP3)).flag(catalog.HTTP3)
}

func (g *gatherer) addFiles() {
	completeness := g.completeness(catalog.VCL)
	if g.state.Ignore.NamesOf(g.kinds.Get(catalog.VCL)) != nil {
		completeness = program.Open
	}
	for _, b := range g.blocks(catalog.VCL) {
		main := b.flag(model.MainFile)
		if main.Unknown {
			completeness = program.Open
		}
		g.Files = append(g.Files, program.File{Name: b.Name, Main: main.Value, MainUnknown: main.Unknown, Source: b.text("content")})
	}
	g.Code = max(g.Code, completeness)
	g.MainUnknown = completeness == program.Open && !slices.ContainsFunc(g.Files, func(file program.File) bool { return file.Main })
}

func (g *gatherer) addSnippets() {
	const regular = "snippet"
	g.Code = max(g.Code, g.completeness(regular, catalog.DynamicSnippet))
	if g.state.Ignore.NamesOf(g.kinds.Get(regular)) != nil {
		g.Code = program.Open
	}
	for _, b := range slices.Concat(g.blocks(regular), g.blocks(catalog.DynamicSnippet)) {
		snippetType, priority, content := b.value("type"), b.number(model.Priority), b.text(model.SnippetContent)
		// The priority decides which local variables of other snippets are declared above this one.
		if snippetType.Unknown || priority.Unknown {
			g.Code = program.Open
		}
		isDynamic := b.kind.Name == catalog.DynamicSnippet
		g.Snippets = append(g.Snippets, program.Snippet{
			Name: b.Name, Type: snippetType.Text, Priority: priority.Value, OrderUnknown: priority.Unknown || b.NameUnknown,
			Dynamic: isDynamic, Unseen: isDynamic && content.Text == "" && !content.Unknown, Source: content,
		})
	}
}

// productsWithVCL are the products for which Fastly adds VCL that it does not publish.
var productsWithVCL = []string{"ngwaf", "bot_management", "ddos_protection"}

func (g *gatherer) addProducts() {
	for _, b := range g.blocks(catalog.Products) {
		g.Products = map[string]program.Flag{}
		for _, field := range model.ProductsOf(b.kind) {
			product := b.value(field.Name)
			if model.IsOff(product) {
				continue
			}
			g.Products[field.Name] = program.Flag{Value: model.IsOn(product), Unknown: !model.IsOn(product)}
			if slices.Contains(productsWithVCL, field.Name) {
				g.Code = program.Open
			}
		}
	}
}

func (g *gatherer) addConditions() {
	// An inline condition is named by the argument in which the user wrote it, and is as sensitive as that.
	inline := map[string]program.Source{}
	for kind, owner := range g.state.Blocks.Each(g.kinds) {
		for field := range model.EachField(kind.Fields) {
			if field.Role == catalog.InlineCondition && owner[field.Name].Text != "" {
				inline[catalog.InlineName(model.StoredAs(kind), kind.Key(owner), field.ConditionField(owner))] = g.block(kind, owner).text(field.Name)
			}
		}
	}
	for _, b := range g.blocks(catalog.Condition) {
		statement, conditionType := b.text("statement"), b.text("type")
		if written, isInline := inline[b.Name]; isInline {
			statement.Argument, statement.Sensitive = written.Argument, written.Sensitive
		}
		conditionType.Text = strings.ToUpper(conditionType.Text)
		g.Conditions = append(g.Conditions, program.Condition{Name: b.Name, Type: conditionType, Priority: b.number(model.Priority), Source: statement})
	}
}

// These are the arguments that name a condition.
const requestCondition, cacheCondition, responseCondition = "request_condition", "cache_condition", "response_condition"

func (g *gatherer) addOrigins() {
	g.addNames(&g.BackendNames, catalog.Backend)
	for _, b := range g.blocks(catalog.Backend) {
		g.Backends = append(g.Backends, program.Backend{
			Object: b.Object, Condition: b.text(requestCondition), Address: b.text("address"), Port: b.number("port"), UseSSL: b.flag("use_ssl"),
			OverrideHost: b.text("override_host"), Shield: b.text(catalog.Shield), HealthCheck: b.text("healthcheck"),
			AutoLoadBalance: b.flag("auto_loadbalance"), Weight: b.number("weight"),
		})
	}
	g.addNames(&g.DirectorNames, catalog.Director)
	for _, b := range g.blocks(catalog.Director) {
		members := b.value(model.DirectorBackends)
		g.Directors = append(g.Directors, program.Director{
			Object: b.Object, Backends: model.SortedSet(members.List), BackendsUnknown: members.Unknown,
			Type: b.number("type"), Quorum: b.number("quorum"), Retries: b.number("retries"), Shield: b.text(catalog.Shield),
		})
	}
}

func (g *gatherer) addHeaders() {
	orderedKind := g.kinds.Get(catalog.OrderedHeader)
	ordered := model.ByKey(orderedKind, g.state.Blocks[catalog.OrderedHeader])
	for _, b := range g.blocks(catalog.Header) {
		if ordered[b.kind.Key(b.object)] != nil {
			b = g.block(orderedKind, b.object)
		}
		g.Headers = append(g.Headers, program.HeaderRule{
			Object: b.Object, Type: b.text("type"), Action: b.text("action"), Destination: b.text("destination"), Value: b.text("source"),
			Regex: b.text("regex"), Substitution: b.text("substitution"), IgnoreIfSet: b.flag("ignore_if_set"), Priority: b.number(model.Priority),
			RequestCondition: b.text(requestCondition), CacheCondition: b.text(cacheCondition), ResponseCondition: b.text(responseCondition),
		})
	}
}

func (g *gatherer) addRules() {
	for _, b := range g.blocks("request_setting") {
		g.RequestSettings = append(g.RequestSettings, program.RequestSetting{
			Object: b.Object, Condition: b.text(requestCondition), Action: b.text("action"), XFF: b.text("xff"),
			DefaultHost: b.text("default_host"), HashKeys: b.text("hash_keys"), MaxStaleAge: b.number("max_stale_age"),
			ForceMiss: b.flag("force_miss"), ForceSSL: b.flag("force_ssl"), BypassBusyWait: b.flag("bypass_busy_wait"),
		})
	}
	for _, b := range g.blocks("cache_setting") {
		g.CacheSettings = append(g.CacheSettings, program.CacheSetting{
			Object: b.Object, Condition: b.text(cacheCondition), Action: b.text("action"), TTL: b.number("ttl"), StaleTTL: b.number("stale_ttl"),
		})
	}
	for _, b := range g.blocks(catalog.ResponseObject) {
		g.ResponseObjects = append(g.ResponseObjects, program.ResponseObject{
			Object: b.Object, RequestCondition: b.text(requestCondition), CacheCondition: b.text(cacheCondition), Response: b.response(),
		})
	}
	for _, b := range g.blocks("gzip") {
		g.Gzips = append(g.Gzips, program.Gzip{
			Object: b.Object, Condition: b.text(cacheCondition), ContentTypes: b.text("content_types"), Extensions: b.text("extensions"),
		})
	}
}

func (b block) response() program.Response {
	return program.Response{Status: b.number("status"), Reason: b.text("response"), ContentType: b.text("content_type"), Content: b.text("content")}
}

func (g *gatherer) addRateLimiters() {
	for _, b := range g.blocks(catalog.RateLimiter) {
		// The arguments of the nested block are as unknown and as sensitive as that block.
		nested, response := b, b.value("response")
		nested.object, nested.isSensitive = response.Block, func(*catalog.Kind, catalog.Object, string) bool { return b.hides("response") }
		if response.Unknown {
			nested.object = catalog.UnknownObject()
		}
		g.RateLimiters = append(g.RateLimiters, program.RateLimiter{
			Object: b.Object, Action: b.text("action"), ClientKey: b.text("client_key"), Methods: b.text("http_methods"),
			Limit: b.number("rps_limit"), Window: b.number("window_size"), Penalty: b.number("penalty_box_duration"),
			Response: nested.response(), ResponseObject: b.text("response_object_name"), Dictionary: b.text("uri_dictionary_name"),
		})
	}
}

func (g *gatherer) addData() {
	g.addNames(&g.DictionaryNames, catalog.Dictionary)
	for _, b := range g.blocks(catalog.Dictionary) {
		g.Dictionaries = append(g.Dictionaries, program.Dictionary{Object: b.Object})
	}
	g.addNames(&g.ACLNames, catalog.ACL)
	for _, b := range g.blocks(catalog.ACL) {
		g.ACLs = append(g.ACLs, b.Object)
	}
}

func (g *gatherer) addEndpoints(kind string) {
	g.addNames(&g.EndpointNames, kind)
	for _, b := range g.blocks(kind) {
		g.Endpoints = append(g.Endpoints, program.Endpoint{
			Object: b.Object, Condition: b.text(responseCondition), Format: b.text("format"), FormatVersion: b.number("format_version"), Placement: b.text("placement"),
			NameSensitive: b.hides(catalog.NameField),
		})
	}
}
