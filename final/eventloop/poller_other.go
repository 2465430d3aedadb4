//go:build !linux

package eventloop

import (
	"errors"
	"fmt"
	"runtime"

	"example.com/timerlab/final/internal/core"
)

var errNeedsLinux = fmt.Errorf("epoll needs Linux, not %s; timer.Manager runs anywhere: %w",
	runtime.GOOS, errors.ErrUnsupported)

// poller cannot be made here, so its methods exist only for the package to build.
type poller struct{}

func newPoller() (*poller, error) { return nil, errNeedsLinux }

func threadID() int64                         { return 0 }
func (*poller) wake()                         {}
func (*poller) close() error                  { return errNeedsLinux }
func (*poller) arm(core.Time) error           { return errNeedsLinux }
func (*poller) wait(bool) ([]event, error)    { return nil, errNeedsLinux }
func (*poller) park() ([]event, error)        { return nil, errNeedsLinux }
func (*poller) add(watchKey, Events) error    { return errNeedsLinux }
func (*poller) modify(watchKey, Events) error { return errNeedsLinux }
func (*poller) remove(watchKey) error         { return errNeedsLinux }
