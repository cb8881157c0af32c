// Package parallel runs functions at the same time, and turns a panic in one into an error.
package parallel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
)

// Map calls each for every input at the same time, and returns the outputs in the order of the inputs. It sets no
// limit, because the API client limits the requests in flight.
func Map[In, Out any](ctx context.Context, inputs []In, each func(context.Context, In) (Out, error)) ([]Out, error) {
	outputs := make([]Out, len(inputs))
	panics := make([]error, len(inputs))
	group, ctx := errgroup.WithContext(ctx)
	for i, input := range inputs {
		group.Go(func() (err error) {
			// The provider turns a panic into a diagnostic, but only on the goroutine of the call from Terraform.
			defer func() {
				if cause := recover(); cause != nil {
					panics[i] = fmt.Errorf("this is a bug, please report it: %v\n\n%s", cause, debug.Stack())
				}
			}()
			outputs[i], err = each(ctx, input)
			return err
		})
	}
	// A panic is reported even if another goroutine failed first.
	err := group.Wait()
	return outputs, cmp.Or(errors.Join(panics...), err)
}

// Run runs the steps at the same time, and returns the first error.
func Run(ctx context.Context, steps ...func(context.Context) error) error {
	_, err := Map(ctx, steps, func(ctx context.Context, step func(context.Context) error) (struct{}, error) {
		return struct{}{}, step(ctx)
	})
	return err
}
