package main

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

func TestResetKeepsEveryAnswerThatItReplaces(t *testing.T) {
	_, e := toy.Course(t, nil)
	answers := [][]byte{toy.Half, toy.Solution}
	var copies []string
	for _, answer := range answers {
		toy.Write(t, filepath.Join(e.Dir, "answer.go"), answer)
		saved, err := resetAnswer(e)
		check.OK(t, err)
		copies = append(copies, saved)
	}
	for i, name := range append(copies, "answer.go") {
		got, err := e.Read(name)
		check.OK(t, err)
		check.Equal(t, name, string(append(answers, toy.Answer("return 0"))[i]), string(got))
	}
}

func TestWatcherSeesAnEditThatKeepsSizeAndTime(t *testing.T) {
	_, e := toy.Course(t, catalog.Tree{"answer.go": toy.Answer("return 1")})
	file := filepath.Join(e.Dir, "answer.go")
	before, err := os.Stat(file)
	check.OK(t, err)
	w := newWatcher([]*catalog.Exercise{e})
	toy.Write(t, file, toy.Answer("return 2"))
	check.OK(t, os.Chtimes(file, before.ModTime(), before.ModTime()))

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	check.Equal(t, "changed exercise", true, e == w.Next(ctx))
}
