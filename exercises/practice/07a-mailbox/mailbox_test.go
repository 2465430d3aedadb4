package mailbox_test

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	mailbox "example.com/timerlab/exercises/practice/07a-mailbox"
	"example.com/timerlab/exercises/practice/internal/crowd"
	"example.com/timerlab/exercises/practice/internal/diary"
	"example.com/timerlab/exercises/practice/internal/interleave"
	"example.com/timerlab/exercises/practice/internal/model"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func newMailbox(t *testing.T) (*mailbox.Mailbox, *diary.Diary) {
	d, lock := diary.New(t, nil), interleave.NewLock(t)
	return mailbox.New(lock, func() {
		check.Equal(t, "the lock is not held while wake runs (rule 5): held", false, lock.Held())
		d.Note("wake")
	}), d
}

//timerlab:core
func TestManyPostsShareOneWake(t *testing.T) {
	m, d := newMailbox(t)
	for range 2 {
		for _, name := range []string{"a", "b", "c"} {
			check.Equal(t, "an open mailbox accepts a functor: Post", true, m.Post(d.Func(name)))
		}
		d.Want("of three posts, only the first wakes the loop (rule 2)", "wake")
		m.Drain()
		d.Want("Drain runs each functor once, in order (rule 1)", "a", "b", "c")
	}
}

func TestAFunctorsPostsWaitForTheNextDrain(t *testing.T) {
	m, d := newMailbox(t)
	m.Post(d.Func("a", func() {
		m.Post(d.Func("c"))
		m.Post(d.Func("d"))
	}))
	m.Post(d.Func("b"))
	m.Drain()
	d.Want("a posts c and d, which wake the loop again and wait (rules 1 and 2)", "wake", "a", "wake", "b")
	m.Drain()
	d.Want("the next Drain runs them (rule 1)", "c", "d")
}

func TestTheLoopMayWakeAtOnce(t *testing.T) {
	d := diary.New(t, nil)
	var m *mailbox.Mailbox
	m = mailbox.New(interleave.NewLock(t), d.Func("wake", func() { m.Drain() }))
	m.Post(d.Func("a"))
	m.Post(d.Func("b"))
	d.Want("a loop that drains the moment it is woken finds the functor (rule 3)", "wake", "a", "wake", "b")
}

func TestCloseRefusesNewFunctorsAndKeepsTheOld(t *testing.T) {
	m, d := newMailbox(t)
	m.Post(d.Func("a"))
	m.Close()
	for range 2 {
		d.Note("Post = %v", m.Post(d.Func("too late")))
		m.Drain()
	}
	d.Want("a is posted before Close, and two more after it (rule 4)", "wake", "Post = false", "a", "Post = false")
}

// A world is a mailbox with a loop that drains only when it has been woken.
type world struct {
	*mailbox.Mailbox
	woken    bool
	accepted map[string]bool
	ran      []string
}

func (w *world) post(name string) {
	if w.Post(func() { w.ran = append(w.ran, name) }) {
		w.accepted[name] = true
	}
}

func (w *world) turn() {
	if w.woken {
		w.woken = false
		w.Drain()
	}
}

// race runs a scenario, lets the loop finish, and checks that nothing was lost.
func race(t *testing.T, what string, scenario func(*world, *interleave.Lock)) {
	t.Helper()
	interleave.Each(t, func(lock *interleave.Lock) {
		w := &world{accepted: map[string]bool{}}
		w.Mailbox = mailbox.New(lock, func() { w.woken = true })
		scenario(w, lock)
		w.turn()
		slices.Sort(w.ran)
		check.Equal(t, what+": each accepted functor is woken for and runs once (rules 1, 2 and 4): those that ran",
			slices.Sorted(maps.Keys(w.accepted)), w.ran)
	})
}

func TestNoPostIsLostToAnotherPost(t *testing.T) {
	race(t, "b is posted in the middle of the Post of a", func(w *world, lock *interleave.Lock) {
		lock.During("Post", func() { w.post("a") }, func() { w.post("b") })
	})
}

func TestNoPostIsLostToADrain(t *testing.T) {
	race(t, "the loop drains a in the middle of the Post of b", func(w *world, lock *interleave.Lock) {
		w.post("a")
		lock.During("Post", func() { w.post("b") }, w.turn)
	})
	race(t, "b is posted in the middle of the Drain of a", func(w *world, lock *interleave.Lock) {
		w.post("a")
		lock.During("Drain", w.turn, func() { w.post("b") })
	})
}

func TestNoPostSlipsPastClose(t *testing.T) {
	race(t, "a is posted in the middle of Close", func(w *world, lock *interleave.Lock) {
		lock.During("Close", w.Close, func() { w.post("a") })
	})
	race(t, "the loop closes the mailbox in the middle of the Post of a", func(w *world, lock *interleave.Lock) {
		last := 0
		lock.During("Post", func() { w.post("a") }, func() {
			w.Close()
			w.Drain()
			last = len(w.ran)
		})
		w.turn()
		check.Equal(t, "nothing gets in after Close (rule 4): functors that a Drain after Close left behind", 0, len(w.ran)-last)
	})
}

func TestAnyNumberOfFunctorsMayWait(t *testing.T) {
	m, d := newMailbox(t)
	var ran crowd.Roll
	for i := range crowd.Size {
		m.Post(ran.Func(i))
	}
	d.Want("of many posts, only the first wakes the loop (rules 2 and 6)", "wake")
	m.Drain()
	ran.Want(t, "a late loop finds many functors waiting (rules 1 and 6): those that one Drain runs", crowd.All())
}

func TestItAgreesWithAList(t *testing.T) {
	model.CheckSideBySide(t, 300, "rule 6", func(r *model.Run) {
		var waiting, taken []int
		posts, wakes, closed := 0, 0, false
		m := mailbox.New(interleave.NewLock(t), func() { wakes++ })
		closeIt := func() {
			if r.IntN(4) == 0 {
				r.Did("Close")
				m.Close()
				closed = true
			}
		}
		var post func()
		post = func() {
			posts, wakes = posts+1, 0
			n, wantWakes := posts, 0
			if !closed {
				waiting = append(waiting, n)
				if len(waiting) == 1 {
					wantWakes = 1
				}
			}
			r.Did("Post functor %d", n)
			check.Equal(t, "rule 4: Post", !closed, m.Post(func() {
				r.Did("functor %d runs", n)
				check.Equal(t, "rule 1: the functor to run next", taken[:min(1, len(taken))], []int{n})
				taken = taken[1:]
				r.Sometimes(post, post, closeIt)
			}))
			check.Equal(t, "rules 2 and 4: the calls of wake", wantWakes, wakes)
		}
		r.Mix(post, post, post, closeIt, func() {
			r.Did("Drain")
			taken, waiting = waiting, nil
			m.Drain()
			check.Equal(t, "rules 1 and 4: the functors that Drain did not run", nil, taken)
		})
	})
}

//timerlab:core
//timerlab:race
func TestAnyTwoCallsMayOverlap(t *testing.T) {
	for _, waiting := range []int{0, 1} {
		interleave.Pairs(t, func(lock sync.Locker) interleave.Scene {
			var wakes atomic.Int32
			var ran []string
			var accepted [2]bool
			m := mailbox.New(lock, func() { wakes.Add(1) })
			post := func(name string) bool { return m.Post(func() { ran = append(ran, name) }) }
			for range waiting {
				check.Equal(t, "an open mailbox accepts a functor: Post", true, post("old"))
			}
			return interleave.Scene{
				Calls: map[string]func(){
					"Post a":      func() { accepted[0] = post("a") },
					"Post b":      func() { accepted[1] = post("b") },
					"Drain":       m.Drain,
					"Close":       m.Close,
					"Close again": m.Close,
				},
				Outcome: func() string {
					m.Drain()
					return fmt.Sprintf("the posts report %v, wake is called %d times, and %v run", accepted, wakes.Load(), ran)
				},
			}
		})
	}
}
