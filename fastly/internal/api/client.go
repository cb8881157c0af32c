// Package api speaks HTTP to Fastly: authentication, retries, the hourly write
// limit, paging, the write lock of each service, and typed errors.
package api

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-cleanhttp"
)

// Where a client finds its settings when nobody gives them.
const (
	DefaultURL  = "https://api.fastly.com"
	URLVariable = "FASTLY_API_URL"
)

// TokenVariables are the environment variables that may hold the token; the first one set wins.
var TokenVariables = []string{"FASTLY_API_KEY", "FASTLY_API_TOKEN"}

// The bounds that the provider's arguments and the subcommands start from.
const (
	DefaultMaxRetries     = 6
	DefaultRequestTimeout = 2 * time.Minute
	// DefaultMaxLimitWait outlasts one whole window of the hourly write limit.
	DefaultMaxLimitWait = 65 * time.Minute
)

const (
	defaultRetryWait    = 250 * time.Millisecond
	maxParallelRequests = 16
)

// Config is what a Client is made from.
type Config struct {
	BaseURL        string
	Token          string
	UserAgent      string
	ForceHTTP2     bool
	MaxRetries     int
	RetryWait      time.Duration // before the first retry; doubles with each one
	RequestTimeout time.Duration // for each attempt
	MaxLimitWait   time.Duration // for each request, on the hourly write limit

	// LogRequest hears of every attempt. Status is 0 when no reply came.
	LogRequest func(ctx context.Context, method, path string, status int, took time.Duration)
	// LogLimitWait hears that a write is about to wait for the hourly limit to reset.
	LogLimitWait func(ctx context.Context, reset time.Time)
}

// Client is safe for concurrent use.
type Client struct {
	config      Config
	http        *http.Client
	unavailable error
	limit       writeLimit
	locks       sync.Map // lock name to a channel that holds one token
	created     sync.Map // IDs of the services that this client made
}

// New refuses a base URL that would expose the token.
func New(config Config) (*Client, error) {
	base, err := url.Parse(strings.TrimSpace(config.BaseURL))
	if err != nil || base.Host == "" || base.User != nil || strings.ContainsAny(config.BaseURL, "?#") || (base.Scheme != "https" && base.Scheme != "http") {
		return nil, errors.New("the API's address is not a plain URL: set base_url or " + URLVariable + " to one like " + DefaultURL)
	}
	if base.Scheme == "http" && !isLoopback(base.Hostname()) {
		return nil, errors.New("plain HTTP would expose the API token, so it is for loopback only: use https in base_url or " + URLVariable)
	}
	config.BaseURL = strings.TrimSuffix(base.String(), "/")
	config.Token = strings.TrimSpace(config.Token)
	if strings.ContainsFunc(config.Token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("the API token holds a space, a line break or an accent: " + fixToken)
	}
	config.RetryWait = cmp.Or(config.RetryWait, defaultRetryWait)
	config.RequestTimeout = cmp.Or(config.RequestTimeout, DefaultRequestTimeout)

	wire := cleanhttp.DefaultPooledTransport()
	wire.MaxIdleConnsPerHost = maxParallelRequests
	wire.TLSClientConfig = &tls.Config{MinVersion: tls.VersionTLS12}
	if base.Scheme == "http" {
		wire.Proxy = nil
	} else if config.ForceHTTP2 {
		wire.Proxy = nil
		wire.Protocols = new(http.Protocols)
		wire.Protocols.SetHTTP2(true)
	}
	return &Client{config: config, http: &http.Client{
		Transport: &transport{wire: wire, config: config, slots: make(chan struct{}, maxParallelRequests)},
		// Fastly does not redirect. Following one could hand the token to another host, or turn a write into a read.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Unavailable returns a client that fails every request with reason.
func Unavailable(reason error) *Client {
	return &Client{unavailable: reason}
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// lock waits for its turn on name, or for ctx to end.
func (c *Client) lock(ctx context.Context, name string) (unlock func(), waited bool, err error) {
	entry, _ := c.locks.LoadOrStore(name, make(chan struct{}, 1))
	return acquire(ctx, entry.(chan struct{}))
}

func acquire(ctx context.Context, slots chan struct{}) (release func(), waited bool, err error) {
	select {
	case slots <- struct{}{}:
	default:
		waited = true
		select {
		case slots <- struct{}{}:
		case <-ctx.Done():
			return nil, waited, ctx.Err()
		}
	}
	return func() { <-slots }, waited, nil
}
