package handles_test

import (
	"fmt"
	"slices"
	"testing"

	handles "example.com/timerlab/exercises/practice/02a-somebody-elses-timer"
	"example.com/timerlab/exercises/practice/internal/crowd"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/step01-timestamp/clock"
	"example.com/timerlab/step01-timestamp/kit/check"
	"example.com/timerlab/step02-timer/timer"
)

// names tells the timers of one test apart.
type names map[*timer.Timer]string

func (n names) timer(name string) *timer.Timer {
	t := timer.New(func() {}, clock.Start, 0)
	n[t] = name
	return t
}

// An outcome is what Find and then Cancel made of a handle.
type outcome struct {
	Found     string
	Cancelled bool
}

const nothing = "no timer"

// want finds and cancels h, which must name the timer called name.
func (n names) want(t *testing.T, rule string, tab *handles.Table, h handles.Handle, name string) {
	t.Helper()
	got := outcome{Found: nothing}
	if found := tab.Find(h); found != nil {
		got.Found = n[found]
	}
	got.Cancelled = tab.Cancel(h)
	check.Equal(t, rule, outcome{name, name != nothing}, got)
}

// This test comes first so that it sees the program's first handle.
func TestTheZeroHandleNamesNothing(t *testing.T) {
	n, tab := names{}, handles.New()
	a := tab.Add(n.timer("A"))
	n.want(t, "rule 2: the zero handle names no timer: after adding A, Find and Cancel of Handle(0)", tab, 0, nothing)
	n.want(t, "rule 2: cancelling the zero handle does nothing: A's handle", tab, a, "A")
}

func TestAHandleNamesItsTimerUntilCancelled(t *testing.T) {
	n, tab := names{}, handles.New()
	first, second := n.timer("A"), n.timer("B")
	b, a := tab.Add(second), tab.Add(first)
	const rule = "rule 1: a handle names its timer until it is cancelled: after making A and B, and adding B and A, "
	n.want(t, rule+"B's handle", tab, b, "B")
	n.want(t, rule+"A's handle", tab, a, "A")
	n.want(t, rule+"A's handle for the second time", tab, a, nothing)
}

func TestAHandleIsNeverGivenOutAgain(t *testing.T) {
	n, tab := names{}, handles.New()
	a := tab.Add(n.timer("A"))
	tab.Cancel(a)
	b := tab.Add(n.timer("B"))
	n.want(t, "rule 3: a cancelled handle stays dead: after add A, cancel A, add B, A's handle", tab, a, nothing)
	n.want(t, "rule 4: a dead handle does no harm: B's handle, after that", tab, b, "B")
}

func TestTimersLeaveEachOtherAlone(t *testing.T) {
	n, tab := names{}, handles.New()
	a, b := tab.Add(n.timer("A")), tab.Add(n.timer("B"))
	tab.Cancel(a)
	c := tab.Add(n.timer("C"))
	const rule = "rule 4: timers leave each other alone: after add A, add B, cancel A, add C, "
	n.want(t, rule+"B's handle", tab, b, "B")
	n.want(t, rule+"C's handle", tab, c, "C")
}

func TestAHandleMeansNothingInAnotherTable(t *testing.T) {
	n, one, other := names{}, handles.New(), handles.New()
	a := one.Add(n.timer("A"))
	other.Add(n.timer("B"))
	n.want(t, "rule 5: a handle belongs to one table: A's handle, in a table that holds only B", other, a, nothing)
	n.want(t, "rule 1: A's handle, in its own table", one, a, "A")
}

func TestThereMayBeAnyNumberOfTimersAndTables(t *testing.T) {
	n, tab := names{}, handles.New()
	first := tab.Add(n.timer("the first"))
	for range crowd.Lifetime {
		other := handles.New()
		if h := other.Add(n.timer("another table's")); tab.Find(h) != nil {
			t.Fatalf("rules 5 and 6: with %d tables, the newest one's handle names a timer in the first", len(n))
		}
	}
	for range crowd.Lifetime {
		tab.Cancel(tab.Add(timer.New(func() {}, clock.Start, 0)))
	}
	n.want(t, "rules 4 and 6: the first timer's handle, after many others have come and gone", tab, first, "the first")

	held := make([]handles.Handle, crowd.Size)
	for i := range held {
		held[i] = tab.Add(n.timer(fmt.Sprint("timer ", i)))
	}
	var found crowd.Roll
	for i, h := range held {
		if n[tab.Find(h)] == fmt.Sprint("timer ", i) && tab.Cancel(h) {
			found.Add(i)
		}
	}
	found.Want(t, "rules 1 and 6: a table holds any number of timers: those that their handles find", crowd.All())
}

func TestItAgreesWithAList(t *testing.T) {
	type given struct {
		handle handles.Handle
		name   string
		in     int // which table holds it, or -1
	}
	model.CheckSideBySide(t, 300, "rules 4 and 5", func(r *model.Run) {
		n, tables := names{}, []*handles.Table{handles.New(), handles.New()}
		all := []*given{{name: "the zero handle", in: -1}}
		var made []*timer.Timer
		r.Mix(func() {
			made = append(made, n.timer(fmt.Sprint("timer ", len(n))), n.timer(fmt.Sprint("timer ", len(n))))
			i, in := r.IntN(len(made)), r.IntN(2)
			r.Did("table %d: Add %s", in, n[made[i]])
			all = append(all, &given{tables[in].Add(made[i]), n[made[i]], in})
			made = slices.Delete(made, i, i+1)
		}, func() {
			g, in, want := model.OneOf(r, all...), r.IntN(2), nothing
			if g.in == in {
				want, g.in = g.name, -1
			}
			r.Did("table %d: Find and Cancel %s", in, g.name)
			n.want(t, "rules 1 to 5", tables[in], g.handle, want)
		})
	})
}
