package trace

import (
	"fmt"
	"slices"
	"strings"
)

// A group is the chips of one bucket of a level.
type group struct {
	Place
	Chips []chip
}

// Groups returns the buckets of a level's cell that hold something, or have just lost it.
func (c cell) Groups() []group {
	var groups []group
	for _, member := range slices.SortedStableFunc(slices.Values(c.Chips), func(a, b chip) int { return byPlace(a.Item, b.Item) }) {
		if len(groups) == 0 || groups[len(groups)-1].Index != member.Place.Index {
			groups = append(groups, group{Place: member.Place})
		}
		last := &groups[len(groups)-1]
		last.Chips = append(last.Chips, member)
	}
	return groups
}

// Used reports whether anything is still in the bucket.
func (g group) Used() bool {
	return slices.ContainsFunc(g.Chips, func(c chip) bool { return !c.Gone() })
}

// Heading names the bucket, and says when the cursor reaches it.
func (g group) Heading() string {
	return fmt.Sprintf("bucket %d, starting at %s:", g.Index, Time(g.Start))
}

// levelLines draws a level as text: a dot for each bucket, # for one in use and
// ^ for the cursor's, and then what each holds.
func levelLines(box Box) []string {
	ruler := []byte(strings.Repeat(".", box.Buckets))
	ruler[box.Cursor] = '^'
	var lines []string
	for _, g := range still(box).Groups() {
		if g.Index != box.Cursor {
			ruler[g.Index] = '#'
		}
		line := blank(box.Name) + " " + g.Heading()
		for _, c := range g.Chips {
			line += " " + c.String()
		}
		lines = append(lines, line)
	}
	return slices.Insert(lines, 0, box.Name+" "+string(ruler))
}

// level draws a ruler of the buckets with the cursor above it, and then what each holds.
func (d *drawing) level(left, y, room int, c cell) int {
	const cursorHeight, rulerHeight = 8, 12

	pitch := room / c.Buckets
	top := y + cursorHeight
	d.line("buckets", left, top+rulerHeight/2, left+pitch*c.Buckets, top+rulerHeight/2, fmt.Sprint(pitch-1, " 1"))
	fmt.Fprintf(&d.front, "<path class=\"cursor\" d=\"M%d %dl-4 -7h8z\"/>\n", left+c.Cursor*pitch+pitch/2, top-1)
	y = top + rulerHeight
	for _, g := range c.Groups() {
		if g.Used() {
			rect(&d.front, "used", left+g.Index*pitch, top, pitch, rulerHeight, 0)
		}
		d.text(left, y+noteHeight+1, "note soft", g.Heading())
		y = d.chips(left, y+noteHeight+gap, room, g.Chips)
	}
	return y
}
