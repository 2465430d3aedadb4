package catalog

import (
	"errors"
	"slices"

	"example.com/timerlab/exercises/internal/gosrc"
)

// Starter returns answer.go as it was before anyone worked on it.
func (e *Exercise) Starter() ([]byte, error) {
	set, err := e.Variants()
	if errors.Is(err, ErrNoKey) {
		return e.Read(StarterFile)
	}
	return set.Starter.Source, err
}

// Untouched reports whether an answer is only a starter, today's or an earlier
// one, comments and layout aside.
func (e *Exercise) Untouched(answer []byte) (bool, error) {
	starter, err := e.Starter()
	if err != nil {
		return false, err
	}
	s, err := e.readSums()
	return slices.Contains(append(s[AnswerFile], gosrc.Fingerprint(starter)), gosrc.Fingerprint(answer)), err
}
