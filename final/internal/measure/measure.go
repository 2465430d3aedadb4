// Package measure summarises timings for the tour and the example programs.
package measure

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Series is a named set of timings, in any order.
type Series struct {
	Name   string
	Values []time.Duration
}

// Percentile returns the least value that p percent of the values do not
// exceed, for p from 0 to 100. It reports false if there are none.
func (s Series) Percentile(p int) (time.Duration, bool) {
	if len(s.Values) == 0 {
		return 0, false
	}
	rank := (int64(len(s.Values))*int64(p) + 99) / 100
	return slices.Sorted(slices.Values(s.Values))[max(rank, 1)-1], true
}

// Row formats one line of a table: a label, and a cell for each column.
func Row[T any](label string, columns []T, cell func(T) string) string {
	row := fmt.Sprintf("%-16s", label)
	for _, column := range columns {
		row += fmt.Sprintf("%18s", cell(column))
	}
	return row + "\n"
}

// Heading returns the row that names the series.
func Heading(title string, series []Series) string {
	return Row(title, series, func(s Series) string { return s.Name })
}

// Summary returns rows for the median, the 99th percentile and the worst.
func Summary(series []Series) string {
	row := func(label string, p int) string {
		return Row(label, series, func(s Series) string {
			d, ok := s.Percentile(p)
			if !ok {
				return "-"
			}
			return fmt.Sprintf("%.1f µs", float64(d)/float64(time.Microsecond))
		})
	}
	return row("median", 50) + row("99th percentile", 99) + row("worst", 100)
}

// buckets are a histogram's rows. Each holds what is below its limit and in no
// earlier one.
var buckets = []struct {
	label string
	limit time.Duration
}{
	{"under 1 µs", time.Microsecond},
	{"1 to 10 µs", 10 * time.Microsecond},
	{"10 to 100 µs", 100 * time.Microsecond},
	{"100 µs to 1 ms", time.Millisecond},
	{"1 ms and over", 1<<63 - 1},
}

// Histogram returns a row for each power of ten, with a # for each tenth of a
// series that falls there.
func Histogram(series []Series) string {
	var rows strings.Builder
	for i, bucket := range buckets {
		rows.WriteString(Row(bucket.label, series, func(s Series) string {
			if len(s.Values) == 0 {
				return "-"
			}
			n := 0
			for _, d := range s.Values {
				if d < bucket.limit && (i == 0 || d >= buckets[i-1].limit) {
					n++
				}
			}
			percent := 100 * float64(n) / float64(len(s.Values))
			return fmt.Sprintf("%s %5.1f%%", strings.Repeat("#", int(percent+5)/10), percent)
		}))
	}
	return rows.String()
}
