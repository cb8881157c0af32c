package ngwaf

import (
	"context"
	"errors"
	"strings"
	"time"

	"terraform-provider-fastly/fastly/internal/api"
)

func (r rule) hasExpired() bool {
	moment, err := time.Parse(time.RFC3339, r.ExpiresAt.Text())
	return err == nil && moment.Before(time.Now())
}

func checkExpiry(text string) error {
	if _, err := time.Parse(time.RFC3339, normalizeExpiry(text)); err != nil && text != "" {
		return errors.New("is not a time in RFC 3339 format. Write one like 2030-01-31T18:00:00Z")
	}
	return nil
}

// normalizeExpiry writes a time in UTC and in whole seconds. It returns any other text as it is.
func normalizeExpiry(text string) string {
	moment, err := time.Parse(time.RFC3339, strings.ToUpper(strings.TrimSpace(text)))
	if err != nil {
		return text
	}
	return formatTime(moment)
}

// finishClearingExpiry follows an update that sent expires_at as null. It is not known whether null or an empty string
// clears it, so the second is sent if the first did nothing.
func finishClearingExpiry(ctx context.Context, client *api.Client, rules api.Collection[rule], id string, sent rule) error {
	stored, err := rules.Get(ctx, client, id)
	if err != nil || stored.ExpiresAt.Text() == "" {
		return err
	}
	request, err := rules.UpdateRequest(id, sent)
	if err != nil {
		return err
	}
	request.JSON = struct {
		rule
		ExpiresAt string `json:"expires_at"`
	}{rule: sent}
	return client.Do(ctx, request, nil)
}
