package rules

import "time"

func (s suite[ID, T]) moves() {
	s.rule("a timer that is moved runs only at its new deadline", func(r *rig[ID, T]) {
		later, earlier := r.RunAfter(10*ms, r.note("later")), r.RunAfter(time.Minute, r.note("earlier"))
		r.is("ResetAt", r.ResetAt(later, r.at(time.Hour)), true)
		r.is("ResetAt", r.ResetAt(earlier, r.at(20*ms)), true)
		r.pending(2)
		r.pass(20*ms, "earlier")
		r.pass(time.Hour-time.Microsecond, "")
		r.pass(time.Hour, "later")
	})
	s.rule("a timer that is moved goes behind others with its deadline", func(r *rig[ID, T]) {
		a, b := r.RunAfter(10*ms, r.note("A")), r.RunAfter(time.Second, r.note("B"))
		r.RunAfter(time.Second, r.note("C"))
		r.ResetAt(b, r.at(time.Second))
		r.ResetAt(a, r.at(time.Second))
		r.pass(time.Second, "C B A")
	})
	s.rule("a repeater that is moved keeps its interval", func(r *rig[ID, T]) {
		id := r.RunEvery(10*ms, r.note("R"))
		r.ResetAt(id, r.at(3*ms))
		r.pass(3*ms, "R")
		r.due("R", id, 13*ms)
	})
	s.rule("a one-shot's callback can move it, to run again under the same ID", func(r *rig[ID, T]) {
		var a ID
		a = r.RunAfter(10*ms, r.note("A", func() { r.is("ResetAt of A, from A", r.ResetAt(a, r.Now().Add(10*ms)), true) }))
		r.pass(10*ms, "A")
		r.pending(1)
		r.pass(20*ms, "A")
		r.is("Cancel of A", r.Cancel(a), true)
	})
	s.rule("the end of a callback does not free the next timer in its slot", func(r *rig[ID, T]) {
		var a ID
		a = r.RunAfter(10*ms, r.note("A", func() {
			r.ResetAt(a, r.at(time.Second))
			r.is("Cancel of A, once it has moved itself,", r.Cancel(a), true)
			r.RunAfter(10*ms, r.note("B"))
		}))
		r.pass(10*ms, "A")
		r.pass(time.Second, "B")
	})
}

func (s suite[ID, T]) delays() {
	s.rule("Refresh gives a timer its delay again, from now", func(r *rig[ID, T]) {
		a := r.RunAfter(30*ms, r.note("A"))
		r.pass(20*ms, "")
		r.is("Refresh", r.Refresh(a), true)
		r.due("A", a, 50*ms)
		r.ResetAt(a, r.at(time.Second))
		r.is("Refresh after ResetAt", r.Refresh(a), true)
		r.pass(49*ms, "")
		r.pass(50*ms, "A")
	})
	s.rule("Refresh is false with no delay to go by, and once the run has started", func(r *rig[ID, T]) {
		var a ID
		r.is("Refresh of a timer from RunAt", r.Refresh(r.RunAt(r.at(5*ms), r.note("X"))), false)
		a = r.RunAfter(0, r.note("A", func() { r.is("Refresh of A, from A", r.Refresh(a), false) }))
		r.is("Refresh of a timer with a delay of 0", r.Refresh(a), true)
		r.pass(10*ms, "A X")
	})
	s.rule("Reset gives a timer a new delay or interval, from now", func(r *rig[ID, T]) {
		a, repeater := r.RunAt(r.at(time.Second), r.note("A")), r.RunEvery(time.Second, r.note("R"))
		r.pass(5*ms, "")
		r.is("Reset of A", r.Reset(a, 30*ms), true)
		r.is("Reset of R", r.Reset(repeater, 20*ms), true)
		r.due("A", a, 35*ms)
		r.pass(25*ms, "R")
		r.due("R", repeater, 45*ms)
		r.is("Refresh of A, after Reset", r.Refresh(a), true)
		r.due("A", a, 55*ms)
	})
	s.rule("Reset works on a one-shot that is running", func(r *rig[ID, T]) {
		var a ID
		a = r.RunAfter(10*ms, r.note("A", func() { r.is("Reset of A, from A", r.Reset(a, 0), true) }))
		r.pass(10*ms, "A")
		r.pass(10*ms, "A")
	})
	s.rule("an interval of zero panics, and changes nothing", func(r *rig[ID, T]) {
		id := r.RunEvery(10*ms, r.note("R"))
		r.panics("RunEvery(0)", func() { r.RunEvery(0, r.note("X")) })
		r.panics("Reset of a repeater to 0", func() { r.Reset(id, 0) })
		r.pass(10*ms, "R")
		r.due("R", id, 20*ms)
	})
}
