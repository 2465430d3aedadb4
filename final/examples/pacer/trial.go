package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"example.com/timerlab/final/internal/measure"
)

type result struct {
	sent         int
	elapsed, cpu time.Duration
	jitter       measure.Series // how far each gap between packets was from the interval
}

// trial has p write packets to conn for s.length, and measures how it did.
func trial(ctx context.Context, p pacer, conn io.Writer, s settings) (result, error) {
	r := result{jitter: measure.Series{Name: p.name, Values: make([]time.Duration, 0, s.length/s.interval)}}
	packet := make([]byte, s.size)
	cpuBefore, errBefore := cpuTime()
	start := time.Now()
	ctx, cancel := context.WithTimeout(ctx, s.length)
	defer cancel()

	var last time.Time
	err := p.pace(ctx, s.interval, func() error {
		now := time.Now()
		if r.sent > 0 {
			r.jitter.Values = append(r.jitter.Values, (now.Sub(last) - s.interval).Abs())
		}
		last = now
		r.sent++
		_, err := conn.Write(packet)
		return err
	})
	cpuAfter, errAfter := cpuTime()
	r.elapsed, r.cpu = time.Since(start), cpuAfter-cpuBefore
	return r, errors.Join(err, errBefore, errAfter)
}

func report(results []result) string {
	var jitter []measure.Series
	for _, r := range results {
		jitter = append(jitter, r.jitter)
	}
	return "\n" + measure.Heading("", jitter) +
		measure.Row("packets a second", results, func(r result) string {
			return fmt.Sprintf("%.0f", float64(r.sent)/r.elapsed.Seconds())
		}) +
		measure.Row("CPU, of one core", results, func(r result) string {
			return fmt.Sprintf("%.1f%%", 100*r.cpu.Seconds()/r.elapsed.Seconds())
		}) +
		"\njitter: how far each gap between packets was from the interval\n" +
		measure.Summary(jitter) + "\n" + measure.Histogram(jitter)
}
