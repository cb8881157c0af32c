package service

import (
	"context"
	"fmt"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
)

// inParallel maps inputs to outputs. The client bounds the requests.
func inParallel[In, Out any](ctx context.Context, inputs []In, each func(context.Context, In) (Out, error)) ([]Out, error) {
	outputs := make([]Out, len(inputs))
	group, ctx := errgroup.WithContext(ctx)
	for i, input := range inputs {
		group.Go(func() (err error) {
			// No caller can recover from a panic on this goroutine.
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("this is a bug, please report it: %v\n\n%s", cause, debug.Stack())
				}
			}()
			outputs[i], err = each(ctx, input)
			return err
		})
	}
	return outputs, group.Wait()
}
