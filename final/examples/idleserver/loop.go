package main

import (
	"context"
	"errors"

	"example.com/timerlab/final/eventloop"
	"example.com/timerlab/final/timer"
)

// loop is what the server needs of an eventloop.Loop.
type loop interface {
	timer.Scheduler
	Run(context.Context) error
	Close() error
}

// newLoop returns an event loop on Linux, and a timer.Manager elsewhere.
func newLoop() (loop, error) {
	l, err := eventloop.New()
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return manager{timer.NewManager()}, nil
	case err != nil:
		return nil, err
	}
	return l, nil
}

type manager struct{ *timer.Manager }

func (manager) Close() error { return nil } // It holds no descriptors.
