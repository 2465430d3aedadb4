//go:build linux

package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// results holds, by key, the figures of each repeat.
type results map[string][][]float64

// figures returns one metric's value in each repeat, or nil if it was not run.
func (r results) figures(key string, metric int) (values []float64) {
	for _, sample := range r[key] {
		values = append(values, sample[metric])
	}
	return values
}

// figure gives two or three significant digits, which is all that noise leaves.
func figure(v float64) string {
	switch {
	case v < 0.005:
		return "0"
	case v < 9.95:
		return fmt.Sprintf("%.2f", v)
	case v < 99.5:
		return fmt.Sprintf("%.1f", v)
	}
	unit := math.Pow(10, max(math.Floor(math.Log10(v))-2, 0))
	return count(int(math.Round(v/unit) * unit))
}

// summary gives the median, and half the interquartile range as a share of it.
func summary(values []float64) string {
	if values == nil {
		return ""
	}
	median := quantile(values, 0.5)
	if figure(median) == "0" {
		return "0"
	}
	return fmt.Sprintf("%s ±%.0f%%", figure(median), 50*(quantile(values, 0.75)-quantile(values, 0.25))/median)
}

// render returns a Markdown table for each of t's metrics, or "" if none ran.
func (t *table) render(r results) string {
	var labels, entrants, out []string
	for _, c := range t.cells {
		if r[key(t.name, c.row, c.entrant)] != nil {
			labels, entrants = appendNew(labels, c.row), appendNew(entrants, c.entrant)
		}
	}
	for metric, unit := range t.metrics {
		rows := [][]string{append([]string{unit}, entrants...)}
		for _, label := range labels {
			row := []string{label}
			for _, entrant := range entrants {
				row = append(row, summary(r.figures(key(t.name, label, entrant), metric)))
			}
			rows = append(rows, row)
		}
		if labels != nil {
			out = append(out, markdown(rows))
		}
	}
	return strings.Join(out, "\n")
}

func appendNew(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}

// markdown lines its columns up, to be read in a terminal too.
func markdown(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, text := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(text))
		}
	}
	var out strings.Builder
	for n, row := range rows {
		line, rule := fmt.Sprintf("| %-*s |", widths[0], row[0]), "|"+strings.Repeat("-", widths[0]+2)+"|"
		for i := 1; i < len(row); i++ {
			line += fmt.Sprintf(" %*s |", widths[i], row[i])
			rule += strings.Repeat("-", widths[i]+1) + ":|"
		}
		out.WriteString(line + "\n")
		if n == 0 {
			out.WriteString(rule + "\n")
		}
	}
	return out.String()
}
