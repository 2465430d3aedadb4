//go:build !linux

package main

import "log"

func main() { log.Fatal("bench needs Linux: use WSL 2, a container or a virtual machine") }
