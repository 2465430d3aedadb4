//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// part is an optimisation, and the edit that takes it out of the library.
type part struct{ name, file, old, new string }

var (
	wheel   = &part{"wheel", "internal/core/ordered.go", "s.wheel.isNear(e.when) && !s.isLikelyToChange(n)", "true"}
	leaving = &part{"leaving it in place", "internal/core/ordered.go", "n.place != inWheel || n.when < s.wheel.blocks.all[n.pos/blockSize].earliest", "true"}
	lane    = &part{"lane", "internal/core/ordered.go", "s.lane.accepts(e)", "false"}
	slack   = &part{"slack", "eventloop/loop.go", "Slack: l.spin == 0", "Slack: false"}
	parking = &part{"parking", "eventloop/sleep.go", "wait < shortSleep && now.Before(l.blockUntil)", "wait < shortSleep || true"}
	blocked = &part{"blocking", "eventloop/sleep.go", "now.Sub(alarm) > tooLate", "false"}
)

// partsTable shows what each part buys, on the work that it is there for.
func partsTable() *table {
	t := newTable("parts", "part: work")
	compare := func(p *part, work string, measure func() []float64) {
		t.add(p.name+": "+work, "as built", measure)
		t.add(p.name+": "+work, "without it", measure).without = p
	}
	of := func(e experiment, name string, p pattern, n int) func() []float64 {
		return func() []float64 { return e(name, p, size(n)) }
	}
	compare(wheel, "expire, 1,000,000 (ns)", of(expire, nameQueue, random, million))
	compare(wheel, "move, 1,000,000 (ns)", of(move, nameQueue, random, million))
	compare(leaving, "move, 1,000 (ns)", of(move, nameQueue, random, thousand))
	compare(leaving, "move, 1,000,000 (ns)", of(move, nameQueue, random, million))
	compare(lane, "expire, 1,000,000 all equal (ns)", of(expire, nameQueue, allEqual, million))
	compare(slack, "add to callback, 10,000 (CPU ns)", of(lifetime, nameLoop, random, 10*thousand))
	compare(parking, "add to callback, 10,000 (CPU ns)", of(lifetime, nameLoop, random, 10*thousand))
	compare(blocked, "median lateness, busy goroutines (µs)", func() []float64 { return chain(nameLoop, busyGoroutines) })
	return t
}

// edited returns the path of p's file, and its source without p.
func (p *part) edited() (path, source string, err error) {
	path = get(filepath.Abs(filepath.Join("..", p.file)))
	text, err := os.ReadFile(path)
	if err != nil {
		return "", "", fmt.Errorf("bench must run in final/bench: %w", err)
	}
	if strings.Count(string(text), p.old) != 1 {
		return "", "", fmt.Errorf("%s no longer has %q once; update parts.go", p.file, p.old)
	}
	return path, strings.Replace(string(text), p.old, p.new, 1), nil
}

// build compiles this program without p, into dir, and returns its path. The
// edit is laid over the source, which is not touched.
func (p *part) build(dir string) (string, error) {
	original, source, err := p.edited()
	if err != nil {
		return "", err
	}
	program := filepath.Join(dir, p.name)
	overlay := get(json.Marshal(map[string]map[string]string{"Replace": {original: program + ".go"}}))
	if err := errors.Join(
		os.WriteFile(program+".go", []byte(source), 0o600),
		os.WriteFile(program+".json", overlay, 0o600),
	); err != nil {
		return "", err
	}
	build := exec.Command("go", "build", "-overlay", program+".json", "-o", program, ".")
	build.Stderr = os.Stderr
	return program, build.Run()
}
