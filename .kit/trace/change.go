package trace

import (
	"fmt"
	"slices"
)

// A change is what a moment did to an item. Its value is also a CSS class.
type change string

const (
	kept     change = "kept"
	added    change = "added"
	movedIn  change = "moved-in"
	altered  change = "altered"
	removed  change = "removed"
	movedOut change = "moved-out"
)

// A chip is an item or a value as it is drawn. An item that has just left a
// box is drawn there once more, struck out.
type chip struct {
	Item
	Change change
	Note   string // the change in words, for those who cannot tell the colours apart
	Mark   Mark
	Marked bool // the mark is new
}

func (c chip) changed() bool { return c.Change != kept || c.Marked }

// Gone reports whether the item is no longer in the box.
func (c chip) Gone() bool { return c.Change == removed || c.Change == movedOut }

// chips returns what the named box holds after a moment, marked with how that
// differs from before.
func chips(name string, before, after []Box) []chip {
	old, box := find(before, name), find(after, name)
	if box.Shape == ValueShape {
		if old.Value == box.Value {
			return []chip{{Label: box.Value, Change: kept}}
		}
		return []chip{{Label: box.Value, Change: altered, Note: wasNote(old.Value)}}
	}

	var out []chip
	partner := match(box.Items, old.Items)
	for i, item := range box.Items {
		c := chip{Item: item, Change: kept, Mark: box.Marks[item.Label]}
		c.Marked = c.Mark != old.Marks[item.Label]
		if j := partner[i]; j < 0 {
			c.Change, c.Note = added, "+ added"
			if from := loser(item.Label, before, after); from != "" {
				c.Change, c.Note = movedIn, "from "+from
			}
		} else if was := old.Items[j]; was.Detail != item.Detail {
			c.Change, c.Note = altered, wasNote(was.Detail)
		} else if was.Place.Index != item.Place.Index {
			c.Change, c.Note = movedIn, placeNote(box.Shape, was.Place)
		}
		out = append(out, c)
	}
	for j, item := range old.Items {
		if slices.Contains(partner, j) {
			continue
		}
		c := chip{Item: item, Change: removed, Note: "− removed"}
		if to := loser(item.Label, after, before); to != "" {
			c.Change, c.Note = movedOut, "to "+to
		}
		out = slices.Insert(out, min(j, len(out)), c)
	}
	return out
}

func placeNote(in Shape, old Place) string {
	if in == LevelShape {
		return fmt.Sprint("from bucket ", old.Index)
	}
	return fmt.Sprintf("was [%d]", old.Index)
}

func wasNote(old string) string {
	if old == "" {
		return "changed"
	}
	return "was " + old
}

// match returns, for each item, the index of the same item in old, or -1. Where
// labels repeat, equal items pair up first.
func match(items, old []Item) []int {
	partner := slices.Repeat([]int{-1}, len(items))
	for _, exact := range []bool{true, false} {
		for i, item := range items {
			for j, was := range old {
				if partner[i] < 0 && was.Label == item.Label && (was == item || !exact) && !slices.Contains(partner, j) {
					partner[i] = j
				}
			}
		}
	}
	return partner
}

// loser returns the name of the first box that held label before and does not
// after, if there is one. With its arguments swapped, it finds who gained it.
func loser(label string, before, after []Box) string {
	for _, box := range before {
		if box.Holds(label) && !find(after, box.Name).Holds(label) {
			return box.Name
		}
	}
	return ""
}
