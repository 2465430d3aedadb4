package trace

import (
	"slices"
	"strings"
)

// A board is a scene laid out for drawing, which the page and the diagrams
// share: a frame for each step, and in it a panel for each run.
type board struct {
	Scene
	Sides  []Side
	Rows   []Box   // every box that either run has, for its name and purpose
	Frames []frame // the first is the state before anything has happened
}

// A frame is one step through a scene.
type frame struct {
	Time    string
	Panels  []panel // one for each side
	Differs []bool  // for each row, whether both runs have it, with different contents
}

// A panel is one run in one frame.
type panel struct {
	Moment  *Moment // nil if nothing happens in this run
	Stopped bool    // the run has been cut short
	Cells   []cell  // one for each row
}

// A cell is one box in one panel.
type cell struct {
	Box
	Absent bool // this run has no such box
	Chips  []chip
}

func newBoard(s Scene) board {
	b := board{Scene: s, Sides: s.Sides()}
	// The good run goes first: it usually has every box, and so sets the order.
	for _, side := range slices.Backward(b.Sides) {
		b.addRows(side.Start)
	}
	stops := s.Stops()
	views := slices.Concat(stops...)
	b.Rows = slices.DeleteFunc(b.Rows, func(row Box) bool {
		return row.Optional && !slices.ContainsFunc(views, func(v View) bool { return len(find(v.Boxes, row.Name).Items) > 0 })
	})
	for n, views := range stops {
		var f frame
		if n > 0 {
			f.Time = Time(views[0].At)
		}
		for i, v := range views {
			f.Panels = append(f.Panels, b.newPanel(v, stops[max(n-1, 0)][i].Boxes))
		}
		for _, row := range b.Rows {
			left, right := find(views[0].Boxes, row.Name), find(views[len(views)-1].Boxes, row.Name)
			f.Differs = append(f.Differs, left.Name == right.Name && !left.Same(right))
		}
		b.Frames = append(b.Frames, f)
	}
	return b
}

func (b *board) addRows(boxes []Box) {
	for _, box := range boxes {
		if find(b.Rows, box.Name).Name == "" {
			b.Rows = append(b.Rows, box)
		}
	}
}

func (b *board) newPanel(v View, before []Box) panel {
	p := panel{Moment: v.Moment, Stopped: v.Boxes == nil}
	for _, row := range b.Rows {
		c := cell{Box: find(v.Boxes, row.Name)}
		c.Absent = c.Name == ""
		if !c.Absent {
			c.Chips = chips(row.Name, before, v.Boxes)
		}
		p.Cells = append(p.Cells, c)
	}
	return p
}

// still returns box as a cell in which nothing has changed.
func still(box Box) cell {
	return cell{Box: box, Chips: chips(box.Name, []Box{box}, []Box{box})}
}

// Changes puts what the moment did to the boxes into words, for a screen reader.
func (p panel) Changes() string {
	var sentences []string
	for _, c := range p.Cells {
		var changes []string
		for _, chip := range c.Chips {
			if chip.changed() {
				words := []string{chip.Label, chip.ID, chip.Detail, strings.TrimLeft(chip.Note, "+−"), string(chip.Mark)}
				changes = append(changes, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
			}
		}
		if changes != nil {
			sentences = append(sentences, c.Name+": "+strings.Join(changes, ", "))
		}
	}
	return strings.Join(sentences, ". ")
}

// Fault reports whether things go wrong here.
func (p panel) Fault() bool { return p.Moment != nil && p.Moment.Fault }

// Fault reports whether things go wrong in either run.
func (f frame) Fault() bool { return slices.ContainsFunc(f.Panels, panel.Fault) }

// Event names what happens, in both runs if they differ.
func (f frame) Event() string {
	var events []string
	for _, p := range f.Panels {
		if p.Moment != nil {
			events = append(events, p.Moment.Event())
		}
	}
	return strings.Join(slices.Compact(events), " / ")
}

// Changed reports whether the moment touched this box.
func (c cell) Changed() bool {
	return slices.ContainsFunc(c.Chips, chip.changed)
}
