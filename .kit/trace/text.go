package trace

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// textWidth is where the text timeline wraps, so that a lesson can quote it
// without a scroll bar.
const textWidth = 96

// String is the scene's text timeline: the broken run, the good run, and the
// takeaway. Under each moment stand the boxes that it changed.
func (s Scene) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "== %s ==\n", s.Title)
	fill(&b, "", " ", strings.Fields(s.Intro))
	for _, side := range s.Sides() {
		fmt.Fprintf(&b, "\n-- %s --\n", side.Heading())
		side.writeText(&b)
	}
	if s.Takeaway != "" {
		b.WriteString("\n")
		fill(&b, "=> ", " ", strings.Fields(s.Takeaway))
	}
	return b.String()
}

func (r *Run) writeText(b *strings.Builder) {
	moments := r.Moments
	timeWidth, eventWidth := 0, 0
	for _, m := range moments {
		timeWidth = max(timeWidth, length(Time(m.At)))
		eventWidth = max(eventWidth, length(m.byAndEvent()))
	}
	before := r.Start
	for _, m := range moments {
		caption := m.Caption
		if m.Fault {
			caption = "BUG: " + caption
		}
		lead := fmt.Sprintf("%*s  %-*s  ", timeWidth, Time(m.At), eventWidth, m.byAndEvent())
		if caption == "" {
			b.WriteString(strings.TrimRight(lead, " ") + "\n")
		}
		fill(b, lead, " ", strings.Fields(caption))
		writeChanged(b, blank(lead)+"  ", before, m.Boxes)
		before = m.Boxes
	}
}

// writeChanged writes the boxes that differ from before: first those that can
// share a line, and then those that are drawn.
func writeChanged(b *strings.Builder, indent string, before, after []Box) {
	var words, drawn []string
	for _, box := range after {
		switch {
		case box.Same(find(before, box.Name)):
		case box.Shape == LevelShape:
			drawn = append(drawn, levelLines(box)...)
		case box.Shape == HeapShape && len(box.Items) > 1:
			drawn = append(drawn, heapLines(box)...)
		default:
			words = append(words, box.String())
		}
	}
	fill(b, indent, "  ", words)
	for _, line := range drawn {
		b.WriteString(indent + line + "\n")
	}
}

func (m *Moment) byAndEvent() string {
	if m.By == "" {
		return m.Event()
	}
	return m.By + ": " + m.Event()
}

// String shows an item as A#1@10ms.
func (item Item) String() string {
	if item.Detail == "" {
		return item.Label + item.ID
	}
	return item.Label + item.ID + "@" + item.Detail
}

// String shows a list as name=[A@10ms B@20ms], a set as name={A B}, and a value
// as name=value. A heap is its array, and a level is name=[3:A 7:B], by bucket.
func (b Box) String() string {
	words := make([]string, len(b.Items))
	for i, item := range b.Items {
		words[i] = item.String()
		if b.Shape == LevelShape {
			words[i] = fmt.Sprint(item.Place.Index, ":", item)
		}
	}
	sep := " "
	if slices.ContainsFunc(words, func(w string) bool { return strings.Contains(w, " ") }) {
		sep = ", "
	}
	switch b.Shape {
	case ListShape, BatchShape, HeapShape, LevelShape:
		return b.Name + "=[" + strings.Join(words, sep) + "]"
	case SetShape:
		return b.Name + "={" + strings.Join(words, sep) + "}"
	}
	return b.Name + "=" + b.Value
}

// fill writes words after lead, and indents the lines that follow to match.
func fill(b *strings.Builder, lead, sep string, words []string) {
	for _, line := range wrap(words, sep, textWidth-length(lead)) {
		b.WriteString(strings.TrimRight(lead+line, " ") + "\n")
		lead = blank(lead)
	}
}

// wrap joins words into lines of at most width characters. It splits no word.
func wrap(words []string, sep string, width int) []string {
	var lines []string
	for _, word := range words {
		if last := len(lines) - 1; last >= 0 && length(lines[last]+sep+word) <= width {
			lines[last] += sep + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

func length(s string) int { return utf8.RuneCountInString(s) }

func blank(s string) string { return strings.Repeat(" ", length(s)) }
