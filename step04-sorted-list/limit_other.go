//go:build !linux

package main

import "example.com/timerlab/step01-timestamp/kit/demo"

var oneEach = demo.NeedsLinux(oneEachTitle)
