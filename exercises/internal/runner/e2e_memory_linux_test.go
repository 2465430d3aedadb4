//go:build e2e

package runner

import (
	"context"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

// A watchedJail keeps the commands of its tests.
type watchedJail struct {
	Jail
	tests []*exec.Cmd
}

func (j *watchedJail) Test(ctx context.Context, binary string, args ...string) (*exec.Cmd, error) {
	cmd, err := j.Jail.Test(ctx, binary, args...)
	j.tests = append(j.tests, cmd)
	return cmd, err
}

func TestARunawayStaysUnderGradescopesLimit(t *testing.T) {
	sandbox, err := NewSandbox(t.Context())
	check.OK(t, err)
	c, e := toy.Course(t, nil)
	jail := &watchedJail{Jail: sandbox}

	// Abs(1) runs away, and Abs(0) does with no collector. Abs(-1) holds 450 MB,
	// as it may, and makes as much garbage again.
	res, err := (&Runner{Course: c, Jail: jail, Limit: 3 * time.Minute}).Run(t.Context(), e, toy.Answer(`
		if n == 0 { debug.SetGCPercent(-1); debug.SetMemoryLimit(1 << 40) }
		var all [][]byte
		for n >= 0 || len(all) < 450 { all = append(all, bytes.Repeat([]byte{1}, 1<<20)) }
		for i := range all { all[i] = bytes.Clone(all[i]) }
		return 1`, "bytes", "runtime/debug"), Everything)
	check.OK(t, err)
	check.Equal(t, res.Report(3), []Verdict{OutOfMemory, OutOfMemory, Passed}, verdicts(res))
	var peak int64
	for _, cmd := range jail.tests {
		peak = max(peak, int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)>>10) //nolint:unconvert // it has 32 bits on some systems
	}
	t.Logf("the largest test took %d MB", peak)
	if peak < 450 || peak > 700 {
		t.Error("want from 450 to 700 MB")
	}
}
