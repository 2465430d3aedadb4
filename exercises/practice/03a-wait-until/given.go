// Package waituntil waits for input or a deadline, with only epoll's timeout.
package waituntil

import "errors"

// A Wait behaves as epoll_wait does. It blocks until there is input, and reports
// true, or until so many milliseconds have passed, and reports false. With 0 it
// only looks. With any negative number it has no time limit.
type Wait func(milliseconds int) (ready bool, err error)

// ErrInterrupted is a Wait's EINTR: a signal ended it before its time.
var ErrInterrupted = errors.New("interrupted by a signal")
