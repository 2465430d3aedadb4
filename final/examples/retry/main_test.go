package main

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/timerlab/final/internal/maintest"
)

func TestMain(m *testing.M) { maintest.Main(m, main) }

func TestOverRealSockets(t *testing.T) {
	maintest.NeedOS(t)
	for _, c := range []struct {
		loss     float64
		deadline time.Duration
		want     error
	}{{0, time.Minute, nil}, {1, 20 * time.Millisecond, errDeadline}} {
		got := map[error]int{}
		if err := run(t.Context(), 5, c.loss, c.deadline, func(o outcome) { got[o.err]++ }); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(map[error]int{c.want: 5}, got); diff != "" {
			t.Errorf("with a loss of %v (-want +got):\n%s", c.loss, diff)
		}
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for _, c := range []struct {
		n        int
		loss     float64
		deadline time.Duration
	}{{0, 0, 1}, {maxRequests + 1, 0, 1}, {1, -1, 1}, {1, 70, 1}, {1, math.NaN(), 1}, {1, 0, 0}} {
		if run(t.Context(), c.n, c.loss, c.deadline, func(outcome) {}) == nil {
			t.Errorf("%+v was accepted", c)
		}
	}
}

func TestCtrlCEndsEveryRequest(t *testing.T) {
	got := maintest.Interrupt(t, func(string) {}, "-n", "3", "-loss", "1", "-deadline", "1h")
	if strings.Count(got, errClosed.Error()) != 3 {
		t.Errorf("want three closed requests, got:\n%s", got)
	}
}
