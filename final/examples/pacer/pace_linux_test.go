package main

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/timerlab/final/internal/maintest"
)

func TestNoPacerSendsEarlyOrCarriesOnAfterAnError(t *testing.T) {
	const interval, packets = 200 * time.Microsecond, 20
	for _, p := range pacers {
		start, sent := time.Now(), 0
		err := p.pace(t.Context(), interval, func() error {
			sent++
			if at := time.Since(start); at < time.Duration(sent)*interval {
				t.Errorf("%s: packet %d went early, at %v", p.name, sent, at)
			}
			if sent == packets {
				return io.ErrClosedPipe
			}
			return nil
		})
		if !errors.Is(err, io.ErrClosedPipe) || sent != packets {
			t.Errorf("%s: sent %d, then %v; want %d, then send's error", p.name, sent, err, packets)
		}
	}
}

func TestJitterIsTheDistanceOfEachGapFromTheInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		uneven := pacer{pace: func(_ context.Context, _ time.Duration, send func() error) (err error) {
			for _, gap := range []time.Duration{500, 100, 130, 80} {
				time.Sleep(gap)
				err = errors.Join(err, send())
			}
			return err
		}}
		r, err := trial(t.Context(), uneven, io.Discard, settings{interval: 100, length: 1000})
		if err != nil || r.sent != 4 || r.elapsed != 810 {
			t.Errorf("sent %d in %v, %v; want 4 in 810ns", r.sent, r.elapsed, err)
		}
		if diff := cmp.Diff([]time.Duration{0, 30, 20}, r.jitter.Values); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestByDefaultEveryPacerRunsItsFullTime(t *testing.T) {
	s := settings{interval: time.Millisecond, length: 10 * time.Millisecond}
	results, err := run(t.Context(), s)
	if err != nil || len(results) != len(pacers) {
		t.Fatalf("%d results, %v; want %d", len(results), err, len(pacers))
	}
	for _, r := range results {
		if r.elapsed < s.length || r.sent > int(r.elapsed/s.interval) {
			t.Errorf("%s sent %d in %v", r.jitter.Name, r.sent, r.elapsed)
		}
	}
}

func TestPacketsArriveAndCtrlCReportsWhatWasMeasured(t *testing.T) {
	sink, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = sink.Close() }()
	got := maintest.Interrupt(t, func(string) {
		_ = sink.SetDeadline(time.Now().Add(time.Minute))
		for range 3 {
			if n, _, err := sink.ReadFrom(make([]byte, 100)); n != 42 {
				t.Fatalf("read %d bytes, %v; want 42", n, err)
			}
		}
	}, "-to", sink.LocalAddr().String(), "-size", "42", "-interval", "1ms", "-for", "5m")
	if !strings.Contains(got, "Loop\n") || !strings.Contains(got, "#") || strings.Contains(got, "Ticker") {
		t.Errorf("want a histogram of the first pacer alone, got:\n%s", got)
	}
}
