package main

import (
	"bytes"
	"context"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
)

func (a *app) watch(ctx context.Context, args []string) error {
	p, err := a.progress(ctx)
	if err != nil {
		return err
	}
	e := p.next()
	if len(args) > 0 {
		e, err = a.course.One(args[0])
		if err != nil {
			return err
		}
	}
	watcher := newWatcher(p.exercises)
	for ctx.Err() == nil {
		a.out.Clear()
		solved := true
		if e != nil {
			solved, err = a.checkOne(ctx, e)
		}
		if solved && err == nil {
			err = a.moveOn(ctx)
		}
		// An error may be a file caught half saved, so it does not end the watch.
		if err != nil && ctx.Err() == nil {
			a.out.Printf("%v\n", err)
		}
		a.out.Printf("\nWatching: save any %s to test it. Ctrl-C stops.\n", catalog.AnswerFile)
		e = watcher.Next(ctx)
	}
	return nil
}

const pollEvery = 250 * time.Millisecond

// A watcher notices edits by reading the answers again and again. Change
// notifications, and even modification times, are unreliable under WSL and in
// shared folders.
type watcher struct {
	exercises []*catalog.Exercise
	seen      [][]byte
}

// newWatcher watches for changes made from now on.
func newWatcher(exercises []*catalog.Exercise) *watcher {
	w := &watcher{exercises: exercises}
	for _, e := range exercises {
		answer, _ := e.Read(catalog.AnswerFile) // if it is missing, its return is a change
		w.seen = append(w.seen, answer)
	}
	return w
}

// Next returns the next exercise whose answer changes, or nil when ctx ends.
func (w *watcher) Next(ctx context.Context) *catalog.Exercise {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pollEvery):
		}
		for i, e := range w.exercises {
			// In the middle of a save, the file may be missing or empty.
			answer, _ := e.Read(catalog.AnswerFile)
			if len(answer) > 0 && !bytes.Equal(answer, w.seen[i]) {
				w.seen[i] = answer
				return e
			}
		}
	}
}
