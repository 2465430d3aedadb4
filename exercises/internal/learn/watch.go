package learn

import (
	"bytes"
	"context"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
)

const pollEvery = 250 * time.Millisecond

// A Watcher notices edits by reading the answers again and again. Change
// notifications, and even modification times, are unreliable under WSL and in
// shared folders.
type Watcher struct {
	exercises []*catalog.Exercise
	seen      [][]byte
}

// NewWatcher watches for changes made from now on.
func NewWatcher(exercises []*catalog.Exercise) *Watcher {
	w := &Watcher{exercises: exercises}
	for _, e := range exercises {
		answer, _ := e.Read(catalog.AnswerFile) // if it is missing, its return is a change
		w.seen = append(w.seen, answer)
	}
	return w
}

// Next returns the next exercise whose answer changes, or nil when ctx ends.
func (w *Watcher) Next(ctx context.Context) *catalog.Exercise {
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
