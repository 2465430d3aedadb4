package trace

import (
	"cmp"
	"slices"
	"strconv"
	"time"
)

// An Item is one thing in a container. Its label is its identity: that is how
// it is followed from one moment to the next, and from box to box.
type Item struct {
	Label  string
	ID     string        // a sequence number, say; may be empty
	Detail string        // a deadline, say; may be empty
	Timed  bool          // it has a deadline,
	Due    time.Duration // which is this far into the run
	Place  Place         // in a heap or a level
}

// A Place is a position in a heap's array, or a bucket of a wheel.
type Place struct {
	Index int
	Start time.Duration // how far into the run a bucket's time begins
}

// Timer is the item for a timer that is due at the given time into the run.
func Timer(label string, due time.Duration) Item {
	return Item{Label: label, Detail: Time(due), Timed: true, Due: due}
}

// Labels makes items that have no detail.
func Labels(labels ...string) []Item {
	items := make([]Item, len(labels))
	for i, label := range labels {
		items[i].Label = label
	}
	return items
}

// A Box is one part of a snapshot: a container of items, or a single value.
type Box struct {
	Name  string // as in the code
	About string // what it is for, in a few words
	Items []Item
	Value string
	Shape Shape
	Marks map[string]Mark // for a batch, by label

	Optional bool // see IfUsed

	Buckets int // for a level: how many it has,
	Cursor  int // and which of them the cursor is in
}

// A Shape is a kind of box.
type Shape string

// The shapes, each made by the function of its name.
const (
	ListShape  Shape = "list"
	BatchShape Shape = "batch"
	SetShape   Shape = "set"
	ValueShape Shape = "value"
	HeapShape  Shape = "heap"
	LevelShape Shape = "level"
)

// A Mark says how far a timer of a batch has got. One still to come has none.
type Mark string

// The marks. Their values are also CSS classes.
const (
	Running Mark = "running"
	Ran     Mark = "done"
	Skipped Mark = "skipped"
)

// Batch is a list of the timers that have been taken out to run, in order.
func Batch(name, about string, items ...Item) Box {
	return Box{Name: name, About: about, Items: slices.Clone(items), Shape: BatchShape}
}

// List is a container whose order matters.
func List(name, about string, items ...Item) Box {
	return Box{Name: name, About: about, Items: slices.Clone(items), Shape: ListShape}
}

// Set is a container with no order, such as a map. It is shown sorted by label.
func Set(name, about string, items ...Item) Box {
	sorted := slices.SortedFunc(slices.Values(items), func(a, b Item) int {
		return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Detail, b.Detail))
	})
	return Box{Name: name, About: about, Items: sorted, Shape: SetShape}
}

// Heap is a binary heap, given as its array. It is shown as a tree.
func Heap(name, about string, items ...Item) Box {
	box := Box{Name: name, About: about, Items: slices.Clone(items), Shape: HeapShape}
	for i := range box.Items {
		box.Items[i].Place = Place{Index: i}
	}
	return box
}

// Level is one ring of a timing wheel. Each item's Place is its bucket.
func Level(name, about string, buckets, cursor int, items ...Item) Box {
	sorted := slices.SortedStableFunc(slices.Values(items), byPlace)
	return Box{Name: name, About: about, Items: sorted, Shape: LevelShape, Buckets: buckets, Cursor: cursor}
}

func byPlace(a, b Item) int { return cmp.Compare(a.Place.Index, b.Place.Index) }

// Value is a box that holds one short piece of text.
func Value(name, about, text string) Box {
	return Box{Name: name, About: about, Value: text, Shape: ValueShape}
}

// Flag is a box that holds true or false.
func Flag(name, about string, on bool) Box {
	return Value(name, about, strconv.FormatBool(on))
}

// Alarm is the box that says when, into the run, the timerfd will ring.
func Alarm(at time.Duration, armed bool) Box {
	text := "off"
	if armed {
		text = Time(at)
	}
	return Value("alarm", "when the timerfd rings next", text)
}

// Time formats a time into the run. Zero is 0ms, to line up with its neighbours.
func Time(d time.Duration) string {
	if d < -time.Hour {
		return "long ago"
	}
	if d == 0 {
		return "0ms"
	}
	return d.String()
}

// find returns the box called name, or an empty one.
func find(boxes []Box, name string) Box {
	for _, b := range boxes {
		if b.Name == name {
			return b
		}
	}
	return Box{}
}

// IfUsed returns b as a box that is left out of any scene in which it stays empty.
func (b Box) IfUsed() Box {
	b.Optional = true
	return b
}

// Holds reports whether an item has this label.
func (b Box) Holds(label string) bool {
	return slices.ContainsFunc(b.Items, func(item Item) bool { return item.Label == label })
}

// Same reports whether two boxes show the same contents.
func (b Box) Same(other Box) bool {
	return b.Value == other.Value && slices.EqualFunc(b.Items, other.Items, func(x, y Item) bool {
		return x.String() == y.String() && x.Place == y.Place
	})
}
