// Package fastly is the Terraform provider: schemas from the catalog, resources, data sources and actions.
package fastly

import (
	"context"
	"errors"
	"fmt"
	"maps"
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
	"terraform-provider-fastly/fastly/internal/resources/entries"
	"terraform-provider-fastly/fastly/internal/resources/purge"
	"terraform-provider-fastly/fastly/internal/resources/tls"
	"terraform-provider-fastly/fastly/internal/service"
	"terraform-provider-fastly/fastly/internal/shim"
)

// The values of plan_summary.
const (
	summaryBrief = "brief"
	summaryFull  = "full"
	summaryOff   = "off"
)

const displaySensitiveVariable = "FASTLY_TF_DISPLAY_SENSITIVE_FIELDS"

// configured is what the provider hands to its resources.
type configured struct {
	client  *api.Client
	summary string
	shelf   service.Shelf
}

func (c *configured) Client() *api.Client { return c.client }

func newProvider(version string) *schema.Provider {
	provider := &schema.Provider{
		Schema:         providerSchema(),
		ResourcesMap:   map[string]*schema.Resource{},
		DataSourcesMap: map[string]*schema.Resource{},
	}
	for _, group := range []crud.Group{serviceGroup(), pinnedGroup(), versionGroup()} {
		maps.Copy(provider.ResourcesMap, group.Resources)
		maps.Copy(provider.DataSourcesMap, group.DataSources)
	}
	for _, types := range []shim.Types{account.Types(), entries.Types(), purge.Types(), tls.Types()} {
		for _, t := range types.Resources {
			provider.ResourcesMap[t.Name] = t.Resource
		}
		for _, t := range types.DataSources {
			provider.DataSourcesMap[t.Name] = t.Resource
		}
	}
	if os.Getenv(displaySensitiveVariable) == "true" {
		for _, resource := range provider.ResourcesMap {
			displaySensitive(resource)
		}
	}
	provider.SetMeta(&configured{client: api.Unavailable(errors.New("the provider is not configured"))})
	provider.ConfigureContextFunc = func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
		client, err := newClient(d, provider.UserAgent("terraform-provider-fastly-unofficial", version))
		return &configured{client: client, summary: d.Get("plan_summary").(string)}, diag.FromErr(err)
	}
	return provider
}

func providerSchema() map[string]*schema.Schema {
	return map[string]*schema.Schema{
		// Not Sensitive: the official schema is not, and Terraform prints no provider argument.
		"api_key": {
			Type: schema.TypeString, Optional: true, DefaultFunc: schema.MultiEnvDefaultFunc(api.TokenVariables, nil),
			Description: "Fastly API token. Defaults to `" + strings.Join(api.TokenVariables, "`, then `") + "`.",
		},
		"base_url": {
			Type: schema.TypeString, Optional: true, DefaultFunc: schema.EnvDefaultFunc(api.URLVariable, api.DefaultURL),
			Description: "Address of the API; plain HTTP is for loopback only. Defaults to `" + api.URLVariable + "`, then `" + api.DefaultURL + "`.",
		},
		"force_http2": {
			Type: schema.TypeBool, Optional: true, Default: false,
			Description: "Speak only HTTP/2, and ignore the proxy variables. Defaults to `false`.",
		},
		"no_auth": {
			Type: schema.TypeBool, Optional: true, Default: false,
			Description: "Work without a token, which is enough for `fastly_ip_ranges` and `fastly_package_hash`. Defaults to `false`.",
		},
		"max_retries": {
			Type: schema.TypeInt, Optional: true, Default: api.DefaultMaxRetries, ValidateFunc: validation.IntAtLeast(0),
			Description: fmt.Sprintf("Most repeats of a request after a 429, a 5xx or a broken connection. Defaults to `%d`.", api.DefaultMaxRetries),
		},
		"request_timeout":     duration("Longest wait for one reply", api.DefaultRequestTimeout, time.Millisecond),
		"max_rate_limit_wait": duration("Longest wait for the hourly write limit to reset", api.DefaultMaxLimitWait, 0),
		"plan_summary": {
			Type: schema.TypeString, Optional: true, Default: summaryBrief,
			ValidateFunc: validation.StringInSlice([]string{summaryBrief, summaryFull, summaryOff}, false),
			Description: "What a plan's summary of each service shows: `brief` has numbers, booleans and enumerations, " +
				"`full` adds text and diffs of VCL, and `off` has no summary. Defaults to `brief`.",
		},
	}
}

func duration(doc string, fallback, least time.Duration) *schema.Schema {
	spelled := inMinutes(fallback)
	return &schema.Schema{
		Type: schema.TypeString, Optional: true, Default: spelled,
		Description: doc + ", such as `90s`. Defaults to `" + spelled + "`.",
		ValidateFunc: func(value any, name string) ([]string, []error) {
			if parsed, err := time.ParseDuration(value.(string)); err != nil || parsed < least {
				return nil, []error{fmt.Errorf("%s must be a duration of at least %s, with its unit, such as %q", name, least, spelled)}
			}
			return nil, nil
		},
	}
}

func newClient(d *schema.ResourceData, userAgent string) (*api.Client, error) {
	// An unknown base_url reads as its default, which would send the token to the wrong place.
	if raw := d.GetRawConfig(); !raw.IsNull() && (!raw.GetAttr("api_key").IsKnown() || !raw.GetAttr("base_url").IsKnown()) {
		return api.Unavailable(errors.New("the provider's api_key or base_url is not known until apply: apply what gives it first, with -target")), nil
	}
	token := strings.TrimSpace(d.Get("api_key").(string))
	if token == "" && !d.Get("no_auth").(bool) {
		return nil, api.ErrNoToken
	}
	// Both are validated, unless unknown: then zero does until apply.
	requestTimeout, _ := time.ParseDuration(d.Get("request_timeout").(string))
	maxLimitWait, _ := time.ParseDuration(d.Get("max_rate_limit_wait").(string))
	return api.New(api.Config{
		BaseURL:        d.Get("base_url").(string),
		Token:          token,
		UserAgent:      userAgent,
		ForceHTTP2:     d.Get("force_http2").(bool),
		MaxRetries:     d.Get("max_retries").(int),
		RequestTimeout: requestTimeout,
		MaxLimitWait:   maxLimitWait,
		LogRequest: func(ctx context.Context, method, path string, status int, took time.Duration) {
			tflog.Debug(ctx, "Fastly API request", map[string]any{"method": method, "path": path, "status": status, "ms": took.Milliseconds()})
		},
		LogLimitWait: func(ctx context.Context, reset time.Time) {
			tflog.Warn(ctx, "Fastly's hourly write limit is spent: waiting for its reset", map[string]any{"reset": reset.Format(time.RFC3339)})
		},
	})
}

func displaySensitive(resource *schema.Resource) {
	for _, attribute := range resource.SchemaMap() {
		attribute.Sensitive = attribute.Sensitive && attribute.WriteOnly
		if block, nested := attribute.Elem.(*schema.Resource); nested {
			displaySensitive(block)
		}
	}
}
