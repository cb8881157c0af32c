package api

import "context"

// refusalRetries makes the waits add up to between half a minute and a minute by default.
const refusalRetries = 8

// RetryRefusal repeats request while isTemporary accepts its error, and returns the last error. It is for an answer that
// outlasts its cause, because Fastly shows a finished write late.
func (c *Client) RetryRefusal(ctx context.Context, isTemporary func(error) bool, request func() error) error {
	for attempt := 0; ; attempt++ {
		err := request()
		if attempt == refusalRetries || !isTemporary(err) {
			return err
		}
		if Sleep(ctx, backoff(c.config.RetryWait, maxRetryWait, attempt, nil)) != nil {
			return err
		}
	}
}
