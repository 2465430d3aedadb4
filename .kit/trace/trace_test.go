package trace

import (
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const ms = time.Millisecond

// sample records a repeater that cancels itself, on a pretend queue.
func sample(label string) Recording {
	script := func(name string, fixed bool) *Run {
		var now time.Duration
		var timers, expired, canceling []Item
		snapshot := func() []Box {
			boxes := []Box{List("timers", "who is next?", timers...), List("expired", "the batch", expired...)}
			if fixed {
				boxes = append(boxes, Set("canceling", "not to be restarted", canceling...))
			}
			return append(boxes, Alarm(now+10*ms, len(timers) > 0))
		}
		run := &Run{Name: name, Start: snapshot()}
		record := func(kind Kind, subject, caption string) *Moment {
			run.Moments = append(run.Moments, &Moment{At: now, Kind: kind, Subject: subject, Caption: caption, Boxes: snapshot()})
			return run.Moments[len(run.Moments)-1]
		}
		timers = []Item{Timer(label, 10*ms)}
		record(Add, label, "it repeats")
		now, timers, expired, canceling = 10*ms, nil, timers, Labels(label)
		record(Cancel, label, "says "+label)
		expired, canceling = nil, nil
		if fixed {
			record(Done, "", "it is gone")
			return run
		}
		timers = []Item{Timer(label, 20*ms)}
		record(Done, "", "it is back").Fault = true
		now = 20 * ms
		record(Callback, label, "")
		return run
	}
	return Recording{Title: "Sample " + label, Scenes: []Scene{{
		Title: "Cancel " + label, Intro: "Watch.", Script: "add " + label, Takeaway: "Remember it.",
		Picture: "cancel", Drawn: []string{"10ms cancel " + label, "10ms done"},
		Broken: script("old", false), Run: script("new", true),
	}}}
}

func TestTheTextShowsEachMomentAndOnlyWhatItChanged(t *testing.T) {
	want := `== Cancel A ==
Watch.

-- broken: old --
 0ms  add A       it repeats
                    timers=[A@10ms]  alarm=10ms
10ms  cancel A    says A
                    timers=[]  expired=[A@10ms]  alarm=off
10ms  done        BUG: it is back
                    timers=[A@20ms]  expired=[]  alarm=20ms
20ms  callback A
                    alarm=30ms

-- fixed: new --
 0ms  add A     it repeats
                  timers=[A@10ms]  alarm=10ms
10ms  cancel A  says A
                  timers=[]  expired=[A@10ms]  canceling={A}  alarm=off
10ms  done      it is gone
                  expired=[]  canceling={}

=> Remember it.
`
	if diff := cmp.Diff(want, sample("A").Scenes[0].String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLongTextIsWrappedAndNoWordIsLost(t *testing.T) {
	long := strings.Repeat("µs word ", 40)
	text := Scene{Takeaway: long, Run: &Run{}}.String()
	if n := longest(strings.Split(text, "\n")); n > textWidth || strings.Count(text, "µs") != 40 {
		t.Errorf("the longest line has %d characters:\n%s", n, text)
	}
}

func TestABoxKeepsWhatItSawAndASetHasOneOrder(t *testing.T) {
	items := Labels("B", "A")
	boxes := []Box{List("l", "", items...), Set("s", "", items...)}
	items[0].Label = "later"
	if diff := cmp.Diff("l=[B A] s={A B}", boxes[0].String()+" "+boxes[1].String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestRunsAreAlignedByWhatHappensAndWhen(t *testing.T) {
	// A moment is written as a digit for the time, a letter for the kind, and the subject.
	parse := func(script string) (moments []*Moment) {
		for word := range strings.FieldsSeq(script) {
			moments = append(moments, &Moment{At: time.Duration(word[0]), Kind: Kind(word[1:2]), Subject: word[2:], Caption: word})
		}
		return moments
	}
	for _, tt := range []struct{ name, a, b, want string }{
		{"the same", "0aA 1cA", "0aA 1cA", "0aA|0aA 1cA|1cA"},
		{"one run", "0aA 1cA", "", "0aA| 1cA|"},
		{"one goes on", "0aA 1cA 2cA", "0aA 1cA", "0aA|0aA 1cA|1cA 2cA|"},
		{"one skips a step", "1cA 1cB 1d", "1cA 1d", "1cA|1cA 1cB| 1d|1d"},
		{"one has an extra step", "1cA 1d", "1w 1cA 1d", "|1w 1cA|1cA 1d|1d"},
		{"different fates", "1cB 1d", "1sB 1d", "1cB|1sB 1d|1d"},
		{"the same event beats the same subject", "1cB", "1sB 1cB", "|1sB 1cB|1cB"},
		{"one is late", "0aA 5cA 6d", "0aA 1cA 2d", "0aA|0aA |1cA |2d 5cA| 6d|"},
		{"time interleaves", "1cA 3cA", "2cB 4cB", "1cA| |2cB 3cA| |4cB"},
	} {
		var rows []string
		for _, row := range align(parse(tt.a), parse(tt.b)) {
			var pair [2]string
			for i, m := range row {
				if m != nil {
					pair[i] = m.Caption
				}
			}
			rows = append(rows, pair[0]+"|"+pair[1])
		}
		if diff := cmp.Diff(tt.want, strings.Join(rows, " ")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.name, diff)
		}
	}
}

func TestEveryChangeIsPutInWords(t *testing.T) {
	a, b, later := Timer("A", ms), Timer("B", 2*ms), Timer("A", 3*ms)
	state := func(x, y []Item) []Box { return []Box{List("x", "", x...), List("y", "", y...)} }
	type items = []Item
	c := func(item Item, how change, note string) chip { return chip{Item: item, Change: how, Note: note} }
	for _, tt := range []struct {
		name          string
		before, after []Box
		want          []chip // in box x
	}{
		{"added", state(items{a}, nil), state(items{a, b}, nil), []chip{c(a, kept, ""), c(b, added, "+ added")}},
		{"removed, in its old place", state(items{a, b}, nil), state(items{b}, nil), []chip{c(a, removed, "− removed"), c(b, kept, "")}},
		{"moved out", state(items{a}, nil), state(nil, items{a}), []chip{c(a, movedOut, "to y")}},
		{"moved in", state(nil, items{a}), state(items{later}, nil), []chip{c(later, movedIn, "from y")}},
		{"copied is not moved", state(nil, items{a}), state(items{a}, items{a}), []chip{c(a, added, "+ added")}},
		{"a new deadline", state(items{a, b}, nil), state(items{b, later}, nil), []chip{c(b, kept, ""), c(later, altered, "was 1ms")}},
		{"one of two namesakes", state(items{a, later}, nil), state(items{later}, nil), []chip{c(a, removed, "− removed"), c(later, kept, "")}},
		{"a value", []Box{Flag("x", "", false)}, []Box{Flag("x", "", true)}, []chip{c(Item{Label: "true"}, altered, "was false")}},
	} {
		if diff := cmp.Diff(tt.want, chips("x", tt.before, tt.after)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.name, diff)
		}
	}
}

func TestARunThatRestsKeepsItsStateAndShowsNoChange(t *testing.T) {
	b := newBoard(sample("A").Scenes[0])
	last := b.Frames[len(b.Frames)-1]
	var want panel
	for _, box := range b.Run.Moments[2].Boxes {
		want.Cells = append(want.Cells, cell{Box: box})
	}
	want.Cells[3].Chips = []chip{{Label: "off", Change: kept}}
	if diff := cmp.Diff(want, last.Panels[1]); diff != "" {
		t.Errorf("the fixed run (-want +got):\n%s", diff)
	}
	if !last.Panels[0].Cells[2].Absent {
		t.Error("the broken run is shown with a canceling set")
	}
	if diff := cmp.Diff([]bool{true, false, false, true}, last.Differs); diff != "" {
		t.Errorf("the rows that differ (-want +got):\n%s", diff)
	}
}

const markup = `</script><i>&"x`

func TestAPictureIsXMLAndHoldsItsMomentsAsText(t *testing.T) {
	pictures, err := sample(markup).Pictures()
	if err != nil {
		t.Fatal(err)
	}
	var svg struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(pictures["cancel"]), &svg); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{"says " + markup: true, "BUG: it is back": true, "it is gone": true, "it repeats": false} {
		if slices.Contains(svg.Texts, text) != want {
			t.Errorf("%q should be in the picture: %t; it has %q", text, want, svg.Texts)
		}
	}
}

func TestTwoScenesCannotShareAPicture(t *testing.T) {
	if _, err := (Recording{Scenes: slices.Repeat(sample("A").Scenes, 2)}).Pictures(); err == nil {
		t.Error("one scene's picture silently replaced the other's")
	}
}

func TestTheFilesAreWrittenAndLabelsStayText(t *testing.T) {
	rec, dir := sample(markup), t.TempDir()
	if err := rec.SavePictures(io.Discard, filepath.Join(dir, "new")); err != nil {
		t.Fatal(err)
	}
	if err := (Page{Recording: rec, Editable: true}).Save(io.Discard, filepath.Join(dir, "new", "page.html")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"cancel.svg", "page.html"} {
		data, err := os.ReadFile(filepath.Join(dir, "new", name))
		if err != nil {
			t.Fatal(err)
		}
		if text := string(data); strings.Contains(text, "</script><i>") || !strings.Contains(text, "&lt;/script&gt;&lt;i&gt;") {
			t.Errorf("%s does not hold the label as text", name)
		}
	}
}

func TestAPictureOfWhatDidNotHappenIsAnError(t *testing.T) {
	rec := sample("A")
	rec.Scenes[0].Drawn = []string{"11ms cancel A"}
	if _, err := rec.Pictures(); err == nil {
		t.Error("the picture was drawn without its moment")
	}
	if (Recording{}).SavePictures(io.Discard, t.TempDir()) == nil {
		t.Error("an empty recording was drawn")
	}
}

func TestARunThatWasCutShortShowsNoStateAfterwards(t *testing.T) {
	scene := sample("A").Scenes[0]
	scene.Run.Moments[2].Kind = Stop
	frames := newBoard(scene).Frames
	if last := frames[len(frames)-1]; last.Panels[0].Stopped || !last.Panels[1].Stopped || slices.Contains(last.Differs, true) {
		t.Errorf("the last frame is %+v", last)
	}
}
