//go:build linux

package main

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

//go:embed libev/driver.c
var libevSource string

// libevVariable tells child processes where the compiled driver is.
const libevVariable = "TIMERLAB_LIBEV_DRIVER"

func buildLibev(path string) error {
	cc := exec.Command("cc", "-O2", "-x", "c", "-o", path, "-", "-lev")
	cc.Stdin = strings.NewReader(libevSource)
	if out, err := cc.CombinedOutput(); err != nil {
		return fmt.Errorf("cc: %w\n%s", err, out)
	}
	return os.Setenv(libevVariable, path)
}

// libev times one of the driver's operations on s.
func libev(operation string, s script) []float64 {
	var input bytes.Buffer
	delays := make([]int64, len(s.delays))
	for i, d := range s.delays {
		delays[i] = int64(d)
	}
	must(binary.Write(&input, binary.NativeEndian, delays))
	must(binary.Write(&input, binary.NativeEndian, s.picks))
	driver := exec.Command(os.Getenv(libevVariable), operation, strconv.Itoa(s.timers), strconv.Itoa(len(s.picks)))
	driver.Stdin = &input
	driver.Stderr = os.Stderr
	out := get(driver.Output())
	return []float64{get(strconv.ParseFloat(strings.TrimSpace(string(out)), 64))}
}
