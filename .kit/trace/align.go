package trace

import (
	"cmp"
	"slices"
	"time"
)

// A Side is a run in its place in a scene.
type Side struct {
	*Run
	Role string // "broken", "fixed", or empty for a run that stands alone
}

// Heading is the run's name, after its role if it has one.
func (s Side) Heading() string {
	if s.Role == "" {
		return s.Name
	}
	return s.Role + ": " + s.Name
}

// Sides returns the scene's runs, the broken one first.
func (s Scene) Sides() []Side {
	if s.Broken == nil {
		return []Side{{s.Run, ""}}
	}
	return []Side{{s.Broken, "broken"}, {s.Run, "fixed"}}
}

// A View is what is shown of one run at one stop of a scene.
type View struct {
	At     time.Duration
	Moment *Moment // nil if nothing happens in this run
	Boxes  []Box   // nil once the run has been cut short
}

// Stops lines up the scene's runs. A stop has a view for each of Sides, and the
// first stop is the start.
func (s Scene) Stops() [][]View {
	var runs [2][]*Moment
	var views []View
	for i, side := range s.Sides() {
		runs[i] = side.Moments
		views = append(views, View{Boxes: side.Start})
	}
	stops := [][]View{views}
	for _, moments := range align(runs[0], runs[1]) {
		views = slices.Clone(views)
		for i, old := range views {
			views[i] = View{cmp.Or(moments...).At, moments[i], old.Boxes}
			if moments[i] != nil {
				views[i].Boxes = moments[i].Boxes
			} else if old.Moment != nil && old.Moment.Kind == Stop {
				views[i].Boxes = nil
			}
		}
		stops = append(stops, views)
	}
	return stops
}

// align pairs up the moments of two runs, keeping the order of each. A moment
// that has no partner is paired with nil.
func align(a, b []*Moment) [][]*Moment {
	// best[i][j] is the highest total likeness of a[i:] and b[j:], as in the
	// longest common subsequence that diff finds.
	best := make([][]int, len(a)+1)
	for i := range best {
		best[i] = make([]int, len(b)+1)
	}
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+likeness(a[i], b[j]))
		}
	}

	var rows [][]*Moment
	for i, j := 0, 0; i < len(a) || j < len(b); {
		both := i < len(a) && j < len(b)
		switch {
		case both && likeness(a[i], b[j]) > 0 && best[i][j] == best[i+1][j+1]+likeness(a[i], b[j]):
			rows = append(rows, []*Moment{a[i], b[j]})
			i, j = i+1, j+1
		case j == len(b), both && best[i][j] == best[i+1][j] && (a[i].At <= b[j].At || best[i][j] > best[i][j+1]):
			rows = append(rows, []*Moment{a[i], nil})
			i++
		default:
			rows = append(rows, []*Moment{nil, b[j]})
			j++
		}
	}
	return rows
}

// likeness is zero for moments that should not stand side by side. Different
// things that befall one timer at one time should: "callback B" and "skip B".
func likeness(a, b *Moment) int {
	switch {
	case a.At != b.At || a.Subject != b.Subject:
		return 0
	case a.Kind == b.Kind:
		return 3
	case a.Subject != "":
		return 1
	}
	return 0
}
