package main

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/timerlab/final/internal/maintest"
	"example.com/timerlab/final/internal/measure"
)

func TestMain(m *testing.M) { maintest.Main(m, main) }

func TestBadSettingsAreRefused(t *testing.T) {
	for s, want := range map[settings]string{
		{length: time.Second}:                                "-interval",
		{interval: -1, length: -5}:                           "-interval",
		{interval: time.Second, length: time.Second}:         "-for",
		{interval: 1, length: maxPackets + 1}:                "-for",
		{interval: 1, length: time.Microsecond, size: -1}:    "-size",
		{interval: 1, length: time.Microsecond, size: 65508}: "-size",
	} {
		if _, err := run(t.Context(), s); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%+v: got %v, want an error about %s", s, err, want)
		}
	}
}

func TestOffLinuxItIsUnsupported(t *testing.T) {
	if runtime.GOOS == "linux" {
		t.Skip("this is Linux")
	}
	if _, err := run(t.Context(), settings{interval: 1, length: 2}); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v, want ErrUnsupported", err)
	}
}

func TestReportDividesByTheTimeThatPassed(t *testing.T) {
	got := report([]result{{sent: 900, elapsed: 2 * time.Second, cpu: time.Second / 4, jitter: measure.Series{Name: "A"}}})
	got, _, _ = strings.Cut(got, "jitter")
	if diff := cmp.Diff("A packets a second 450 CPU, of one core 12.5%", strings.Join(strings.Fields(got), " ")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
