// Package expiry tells a cache which of its keys have run out.
package expiry

import (
	"cmp"

	"example.com/timerlab/step01-timestamp/timestamp"
	"example.com/timerlab/step05-set-and-active/tree"
)

type entry struct {
	deadline timestamp.Timestamp
	key      string
}

func compare(a, b entry) int {
	return cmp.Compare(a.deadline, b.deadline)
}

// An Index holds a deadline for each key.
type Index struct {
	byDeadline *tree.Set[entry]
	byKey      map[string]entry
}

// New returns an empty index.
func New() *Index {
	return &Index{byDeadline: tree.New(compare), byKey: map[string]entry{}}
}

// Set makes key expire at deadline.
func (x *Index) Set(key string, deadline timestamp.Timestamp) {
	e := entry{deadline: deadline, key: key}
	x.byDeadline.Insert(e)
	x.byKey[key] = e
}

// Delete takes key out, and reports whether it was there.
func (x *Index) Delete(key string) bool {
	e, found := x.byKey[key]
	if found {
		x.byDeadline.Delete(e)
		delete(x.byKey, key)
	}
	return found
}

// Expire takes out the keys that have run out by now, and returns them.
func (x *Index) Expire(now timestamp.Timestamp) []string {
	var keys []string
	sentry := entry{deadline: now}
	for _, e := range x.byDeadline.TakeBefore(sentry) {
		delete(x.byKey, e.key)
		keys = append(keys, e.key)
	}
	return keys
}

// Len returns the number of keys.
func (x *Index) Len() int { return len(x.byKey) }
