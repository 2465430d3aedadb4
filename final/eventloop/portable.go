package eventloop

import (
	"errors"

	"example.com/timerlab/final/timer"
)

var _ timer.Runner = (*Loop)(nil)

// NewPortable is for a program that needs only timers, on any OS. It returns a
// Loop on Linux. Elsewhere, and under testing/synctest, it returns a
// [timer.Manager], which ignores the options.
func NewPortable(options ...Option) (timer.Runner, error) {
	l, err := New(options...)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return timer.NewManager(), nil
	case err != nil:
		return nil, err
	}
	return l, nil
}
