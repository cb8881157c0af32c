// Package fastly is the Terraform provider: its arguments, and the one list of its types. README.md in this folder explains the code.
package fastly

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/crud"
	"terraform-provider-fastly/fastly/internal/resources/account"
	"terraform-provider-fastly/fastly/internal/resources/airuntime"
	"terraform-provider-fastly/fastly/internal/resources/apisecurity"
	"terraform-provider-fastly/fastly/internal/resources/configured"
	"terraform-provider-fastly/fastly/internal/resources/dns"
	"terraform-provider-fastly/fastly/internal/resources/domain"
	"terraform-provider-fastly/fastly/internal/resources/entries"
	"terraform-provider-fastly/fastly/internal/resources/ngwaf"
	"terraform-provider-fastly/fastly/internal/resources/objectstorage"
	"terraform-provider-fastly/fastly/internal/resources/observability"
	"terraform-provider-fastly/fastly/internal/resources/outside"
	"terraform-provider-fastly/fastly/internal/resources/pinned"
	"terraform-provider-fastly/fastly/internal/resources/purge"
	"terraform-provider-fastly/fastly/internal/resources/service"
	"terraform-provider-fastly/fastly/internal/resources/stores"
	"terraform-provider-fastly/fastly/internal/resources/tls"
	"terraform-provider-fastly/fastly/internal/resources/versions"
	"terraform-provider-fastly/fastly/internal/shim"
)

// allTypes is the one list of the provider's resources and data sources.
func allTypes() []shim.Types {
	return []shim.Types{
		service.Types(), pinned.Types(),
		airuntime.Types(), apisecurity.Types(), dns.Types(), ngwaf.Types(), objectstorage.Types(), observability.Types(),
		account.Types(), domain.Types(), entries.Types(), purge.Types(), stores.Types(), tls.Types(), versions.Types(),
	}
}

// ResourceSchemas returns a function that gives the schema of a resource type, or nil if there is no such type. It builds each type when it is first asked for.
func ResourceSchemas() (func(resourceType string) map[string]*schema.Schema, error) {
	server, err := shim.NewServer(&schema.Provider{}, allTypes()...)
	built := map[string]map[string]*schema.Schema{}
	return func(resourceType string) map[string]*schema.Schema {
		if _, exists := server.Provider.ResourcesMap[resourceType]; exists && built[resourceType] == nil {
			built[resourceType] = server.DeclaredResource(resourceType).SchemaMap()
		}
		return built[resourceType]
	}, err
}

// NewInventory returns the provider configured with a client, for a subcommand that lists and imports an account's objects.
func NewInventory(client *api.Client) (*shim.Server, error) {
	provider := &schema.Provider{}
	provider.SetMeta(&configured.Provider{API: client, PlanSummary: configured.SummaryBrief, OutsideChanges: "undo"})
	return shim.NewServer(provider, allTypes()...)
}

func newSDKServer(config Config) (*shim.Server, error) {
	provider := &schema.Provider{Schema: providerSchema()}
	provider.SetMeta(&configured.Provider{API: api.Unavailable(api.ErrNotConfigured)})
	provider.ConfigureContextFunc = func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
		client, err := newClient(d, provider.UserAgent("terraform-provider-fastly-unofficial", config.Version), config.RetryWait)
		vclCheck, modeErr := configured.ReadVCLCheckMode(d)
		return &configured.Provider{
			API: client, PlanSummary: d.Get("plan_summary").(string), VCLCheck: vclCheck, OutsideChanges: d.Get(outside.Argument).(string),
		}, diag.FromErr(errors.Join(err, modeErr))
	}
	areas := allTypes()
	if os.Getenv(configured.DisplaySensitiveVariable) == "true" {
		for _, area := range areas {
			for i, t := range area.Resources {
				area.Resources[i].Build = func() crud.Resource {
					built := t.Build()
					displaySensitive(built.Resource)
					return built
				}
			}
		}
	}
	return shim.NewServer(provider, areas...)
}

func providerSchema() map[string]*schema.Schema {
	return map[string]*schema.Schema{
		// api_key is not marked as sensitive, as in the official schema. Terraform never prints a provider's arguments.
		"api_key": {
			Type: schema.TypeString, Optional: true, DefaultFunc: schema.MultiEnvDefaultFunc(api.TokenVariables, nil),
			Description: "Fastly API token. Defaults to `" + strings.Join(api.TokenVariables, "`, then `") + "`.",
		},
		"base_url": {
			Type: schema.TypeString, Optional: true, DefaultFunc: schema.EnvDefaultFunc(api.URLVariable, api.DefaultURL),
			Description: "URL of the Fastly API. Plain HTTP is allowed only for a loopback address. Defaults to `" + api.URLVariable + "`, then `" + api.DefaultURL + "`.",
		},
		"force_http2": crud.OptionalBool("Whether to use only HTTP/2, and ignore the proxy environment variables."),
		"no_auth":     crud.OptionalBool("Whether to work without an API token, which is enough for `fastly_ip_ranges`, `fastly_package_hash` and a plan of new resources, as in a test. Such a plan sends no request that needs a token."),
		"max_retries": {
			Type: schema.TypeInt, Optional: true, Default: api.DefaultMaxRetries, ValidateFunc: validation.IntAtLeast(0),
			Description: fmt.Sprintf("How many times to retry a request after a 429, a 5xx or a broken connection. Defaults to `%d`.", api.DefaultMaxRetries),
		},
		"request_timeout":           durationSchema("How long to wait for the reply to one request", api.DefaultRequestTimeout, time.Millisecond),
		"max_rate_limit_wait":       durationSchema("How long to wait for Fastly's hourly write limit to reset", api.DefaultMaxLimitWait, 0),
		configured.VCLCheckArgument: configured.VCLCheckSchema(),
		outside.Argument:            outside.ArgumentSchema("It covers services, items, entries, secrets and the content of dynamic snippets, unless a resource sets its own. Defaults to `undo`."),
		"plan_summary": {
			Type: schema.TypeString, Optional: true, Default: configured.SummaryBrief,
			ValidateFunc: validation.StringInSlice([]string{configured.SummaryBrief, configured.SummaryFull, configured.SummaryOff}, false),
			Description: "How much the summary of each service's changes in a plan shows. `brief` shows the values of numbers, booleans and enumerations, " +
				"`full` adds text values, diffs of VCL and the line of each mistake that `vcl_check` finds, and `off` prints no summary. " +
				"Messages about items, entries and purges name their keys only with `full`. Defaults to `brief`.",
		},
	}
}

func durationSchema(doc string, fallback, least time.Duration) *schema.Schema {
	defaultText := shim.FormatMinutes(fallback)
	return &schema.Schema{
		Type: schema.TypeString, Optional: true, Default: defaultText,
		Description: doc + ", such as `90s`. Defaults to `" + defaultText + "`.",
		ValidateFunc: func(value any, name string) ([]string, []error) {
			if parsed, err := time.ParseDuration(value.(string)); err != nil || parsed < least {
				return nil, []error{fmt.Errorf("%s must be a duration of at least %s, with its unit, such as %q", name, least, defaultText)}
			}
			return nil, nil
		},
	}
}

func newClient(d *schema.ResourceData, userAgent string, retryWait time.Duration) (*api.Client, error) {
	// An unknown base_url reads as its default, which would send the token to the wrong place.
	if raw := d.GetRawConfig(); !raw.IsNull() && (!raw.GetAttr("api_key").IsKnown() || !raw.GetAttr("base_url").IsKnown()) {
		return api.Unavailable(fmt.Errorf("%w, because its api_key or base_url is not known until apply: first apply the resources that it comes from, with -target", api.ErrNotConfigured)), nil
	}
	token := strings.TrimSpace(d.Get("api_key").(string))
	if token == "" && !d.Get("no_auth").(bool) {
		return nil, api.ErrNoToken
	}
	// Both durations have been validated. An unknown one parses as zero, which is good enough until apply.
	requestTimeout, _ := time.ParseDuration(d.Get("request_timeout").(string))
	maxLimitWait, _ := time.ParseDuration(d.Get("max_rate_limit_wait").(string))
	return api.New(api.Config{
		BaseURL:        d.Get("base_url").(string),
		Token:          token,
		UserAgent:      userAgent,
		ForceHTTP2:     d.Get("force_http2").(bool),
		MaxRetries:     d.Get("max_retries").(int),
		RequestTimeout: requestTimeout,
		RetryWait:      retryWait,
		MaxLimitWait:   maxLimitWait,
		LogRequest: func(ctx context.Context, method, path string, status int, took time.Duration) {
			tflog.Debug(ctx, "Fastly API request", map[string]any{"method": method, "path": path, "status": status, "ms": took.Milliseconds()})
		},
		LogLimitWait: func(ctx context.Context, reset time.Time) {
			tflog.Warn(ctx, "Fastly's hourly write limit is spent: waiting for its reset", map[string]any{"reset": reset.Format(time.RFC3339)})
		},
	})
}

// displaySensitive removes the sensitive marks of a resource, as the official provider does for the same environment
// variable.
func displaySensitive(resource *schema.Resource) {
	for _, attribute := range resource.SchemaMap() {
		attribute.Sensitive = attribute.Sensitive && attribute.WriteOnly
		if block, nested := attribute.Elem.(*schema.Resource); nested {
			displaySensitive(block)
		}
	}
}
