// Package api is the provider's HTTP client for Fastly. It handles authentication, retries, the hourly write
// limit, paging and the lock that keeps writes to one service apart, and it returns typed errors.
//
// Read request.go and retry.go first for the path of one request, and then collection.go, on which
// ordinary resources are built.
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
	"golang.org/x/sync/semaphore"
)

// The default address of the API, and the environment variable that overrides it.
const (
	DefaultURL  = "https://api.fastly.com"
	URLVariable = "FASTLY_API_URL"
)

// TokenVariables are the environment variables that may hold the token; the first one set wins.
var TokenVariables = []string{"FASTLY_API_KEY", "FASTLY_API_TOKEN"}

// The defaults that the provider's arguments and the subcommands share.
const (
	DefaultMaxRetries     = 6
	DefaultRequestTimeout = 2 * time.Minute
	// DefaultMaxLimitWait is longer than one whole window of the hourly write limit.
	DefaultMaxLimitWait = 65 * time.Minute
)

// defaultRetryWait is the wait before the first retry where Config gives none.
const defaultRetryWait = 250 * time.Millisecond

const maxParallelRequests = 16

// Config holds the settings of a Client.
type Config struct {
	BaseURL        string
	Token          string
	UserAgent      string
	ForceHTTP2     bool
	MaxRetries     int
	RetryWait      time.Duration // The wait before the first retry. It doubles with each further one.
	RequestTimeout time.Duration // The longest wait for the reply to one attempt.
	MaxLimitWait   time.Duration // The longest that one request waits for the hourly write limit to reset.
	LateEffectWait time.Duration // How long to look for the effect of a create or an activation that timed out.

	// MaxParallelRequests and MaxRequestsPerMinute are for a command that reads a whole account. By default the first is
	// maxParallelRequests, and the second is not limited.
	MaxParallelRequests, MaxRequestsPerMinute int

	// Network is for tests, which may serve requests without a socket. By default the client has its own pool of connections.
	Network http.RoundTripper

	// LogRequest is called after every attempt. The status is 0 if no reply came.
	LogRequest func(ctx context.Context, method, path string, status int, took time.Duration)
	// LogLimitWait is called when a write is about to wait for the hourly limit to reset.
	LogLimitWait func(ctx context.Context, reset time.Time)
}

// Client sends requests to Fastly's API. It is safe for concurrent use.
type Client struct {
	config      Config
	http        *http.Client
	unavailable error
	limit       writeLimit
	locks       sync.Map // A semaphore for each lock's name.
	created     sync.Map // The paths of the services and other objects that this client has created.
	sharedLists sync.Map // A sharedList for each collection's path and filter. See Collection.Create.
	customerID  string   // CustomerID fills this in, under its lock.
}

// New returns a client. It refuses a base URL that would expose the token.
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
		return nil, errors.New("the API token contains a space, a line break or a character that is not ASCII: " + tokenAdvice)
	}
	config.RetryWait = cmp.Or(config.RetryWait, defaultRetryWait)
	config.RequestTimeout = cmp.Or(config.RequestTimeout, DefaultRequestTimeout)
	config.LateEffectWait = cmp.Or(config.LateEffectWait, defaultLateEffectWait)
	config.MaxParallelRequests = cmp.Or(config.MaxParallelRequests, maxParallelRequests)

	network := cleanhttp.DefaultPooledTransport()
	network.MaxIdleConnsPerHost = config.MaxParallelRequests
	network.TLSClientConfig = &tls.Config{MinVersion: tls.VersionTLS12}
	if base.Scheme == "http" {
		network.Proxy = nil
	} else if config.ForceHTTP2 {
		network.Proxy = nil
		network.Protocols = new(http.Protocols)
		network.Protocols.SetHTTP2(true)
	}
	return &Client{config: config, http: &http.Client{
		Transport: newTransport(cmp.Or[http.RoundTripper](config.Network, network), config),
		// Fastly does not redirect. Following one could hand the token to another host, or turn a write into a read.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// IsUnavailable is true of a client that fails every request, as in a plan that does not know the provider's arguments yet.
func (c *Client) IsUnavailable() bool { return c.unavailable != nil }

// Unavailable returns a client that fails every request with reason.
func Unavailable(reason error) *Client {
	return &Client{unavailable: reason}
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// Lock lets one caller at a time hold name, for work that takes several requests.
// Its names are apart from the keys of the write locks, so the holder can still write.
func (c *Client) Lock(ctx context.Context, name string) (unlock func(), err error) {
	unlock, _, err = c.lock(ctx, "caller "+name)
	return unlock, err
}

// lock waits until name is free or ctx ends. It also reports whether it had to wait.
func (c *Client) lock(ctx context.Context, name string) (unlock func(), waited bool, err error) {
	stored, _ := c.locks.LoadOrStore(name, semaphore.NewWeighted(1))
	mutex := stored.(*semaphore.Weighted)
	if waited = !mutex.TryAcquire(1); waited {
		if err := mutex.Acquire(ctx, 1); err != nil {
			return nil, waited, err
		}
	}
	return func() { mutex.Release(1) }, waited, nil
}

// RetryWait returns the wait before the first retry, of which every other wait for Fastly is a multiple.
func (c *Client) RetryWait() time.Duration { return c.config.RetryWait }

// MaxParallelRequests returns the most requests that the client has in flight at once.
func (c *Client) MaxParallelRequests() int { return c.config.MaxParallelRequests }
