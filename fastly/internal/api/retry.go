package api

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	maxRetryWait      = 30 * time.Second
	notFoundRetries   = 4
	interruptedLookup = 1500 * time.Millisecond
)

var errLanded = errors.New("an earlier attempt took effect")

// Do sends r and decodes the reply into out, which may be nil.
func (c *Client) Do(ctx context.Context, r Request, out any) error {
	_, err := c.exchange(ctx, r, out)
	return err
}

// Get reads path into out.
func (c *Client) Get(ctx context.Context, path string, out any) error {
	return c.Do(ctx, Request{Path: path}, out)
}

// Delete takes a 404 on a repeat as done.
func (c *Client) Delete(ctx context.Context, r Request) error {
	r.Method, r.Idempotent = http.MethodDelete, true
	err := c.Do(ctx, r, nil)
	if IsNotFound(err) && MayHaveTakenEffect(err) {
		return nil
	}
	return err
}

func (c *Client) exchange(ctx context.Context, r Request, out any) (reply, error) {
	if c.unavailable != nil {
		return reply{}, c.unavailable
	}
	call := &call{client: c, Request: r}
	answer, err := call.run(ctx)
	if err == nil {
		err = call.decode(answer, out)
	}
	if err == nil || errors.Is(err, errLanded) || call.landedAfterAll(ctx) {
		return answer, nil
	}
	return answer, call.failure(ctx, answer, err)
}

// call is one Request on its way, through all its attempts.
type call struct {
	Request
	client   *Client
	inDoubt  bool // some attempt may have taken effect
	limited  bool // the last attempt met the hourly write limit
	attempts int
}

func (c *call) run(ctx context.Context) (reply, error) {
	if err := ctx.Err(); err != nil {
		return reply{}, err
	}
	queued := false
	// Fastly can lose one of two concurrent writes to a service while answering 200 to both.
	if service := c.service(); service != "" && c.isWrite() {
		unlock, waited, err := c.client.lock(ctx, service)
		if err != nil {
			return reply{}, err
		}
		defer unlock()
		queued = waited
	}
	giveUp := time.Now().Add(c.client.config.MaxLimitWait)
	for {
		waited, err := c.awaitLimit(ctx, giveUp)
		if err == nil && (queued || waited || c.attempts > 0) {
			err = c.reconsider(ctx)
		}
		if err != nil {
			return reply{}, err
		}
		answer, err := c.send(ctx)
		if err != nil || !c.limited {
			return answer, err
		}
	}
}

func (c *call) send(ctx context.Context) (reply, error) {
	request, err := c.client.build(ctx, c.Request)
	if err != nil {
		return reply{}, err
	}
	retrier := &retryablehttp.Client{
		HTTPClient:   c.client.http,
		RetryMax:     c.client.config.MaxRetries,
		RetryWaitMin: c.client.config.RetryWait,
		RetryWaitMax: maxRetryWait,
		CheckRetry:   c.shouldRetry,
		Backoff:      backoff,
		PrepareRetry: func(*http.Request) error { return c.reconsider(ctx) },
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	response, err := retrier.Do(request)
	if response != nil {
		defer func() { _ = response.Body.Close() }()
	}
	if err != nil {
		return reply{}, err
	}
	return reply{response.StatusCode, response.Header, bodyOf(response)}, nil
}

func (c *call) shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	c.attempts++
	mayRepeat := !c.isWrite() || c.Idempotent || c.TookEffect != nil
	if err != nil {
		c.inDoubt = c.isWrite()
		transient, stop := retryablehttp.DefaultRetryPolicy(ctx, nil, err)
		return transient && mayRepeat && !errors.Is(err, errReplyTooLarge), stop
	}
	c.limited = c.noteLimit(response)
	switch status := response.StatusCode; {
	case status == http.StatusTooManyRequests:
		return !c.limited, nil
	case status == http.StatusNotFound:
		// After an attempt in doubt, a 404 is what a delete that worked looks like.
		deleted := c.inDoubt && c.Method == http.MethodDelete
		return c.RetryNotFound && !deleted && c.attempts <= notFoundRetries, nil
	case status >= http.StatusInternalServerError:
		c.inDoubt = c.isWrite()
		return mayRepeat && status != http.StatusNotImplemented, nil
	}
	return false, nil
}

// reconsider runs before a write is sent after a wait: the world may have moved on.
func (c *call) reconsider(ctx context.Context) error {
	if c.inDoubt && c.TookEffect != nil {
		landed, err := c.TookEffect(ctx)
		if err != nil {
			return err
		}
		if landed {
			return errLanded
		}
	}
	if c.CheckBeforeRetry != nil {
		return c.CheckBeforeRetry(ctx)
	}
	return nil
}

// landedAfterAll takes a last look before a write is reported as failed. It does
// so even after an interrupt, briefly, because state has to say what happened.
func (c *call) landedAfterAll(ctx context.Context) bool {
	if !c.inDoubt || c.TookEffect == nil {
		return false
	}
	lookup, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(interruptedLookup, cancel) })()
	landed, err := c.TookEffect(lookup)
	return landed && err == nil
}

func backoff(first, longest time.Duration, attempt int, response *http.Response) time.Duration {
	wait := min(first<<min(attempt, 16), longest)
	wait = wait/2 + rand.N(wait/2+1)
	if response != nil {
		if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
			return max(wait, min(time.Duration(seconds)*time.Second, longest))
		}
	}
	return wait
}
