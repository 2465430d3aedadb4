package measure

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestPercentileIsTheNearestRank(t *testing.T) {
	var s Series
	for d := time.Duration(150); d > 0; d-- {
		s.Values = append(s.Values, d)
	}
	for p, want := range map[int]time.Duration{0: 1, 50: 75, 99: 149, 100: 150} {
		if got, ok := s.Percentile(p); got != want || !ok {
			t.Errorf("Percentile(%d) = %v, %v; want %v", p, got, ok, want)
		}
	}
}

func TestTablesCountEachValueOnceAndInventNone(t *testing.T) {
	const µs = time.Microsecond
	series := []Series{{"edges", []time.Duration{1000 * µs, 999, µs, 10*µs - 1, 100 * µs}}, {"empty", nil}}
	const want = `late                         edges             empty
median                     10.0 µs                 -
99th percentile          1000.0 µs                 -
worst                    1000.0 µs                 -
under 1 µs               ##  20.0%                 -
1 to 10 µs             ####  40.0%                 -
10 to 100 µs                  0.0%                 -
100 µs to 1 ms           ##  20.0%                 -
1 ms and over            ##  20.0%                 -
`
	if diff := cmp.Diff(want, Heading("late", series)+Summary(series)+Histogram(series)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
