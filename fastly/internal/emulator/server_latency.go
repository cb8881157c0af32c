package emulator

import (
	"context"
	"strings"
	"time"
)

// Median server times in the recordings.
const (
	readLatency     = 160 * time.Millisecond
	detailsLatency  = 460 * time.Millisecond
	writeLatency    = 580 * time.Millisecond
	activateLatency = 1600 * time.Millisecond
)

// shortestWrite keeps a write in flight long enough for an unserialised one to overlap it.
const shortestWrite = time.Millisecond

func (s *Server) duration(c *call) time.Duration {
	write := c.request.IsWrite()
	switch {
	case !s.options.Latency && write:
		return shortestWrite
	case !s.options.Latency:
		return 0
	case strings.HasPrefix(c.route.pattern, versionPath+"/activate"):
		return activateLatency
	case write:
		return writeLatency
	case c.route.pattern == detailsPath:
		return detailsLatency
	default:
		return readLatency
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
