package api

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// minSecretLength keeps very short values from being redacted, which would garble a message and hide nothing.
const minSecretLength = 4

type secretsKey struct{}

// WithSecrets returns a context whose requests keep these values out of their errors, in case Fastly echoes them.
func WithSecrets(ctx context.Context, secrets ...string) context.Context {
	return context.WithValue(ctx, secretsKey{}, slices.Concat(secretsIn(ctx), secrets))
}

func secretsIn(ctx context.Context) []string {
	secrets, _ := ctx.Value(secretsKey{}).([]string)
	return secrets
}

// Redact makes text from Fastly safe to print. It removes the token and the secrets in ctx, and bounds the length.
func (c *Client) Redact(ctx context.Context, text string) string {
	var spellings []string
	for _, secret := range slices.Concat(secretsIn(ctx), []string{c.config.Token}) {
		// Each line is redacted on its own, because Fastly may echo part of a key or change its line ends.
		for line := range strings.Lines(secret) {
			if line = strings.TrimSpace(line); len(line) >= minSecretLength {
				spellings = append(spellings, line, url.QueryEscape(line), strings.Trim(strconv.Quote(line), `"`))
			}
		}
	}
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, spelling := range spellings {
		text = strings.ReplaceAll(text, spelling, "[secret]")
	}
	if len(text) > maxReasonLength {
		text = text[:maxReasonLength] + " [cut]"
	}
	return strings.ToValidUTF8(text, "")
}
