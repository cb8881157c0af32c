package parallel

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOutputsAreInTheOrderOfTheInputs(t *testing.T) {
	secondStarted := make(chan struct{})
	outputs, err := Map(t.Context(), []int{1, 2}, func(_ context.Context, n int) (int, error) {
		if n == 1 {
			<-secondStarted
		} else {
			close(secondStarted)
		}
		return 10 * n, nil
	})
	require.NoError(t, err)
	assert.Equal(t, []int{10, 20}, outputs)
}

func TestAPanicIsReportedEvenAfterAnotherStepFailed(t *testing.T) {
	err := Run(t.Context(),
		func(context.Context) error { return errors.New("refused") },
		func(ctx context.Context) error {
			<-ctx.Done()
			panic("out of range")
		})
	assert.ErrorContains(t, err, "this is a bug, please report it: out of range")
}
