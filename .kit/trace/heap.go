package trace

import (
	"fmt"
	"slices"
)

// A node is a chip in its place in a heap's tree.
type node struct {
	chip
	Children []*node
}

// Root returns the tree of a heap's cell, or nil if the heap is empty.
func (c cell) Root() *node {
	return subtree(slices.DeleteFunc(slices.Clone(c.Chips), chip.Gone), 0)
}

// Departed returns the chips that have just left, and so have no place in the tree.
func (c cell) Departed() []chip {
	return slices.DeleteFunc(slices.Clone(c.Chips), func(c chip) bool { return !c.Gone() })
}

func subtree(array []chip, i int) *node {
	if i >= len(array) {
		return nil
	}
	n := &node{chip: array[i]}
	for child := 2*i + 1; child <= 2*i+2 && child < len(array); child++ {
		n.Children = append(n.Children, subtree(array, child))
	}
	return n
}

// heapLines draws a heap as text, with each entry's children under it.
func heapLines(box Box) []string {
	var lines []string
	var walk func(n *node, branch, indent string)
	walk = func(n *node, branch, indent string) {
		lines = append(lines, fmt.Sprintf("%s[%d] %s", branch, n.Place.Index, n.Item))
		for i, child := range n.Children {
			if i < len(n.Children)-1 {
				walk(child, indent+" ├─", indent+" │ ")
			} else {
				walk(child, indent+" └─", indent+"   ")
			}
		}
	}
	walk(still(box).Root(), box.Name+" ", blank(box.Name+" "))
	return lines
}

// heap draws a heap's tree, and under it what has just left.
func (d *drawing) heap(left, y, room int, c cell) int {
	if root := c.Root(); root != nil {
		y = d.node(left, y, room, root) + gap
	}
	return d.chips(left, y, room, c.Departed())
}

// node draws n in the middle of the room, and gives each child a half.
func (d *drawing) node(left, y, room int, n *node) int {
	const generation = 66 // from the top of a parent to the top of its children

	t := newTile(n.chip, []string{fmt.Sprintf("[%d] %s", n.Place.Index, n.Label), n.Detail}, d.columnWidth)
	x := left + (room-t.width)/2
	foot := d.tile(x, y, t)
	bottom := foot
	for i, child := range n.Children {
		childLeft := left + i*room/2
		d.line("edge", left+room/2, foot, childLeft+room/4, y+generation, "")
		bottom = max(bottom, d.node(childLeft, y+generation, room/2, child))
	}
	return bottom
}
