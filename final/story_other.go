//go:build !linux

package main

import (
	"errors"
	"time"
)

func storyOnLoop(time.Duration) (timeline, error) { return nil, errors.ErrUnsupported }
