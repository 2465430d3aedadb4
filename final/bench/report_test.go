//go:build linux

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestASummaryIsTheMedianAndHalfTheInterquartileRange(t *testing.T) {
	got := []string{summary([]float64{90, 1000, 100, 80, 110}), summary([]float64{123456}), summary([]float64{0.314}), summary(nil)}
	if diff := cmp.Diff([]string{"100 ±10%", "123,000 ±0%", "0.31 ±0%", ""}, got); diff != "" {
		t.Error(diff)
	}
}

// The figures are made up: this is about the names that join tables,
// charts and the page.
func TestEveryTableAndChartReachesThePage(t *testing.T) {
	tables, r := allTables(), results{}
	for _, table := range tables {
		for i, c := range table.cells {
			r[key(table.name, c.row, c.entrant)] = [][]float64{{float64(1 + i), float64(2 + i)}}
		}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../docs")); err != nil {
		t.Fatal(err)
	}
	if err := writeDocs(dir, tables, r); err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(filepath.Join(dir, "performance.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range tables {
		if !strings.Contains(string(page), table.render(r)) {
			t.Errorf("the page lacks table %s", table.name)
		}
	}
}

func TestEveryPartCanStillBeTakenOut(t *testing.T) {
	for _, c := range partsTable().cells {
		if c.without != nil {
			if _, _, err := c.without.edited(); err != nil {
				t.Error(err)
			}
		}
	}
}
