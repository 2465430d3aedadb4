//go:build linux

package main

import (
	"errors"
	"image/color"
	"math"
	"path/filepath"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
)

// colours is the Okabe-Ito palette. Entrants differ in marker as well.
var colours = []color.RGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {0, 0, 0, 255},
	{204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255},
}

func drawCharts(dir string, tables []*table, r results) error {
	named := func(name string) *table {
		return tables[slices.IndexFunc(tables, func(t *table) bool { return t.name == name })]
	}
	save := func(p *plot.Plot, name string) error {
		return p.Save(20*vg.Centimeter, 11*vg.Centimeter, filepath.Join(dir, name+".svg"))
	}
	return errors.Join(
		save(sizeChart("Cancel a random timer and add one", named("churn"), r,
			nameLoop, nameTime, nameQueue, nameLibev, nameTree), "churn"),
		save(sizeChart("Expire a timer", named("expire"), r, nameQueue, nameLibev, nameTree, nameSylar), "expire"),
		save(latenessChart(r), "lateness"),
	)
}

func newChart(title, yLabel string) *plot.Plot {
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	p := plot.New()
	p.Title.Text = title
	p.Y.Label.Text = yLabel + " (lower is better)"
	p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.TickerFunc(decades)
	p.Legend.Top = true
	p.Legend.Left = true
	p.Legend.XOffs = 8
	p.Legend.Padding, p.Title.Padding = 3, 6
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{220}, nil
	p.Add(grid)
	return p
}

// widen takes the Y axis out to whole powers of ten, with room for the legend.
func widen(p *plot.Plot, room float64) *plot.Plot {
	p.Y.Min = math.Pow(10, math.Floor(math.Log10(p.Y.Min)))
	p.Y.Max *= room
	return p
}

func decades(low, high float64) []plot.Tick {
	ticks := plot.LogTicks{}.Ticks(low, high)
	for i, t := range ticks {
		if !t.IsMinor() && t.Value >= 1 {
			ticks[i].Label = count(int(math.Round(t.Value)))
		}
	}
	return ticks
}

func addSeries(p *plot.Plot, i int, name string, points plotter.XYs) *plotter.Scatter {
	marks := get(plotter.NewScatter(points))
	marks.Color = colours[i]
	marks.Shape = plotutil.Shape(len(plotutil.DefaultGlyphShapes) - 1 - i)
	marks.Radius = 4
	p.Add(marks)
	p.Legend.Add(name, marks)
	return marks
}

func sizeChart(title string, t *table, r results, entrants ...string) *plot.Plot {
	p := newChart(title, t.metrics[0])
	p.X.Label.Text = "pending timers"
	p.X.Scale = plot.LogScale{}
	p.X.Tick.Marker = plot.TickerFunc(decades)
	for i, name := range entrants {
		var points plotter.XYs
		for _, c := range t.cells {
			if values := r.figures(key(t.name, c.row, name), 0); c.entrant == name && c.timers > 0 && values != nil {
				points = append(points, plotter.XY{X: float64(c.timers), Y: quantile(values, 0.5)})
			}
		}
		if points == nil { // libev was missing.
			continue
		}
		line := get(plotter.NewLine(points))
		line.Color, line.Width = addSeries(p, i, name, points).Color, 1.5
		p.Add(line)
	}
	p.X.Min, p.X.Max = p.X.Min/1.3, p.X.Max*1.6
	return widen(p, 3)
}

func latenessChart(r results) *plot.Plot {
	p := newChart("Lateness of chained 200 µs timers: median, with a line up to p99", "µs late")
	var names []string
	for _, l := range loads {
		names = append(names, l.name)
	}
	for i, name := range []string{nameLoop, nameTime, nameSpin, nameTimerfd} {
		var medians plotter.XYs
		for x, load := range names {
			at := func(metric int) plotter.XY {
				return plotter.XY{X: float64(x) + 0.14*(float64(i)-1.5), Y: quantile(r.figures(key("lateness", load, name), metric), 0.5)}
			}
			medians = append(medians, at(0))
			line := get(plotter.NewLine(plotter.XYs{at(0), at(1)}))
			line.Color, line.Width = colours[i], 1.5
			p.Add(line)
		}
		addSeries(p, i, name, medians)
	}
	p.NominalX(names...)
	p.X.Min, p.X.Max = -0.5, float64(len(names))-0.5
	return widen(p, 10)
}
