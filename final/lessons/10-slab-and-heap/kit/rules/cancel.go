package rules

import "time"

func (s suite[ID, T]) cancel() {
	s.rule("after a true Cancel the timer does not run", func(r *rig[ID, T]) {
		a := r.RunAfter(10*ms, r.note("A"))
		r.RunAfter(20*ms, r.note("B"))
		r.is("Cancel of A", r.Cancel(a), true)
		r.pending(1)
		r.pass(time.Second, "B")
	})
	s.rule("Cancel stops a timer that is due later in the same pass", func(r *rig[ID, T]) {
		var b ID
		r.RunAfter(10*ms, r.note("A", func() { r.is("Cancel of B, from A", r.Cancel(b), true) }))
		b = r.RunAfter(10*ms, r.note("B"))
		r.RunAfter(10*ms, r.note("C"))
		r.pass(10*ms, "A C")
	})
	s.rule("a one-shot that has started is not pending, so Cancel is false", func(r *rig[ID, T]) {
		var a ID
		a = r.RunAfter(10*ms, r.note("A", func() {
			r.pending(0)
			_, ok := r.Deadline(a)
			r.is("Deadline of A, from A", ok, false)
			r.is("Cancel of A, from A", r.Cancel(a), false)
		}))
		r.pass(10*ms, "A")
	})
	s.rule("a repeater can cancel itself", func(r *rig[ID, T]) {
		var id ID
		id = r.RunEvery(10*ms, r.note("R", func() { r.is("Cancel of R, from R", r.Cancel(id), true) }))
		r.pass(10*ms, "R")
		r.pending(0)
		r.pass(time.Second, "")
	})
}

func (s suite[ID, T]) staleIDs() {
	s.rule("the zero ID names no timer", func(r *rig[ID, T]) {
		var zero ID
		r.spent("the zero ID", zero)
		r.RunAfter(10*ms, r.note("A"))
		r.spent("the zero ID", zero)
		r.pass(10*ms, "A")
	})
	s.rule("a cancelled timer's ID does not name the next timer", func(r *rig[ID, T]) {
		a := r.RunAfter(10*ms, r.note("A"))
		r.Cancel(a)
		r.spent("the cancelled A", a)
		r.RunAfter(20*ms, r.note("B"))
		r.spent("the cancelled A, after B was added,", a)
		r.pass(20*ms, "B")
	})
	s.rule("a one-shot's ID is spent when its callback returns", func(r *rig[ID, T]) {
		a := r.RunAfter(10*ms, r.note("A"))
		b := r.RunAfter(10*ms, r.note("B", func() { r.spent("A, which has run,", a) }))
		r.pass(10*ms, "A B")
		r.spent("B, which has run,", b)
	})
}

func (s suite[ID, T]) panics() {
	s.rule("a panic costs only the callback that panicked", func(r *rig[ID, T]) {
		bug := func() { panic("a bug") }
		r.RunAfter(10*ms, r.note("A"))
		b := r.RunAfter(10*ms, r.note("B", bug))
		repeater := r.RunEvery(10*ms, r.note("R", bug))
		r.RunAfter(10*ms, r.note("C"))
		time.Sleep(10 * ms)
		panics := 0
		for range 4 { // A loop may spend a turn on finishing the one that panicked.
			if recovered(r.Pass) == "a bug" {
				panics++
			}
			r.spent("B, which panicked,", b)
		}
		if panics != 2 {
			r.t.Fatalf("B and R panic, and the driver goes on each time: it saw %d of those panics, and ran %v", panics, r.ran)
		}
		r.pass(10*ms, "A B R C")
		r.due("R", repeater, 20*ms)
	})
	s.rule("a nil callback or a bad interval panics at the call, and changes nothing", func(r *rig[ID, T]) {
		r.panics("RunAt with a nil callback", func() { r.RunAt(r.Now(), nil) })
		r.panics("RunAfter with a nil callback", func() { r.RunAfter(0, nil) })
		r.panics("RunEvery with a nil callback", func() { r.RunEvery(ms, nil) })
		r.panics("RunEvery(-1ms)", func() { r.RunEvery(-ms, r.note("R")) })
		r.pending(0)
		r.pass(time.Second, "")
	})
}
