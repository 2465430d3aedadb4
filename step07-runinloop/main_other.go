//go:build !linux

package main

import "example.com/timerlab/step01-timestamp/kit/demo"

func main() { demo.LinuxOnly() }
