package emulator

import (
	"context"
	"strings"
	"time"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
	"terraform-provider-fastly/fastly/internal/emulator/service"
)

// These are the median times that the API took to answer in the recordings.
const (
	readLatency     = 160 * time.Millisecond
	detailsLatency  = 460 * time.Millisecond
	writeLatency    = 580 * time.Millisecond
	activateLatency = 1600 * time.Millisecond
)

// shortestWrite is how long a write takes when Options.Latency is off. It keeps the write in flight long
// enough for Server.Overlaps to notice a client that sends another write without waiting.
const shortestWrite = time.Millisecond

func (s *Server) latency(c *rest.Call) time.Duration {
	write := c.Request.IsWrite()
	switch {
	case !s.options.Latency && write:
		return shortestWrite
	case !s.options.Latency:
		return 0
	case strings.HasPrefix(c.Route.Pattern, service.VersionPath+"/activate"):
		return activateLatency
	case write:
		return writeLatency
	case c.Route.Pattern == service.DetailsPath:
		return detailsLatency
	default:
		return readLatency
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
