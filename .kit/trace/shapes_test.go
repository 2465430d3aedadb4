package trace

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func inBucket(label string, index int) Item {
	return Item{Label: label, Place: Place{Index: index, Start: time.Duration(index) * ms}}
}

// shapes is a scene in which C leaves a bucket, and rises to the top of a heap.
func shapes() Scene {
	a, b, c, d := Timer("A", 2*ms), Timer("B", 3*ms), Timer("C", ms), Timer("D", 4*ms)
	boxes := func(cursor int, level []Item, heap ...Item) []Box {
		return []Box{Level("level1", "", 8, 0).IfUsed(), Level("level0", "", 8, cursor, level...).IfUsed(), Heap("heap", "", heap...)}
	}
	return Scene{Picture: "shapes", Drawn: []string{"1ms cascade"}, Run: &Run{
		Start: boxes(0, []Item{inBucket("E", 6), inBucket("C", 1), inBucket("F", 6)}, a, b, d),
		Moments: []*Moment{
			{At: ms, Kind: "cascade", Boxes: boxes(1, []Item{inBucket("E", 6), inBucket("F", 6)}, c, a, d, b)},
		},
	}}
}

func TestTheTextDrawsALevelAndATree(t *testing.T) {
	_, got, _ := strings.Cut(shapes().String(), "cascade\n")
	want := `                level0 .^....#.
                       bucket 6, starting at 6ms: E F
                heap [0] C@1ms
                      ├─[1] A@2ms
                      │  └─[3] B@3ms
                      └─[2] D@4ms
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAMoveWithinAHeapIsPutInWordsAndAnUnusedRowIsLeftOut(t *testing.T) {
	p := newBoard(shapes()).Frames[1].Panels[0]
	if diff := cmp.Diff("level0: C to heap. heap: C 1ms from level0, A 2ms was [0], B 3ms was [1]", p.Changes()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if len(p.Cells) != 2 {
		t.Errorf("the page has %d rows, want level0 and heap", len(p.Cells))
	}
}

func TestAPictureHasTheBucketsTheCursorAndTheTreesEdges(t *testing.T) {
	pictures, err := Recording{Scenes: []Scene{shapes()}}.Pictures()
	if err != nil {
		t.Fatal(err)
	}
	// Bucket 1 has been emptied, so it is named but not marked.
	for text, want := range map[string]int{`class="edge"`: 3, `class="cursor"`: 1, `class="used"`: 1, "bucket 1, starting at 1ms": 1} {
		if got := strings.Count(pictures["shapes"], text); got != want {
			t.Errorf("the picture has %s %d times, want %d", text, got, want)
		}
	}
}

func TestAPictureMayShowTheSameEventTwice(t *testing.T) {
	scene := shapes()
	again := *scene.Run.Moments[0]
	again.Caption = "again"
	scene.Run.Moments, scene.Drawn = append(scene.Run.Moments, &again), slices.Repeat(scene.Drawn, 2)
	pictures, err := Recording{Scenes: []Scene{scene}}.Pictures()
	if err != nil || strings.Count(pictures["shapes"], ">again<") != 1 {
		t.Errorf("the second moment is not drawn once (%v)", err)
	}
}
