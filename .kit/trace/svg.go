package trace

import (
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"slices"
	"strings"
)

// Pictures returns, by name, an SVG diagram for each scene that has a Picture.
func (r Recording) Pictures() (map[string]string, error) {
	pictures := map[string]string{}
	for _, s := range r.Scenes {
		if s.Picture == "" {
			continue
		}
		if _, ok := pictures[s.Picture]; ok {
			return nil, fmt.Errorf("two scenes have a picture called %q", s.Picture)
		}
		b := newBoard(s)
		var frames []frame
		rest := b.Frames
		for _, event := range s.Drawn {
			is := func(p panel) bool { return p.Moment != nil && p.Moment.String() == event }
			i := slices.IndexFunc(rest, func(f frame) bool { return slices.ContainsFunc(f.Panels, is) })
			if i < 0 {
				return nil, fmt.Errorf("the picture %q is to show %q, which did not happen, or not in that order", s.Picture, event)
			}
			frames = append(frames, rest[i])
			rest = rest[i+1:]
		}
		pictures[s.Picture] = draw(b, frames)
	}
	return pictures, nil
}

// Sizes are in pixels. SVG does not wrap text, so the drawing does, from
// generous widths for a character.
const (
	svgWidth    = 880 // as wide as GitHub shows a README
	margin      = 14
	gap         = 6
	lineHeight  = 16
	noteHeight  = 12
	monoWidth   = 8
	proseWidth  = 6.5
	aboutWidth  = 5.2
	noteWidth   = 6
	mostColumns = 4
)

// The drawing brings its own background, so that it can be read whichever
// theme is around it.
//
//go:embed diagram.css
var svgStyle string

// draw lays frames out like a comic strip, a column each, with a row for each
// box, and the broken run above the fixed one.
func draw(b board, frames []frame) string {
	d := drawing{board: b}
	for _, row := range b.Rows {
		d.nameWidth = max(d.nameWidth, 174, min(length(row.Name), 30)*monoWidth+gap)
	}
	strips := (len(frames) + mostColumns - 1) / mostColumns
	columns := (len(frames) + strips - 1) / strips
	d.columnWidth = (svgWidth-2*margin-d.nameWidth)/columns - gap

	y := d.paragraph(margin, margin+2, svgWidth*2/3, "title", b.Title)
	for i, side := range b.Sides {
		heading := map[string]string{"broken": "✗ ", "fixed": "✓ "}[side.Role] + side.Heading()
		y = d.paragraph(margin, y+2*gap, svgWidth*3/4, "head "+side.Role, heading)
		for strip := range slices.Chunk(frames, columns) {
			y = d.strip(y+gap, strip, i)
		}
	}
	y += margin
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img">
<!-- Drawn from a recording of the demo. To redraw it: go run ./.ci/lessons -update -->
<title>%s</title>
<style>
%s</style>
<rect class="paper" x=".5" y=".5" width="%d" height="%d" rx="8"/>
%s%s</svg>
`, svgWidth, y, html.EscapeString(b.Title), svgStyle, svgWidth-1, y-1, &d.behind, &d.front)
}

// A drawing is a diagram in the making. Its methods take the top of what they
// draw, and return its bottom.
type drawing struct {
	board
	nameWidth, columnWidth int
	// A background is sized only after what stands on it has been laid out.
	behind, front strings.Builder
}

func (d *drawing) columnX(column int) int {
	return margin + d.nameWidth + gap + column*(d.columnWidth+gap)
}

// strip draws one run's part in the frames.
func (d *drawing) strip(top int, frames []frame, side int) int {
	y := top
	for column, f := range frames {
		y = max(y, d.caption(d.columnX(column)+gap, top+gap, f.Time, f.Panels[side])+gap)
	}
	for column, f := range frames {
		class := "caption"
		if f.Panels[side].Fault() {
			class = "fault"
		}
		rect(&d.behind, class, d.columnX(column), top, d.columnWidth, y-top-2, 4)
	}
	for r, row := range d.Rows {
		if !slices.ContainsFunc(frames, func(f frame) bool { return !f.Panels[side].Cells[r].Absent }) {
			continue
		}
		top = y
		y = d.paragraph(margin, top+4, d.nameWidth, "mono bold", row.Name)
		for _, line := range wrap(strings.Fields(row.About), " ", int(float64(d.nameWidth)/aboutWidth)) {
			d.text(margin, y+noteHeight-2, "note soft", line)
			y += noteHeight
		}
		y += 4
		for column, f := range frames {
			y = max(y, d.cell(d.columnX(column)+4, top+4, f.Panels[side].Cells[r])+4)
		}
		for column, f := range frames {
			if f.Panels[side].Cells[r].Changed() {
				rect(&d.behind, "changed", d.columnX(column), top, d.columnWidth, y-top, 0)
			}
		}
		rect(&d.behind, "rule", margin, y, svgWidth-2*margin, 1, 0)
		y++
	}
	return y
}

func (d *drawing) caption(x, y int, time string, p panel) int {
	width := d.columnWidth - 2*gap
	if p.Moment == nil {
		y = d.paragraph(x, y, width, "bold soft", time)
		return d.paragraph(x, y+2, width, "soft", "Nothing happens in this run.")
	}
	class, caption := "bold event", p.Moment.Caption
	if p.Fault() {
		class, caption = "bold fault", "BUG: "+caption
	}
	y = d.paragraph(x, y, width, class, time+" · "+p.Moment.byAndEvent())
	return d.paragraph(x, y+2, width, "", caption)
}

func (d *drawing) cell(left, y int, c cell) int {
	room := d.columnWidth - 8
	switch {
	case c.Shape == LevelShape:
		return d.level(left, y, room, c)
	case len(c.Chips) == 0:
		return d.paragraph(left+2, y+3, room, "soft", "empty")
	case c.Shape == HeapShape:
		return d.heap(left, y, room, c)
	}
	return d.chips(left, y, room, c.Chips)
}

// chips draws chips side by side, starting a new line when one is full.
func (d *drawing) chips(left, y, room int, chips []chip) int {
	x := left
	bottom := y
	for _, chip := range chips {
		t := newTile(chip, wrap(strings.Fields(chip.Label+" "+chip.ID+" "+chip.Detail), " ", (room-10)/monoWidth), room)
		if x > left && x+t.width > left+room {
			x, y = left, bottom+4
		}
		bottom = max(bottom, d.tile(x, y, t))
		x += t.width + 4
	}
	return bottom
}

// A tile is a chip whose text has been broken into lines.
type tile struct {
	chip
	lines, notes  []string
	width, height int
}

func newTile(c chip, lines []string, room int) tile {
	t := tile{chip: c, lines: lines}
	t.notes = wrap(strings.Fields(c.Note+" "+brackets(c.Mark)), " ", (room-10)/noteWidth)
	t.width = max(longest(t.lines)*monoWidth, longest(t.notes)*noteWidth) + 10
	t.height = len(t.lines)*lineHeight + len(t.notes)*noteHeight + 5
	return t
}

func (d *drawing) tile(x, y int, t tile) int {
	class := string(t.Change)
	rect(&d.front, class, x, y, t.width, t.height, 4)
	for i, note := range t.notes {
		d.text(x+5, y+len(t.lines)*lineHeight+(i+1)*noteHeight, "note "+class, note)
	}
	if t.Gone() {
		class += " gone"
	}
	for i, line := range t.lines {
		d.text(x+5, y+(i+1)*lineHeight-1, "mono "+class, line)
	}
	return y + t.height
}

func (d *drawing) paragraph(x, y, width int, class, text string) int {
	for _, line := range wrap(strings.Fields(text), " ", int(float64(width)/proseWidth)) {
		y += lineHeight
		d.text(x, y-4, class, line)
	}
	return y
}

func (d *drawing) text(x, baseline int, class, text string) {
	fmt.Fprintf(&d.front, "<text class=%q x=\"%d\" y=\"%d\">%s</text>\n", class, x, baseline, html.EscapeString(text))
}

// line draws a line. dashes is the length of a dash and of a space, or empty.
func (d *drawing) line(class string, x1, y1, x2, y2 int, dashes string) {
	fmt.Fprintf(&d.front, "<path class=%q d=\"M%d %dL%d %d\" stroke-dasharray=%q/>\n", class, x1, y1, x2, y2, cmp.Or(dashes, "none"))
}

func rect(layer *strings.Builder, class string, x, y, width, height, radius int) {
	fmt.Fprintf(layer, "<rect class=%q x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"%d\"/>\n", class, x, y, width, height, radius)
}

func brackets(m Mark) string {
	if m == "" {
		return ""
	}
	return "[" + string(m) + "]"
}

func longest(lines []string) int {
	n := 0
	for _, line := range lines {
		n = max(n, length(line))
	}
	return n
}
