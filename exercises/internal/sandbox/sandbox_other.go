//go:build !linux

package sandbox

import (
	"context"
	"fmt"

	"example.com/timerlab/exercises/internal/runner"
)

// New reports that there is no sandbox on this system.
func New(context.Context) (runner.Jail, error) {
	return nil, fmt.Errorf("%w, which needs Linux (WSL 2 or a virtual machine will do)", ErrUnavailable)
}
