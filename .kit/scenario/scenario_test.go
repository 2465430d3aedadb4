package scenario_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"example.com/timerlab/.kit/scenario"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const ms = time.Millisecond

// commands reads text, and leaves out where each command stood and how it was spelt.
func commands(t *testing.T, text string) []scenario.Command {
	t.Helper()
	s, err := scenario.Read(strings.NewReader(text))
	check.OK(t, err)
	all := append(s.Commands, s.Callbacks...)
	for i := range all {
		all[i].Line, all[i].Text = 0, ""
	}
	return all
}

func TestEveryFormOfLine(t *testing.T) {
	for line, want := range map[string]scenario.Command{
		"add B 0":                      {Verb: scenario.Add, Name: "B"},
		"add B 5ms every 1m30s":        {Verb: scenario.Add, Name: "B", Time: 5 * ms, Every: 90 * time.Second},
		"add C# every 1.5ms weak":      {Verb: scenario.Add, Name: "C#", Time: 1500 * time.Microsecond, Every: 1500 * time.Microsecond, Weak: true},
		"add 心跳 1ms":                   {Verb: scenario.Add, Name: "心跳", Time: ms},
		"in A run 3: worker: cancel A": {In: "A", Nth: 3, Worker: true, Verb: scenario.Cancel, Name: "A"},
		"in A: stall 25ms":             {In: "A", Verb: scenario.Stall, Time: 25 * ms},
		"reset A 5ms from start":       {Verb: scenario.Reset, Name: "A", Time: 5 * ms, FromStart: true},
		"interrupt: cancel A":          {Verb: scenario.Interrupt, Then: &scenario.Command{Line: 2, Text: "interrupt: cancel A", Worker: true, Verb: scenario.Cancel, Name: "A"}},
	} {
		check.Equal(t, line, want, commands(t, "add A 1ms\n"+line)[1])
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "add A 10ms\nin A: stall 250us\nrun 1s\n"
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":             "\ufeff" + clean,
		"tabs":            "\t" + strings.ReplaceAll(clean, " ", "\t"),
		"no-break spaces": strings.ReplaceAll(clean, " ", "\u00a0"),
		"blank lines":     "\n \n" + strings.ReplaceAll(clean, "\n", "  \n\n"),
		"comments":        "# why: this\n" + strings.ReplaceAll(clean, "\n", " // so\n"),
		"spaced":          "add A 10 ms\nin A : stall 250 \u00b5s\nrun 1 s",
		"unspaced":        "add A 10ms\nin A:stall 250\u03bcs\nrun 1s",
		"capitals":        "Add A 10MS\nIN A: Stall 250us\nRUN 1S",
	} {
		check.Equal(t, name, commands(t, clean), commands(t, text))
	}
}

func TestABadLineIsRefusedWithItsNumberAndWhatWasExpected(t *testing.T) {
	for line, want := range map[string]string{
		"wait 10ms":            `expected one of add, cancel, run, stall, refresh, reset, drop, interrupt, use, in, worker, but found "wait"`,
		"add":                  "expected a timer's name, of up to 24 visible characters, but the line ends",
		"add \x1b[2J 1ms":      `visible characters, but found "\x1b[2J"`,
		"add B":                "expected a time with a unit",
		"add every 10ms":       `expected a timer's name, such as A, but found "every"`,
		"add 5ms every 10ms":   `expected a timer's name, such as A, but found "5ms"`,
		"add Weak 10ms":        `expected a timer's name, such as A, but found "Weak"`,
		"reset 5ms":            `expected a timer's name, such as A, but found "5ms"`,
		"add B 10":             `such as 10ms or 1.5s, but found "10"`,
		"add B 1,5ms":          `but found "1,5ms"`,
		"add B -1ms":           "expected a time from 0s to 1000h",
		"run 1001h":            "expected a time from 0s to 1000h",
		"add B 1ms every 0":    "expected a time from 1µs to 1000h",
		"add B 500 ns":         "whole number of microseconds",
		"add B 1ms each 1ms":   `expected "every", or the end of the line, but found "each"`,
		"cancel A B":           `expected the end of the line, but found "B"`,
		"cancel a":             `no line adds a timer called "a"`,
		"in B: cancel A":       `no line adds a timer called "B"`,
		"interrupt: cancel B":  `no line adds a timer called "B"`,
		"in A cancel A":        "expected a colon",
		"in A: run 1ms":        `but found "run"`,
		"in A run 0: cancel A": "expected the number of a run",
		"worker: stall 1ms":    "expected one of add, cancel, refresh, reset, but found",
		"use a b c":            "one or two versions",
		"add B 1\xb5s":         "is not UTF-8 text",
	} {
		_, err := scenario.Read(strings.NewReader("add A 1ms\r\n\r\n" + line))
		check.Error(t, "line 3", err)
		check.Error(t, want, err)
	}
}

func TestAFileThatCannotBeAScenarioIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing\n":                      "nothing happens",
		"\xff\xfea\x00d\x00d\x00":          "save the file as UTF-8",
		"a\x00d\x00d\x00":                  "save the file as UTF-8",
		"use a\nuse b":                     "line 1 has already said",
		strings.Repeat("add A 1ms\n", 101): "line 101",
	} {
		_, err := scenario.Read(strings.NewReader(text))
		check.Error(t, want, err)
	}
	_, err := scenario.Read(rand.NewChaCha8([32]byte{})) // it never ends
	check.Error(t, "at most 64 KB", err)
}
