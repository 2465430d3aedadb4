package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEachKindOfDriftIsCaught(t *testing.T) {
	const mended, forAuthor = true, false
	for _, tt := range []struct {
		name, file, old, new, want string
		updateMends                bool
	}{
		{"source changed", sourceName, "q.timers = nil", "clear(q.timers)", "code is stale", mended},
		{"doc comment changed", sourceName, "removes t", "drops t", "code is stale", mended},
		{"excerpt edited", lessonName, "found = true", "found = false", "code is stale", mended},
		{"caption edited", lessonName, "[`step01-demo/queue.go`]", "[`other.go`]", "code is stale", mended},
		{"declaration renamed", sourceName, ") Cancel(", ") Stop(", "no such declaration", forAuthor},
		{"source moved", lessonName, "code: queue.go", "code: gone.go", "gone.go", forAuthor},
		{"from is ambiguous", lessonName, "Queue.Cancel", `Queue.Cancel from="found"`, "more than one line", forAuthor},
		{"to is gone", lessonName, "Queue.Cancel", `Queue.Cancel from="for _" to="zap"`, "no line after", forAuthor},
		{"unmarked Go", lessonName, "<!-- sketch -->", "", "unmarked Go block", forAuthor},
		{"unmarked Go in final", "final/docs/x.md", "", "```go\nx()\n```\n", "unmarked Go block", forAuthor},
		{"sketch is not Go", lessonName, "x := f()", "x := f(", "does not parse", forAuthor},
		{"marker misspelt", lessonName, "<!-- code:", "<!-- cod:", "unknown marker", forAuthor},
		{"option misspelt", lessonName, "section=", "sektion=", "unknown option", forAuthor},
		{"comment after a command", "README.md", "", "```sh\ngo test ./... # it's \"all\" of them\n```\n", "pasted into zsh", forAuthor},
		{"comment line in a list", "exercises/x.md", "", "1. Run:\n   ```bash\n   # first\n   ls\n   ```\n", "x.md:3: a comment", forAuthor},
		{"comment in a bare block", ".github/x.md", "", "```\necho 'a';#b'c'\n```\n", "pasted into zsh", forAuthor},
		{"block never closed", lessonName, "", "```sh\n", "never closed", forAuthor},

		{"output changed", outputName, "broken: old", "broken: older", "output is stale", mended},
		{"output grew", outputName, "", "heap ~1ns\n", "output is stale", mended},
		{"exact number beside a timing", outputName, "100 timers", "200 timers", "output is stale", mended},
		{"section renamed", outputName, "== First", "== 1st", `no "==" heading holds "First"`, forAuthor},
		{"unmarked output", lessonName, "", "```text\nmade up\n```\n", "unmarked text block", forAuthor},
		{"not a go command", lessonName, "output: go run", "output: echo", "want a go command", forAuthor},
		{"should have failed", lessonName, `section="First"`, "fails", "should have failed", forAuthor},

		{"recording changed", drawingName, ">A<", ">B<", "img/batch.svg is stale", mended},
		{"picture edited", "step01-demo/img/batch.svg", ">A<", ">B<", "img/batch.svg is stale", mended},
		{"picture not drawn", lessonName, "img/batch.svg -->", "img/other.svg -->", "draws no other.svg", forAuthor},
		{"picture unchecked", "README.md", "", "![x](step01-demo/img/batch.svg)\n", "needs an svg marker", forAuthor},

		{"dead link", lessonName, "(queue.go#L3)", "(gone.go)", "there is no step01-demo/gone.go", forAuthor},
		{"dead reference", "README.md", "", "[x]: gone.md\n", "there is no gone.md", forAuthor},
		{"dead img", "README.md", "", `<img src="gone.png">`, "there is no gone.png", forAuthor},
		{"link leaves", "README.md", "", "[x](../x.md)", "outside the repository", forAuthor},
		{"dead anchor here", lessonName, "(#the-code)", "(#the-cod)", "no such heading", forAuthor},
		{"dead anchor there", "README.md", "## What's", "## Who's", "no such heading", forAuthor},
		{"dead anchor in a folder", "README.md", "", "[x](step01-demo#nope)", "no such heading", forAuthor},
		{"dead line", lessonName, "#L3", "#L300", "no such line", forAuthor},

		{"exercise added", "exercises/practice/01c-new/README.md", "", "# New\n\nKind: find the bug. Time: 5 minutes.\n", "exercises is stale", mended},
		{"exercise retitled", "exercises/practice/01a-one/README.md", "# One", "# Uno", "exercises is stale", mended},
		{"exercises unlisted", lessonName, "<!-- exercises -->", "", "needs <!-- exercises -->", forAuthor},

		{"lesson missing", "step02-more/main.go", "", "package main\n", "step02-more/README.md:1:", forAuthor},
		{"library's lesson missing", "final/lessons/10-more/main.go", "", "package main\n", "10-more/README.md:1:", forAuthor},
		{"section missing", lessonName, "## The tests", "", `should be "The tests"`, forAuthor},
		{"last section missing", lessonName, "## The next limit", "", "is missing", forAuthor},
		{"section extra", lessonName, "", "## More\n", "a lesson ends with", forAuthor},
		{"no title", lessonName, "# Step 01", "Step 01", "title", forAuthor},
		{"no prediction", lessonName, "Predict", "Run", "a prediction", forAuthor},
		{"answers unfolded", lessonName, "<details><summary>Why?", "", "answers folded", forAuthor},
		{"subtitle", lessonName, "## The idea", "## The idea: run it twice", `should be "The idea"`, forAuthor},
		{"no file to read", lessonName, "[the queue](queue.go)", "it", "the Go file to read", forAuthor},
		{"no start command", lessonName, "start step01", "start step02", "how to type it in", forAuthor},

		{"fold closed early", lessonName, "## The idea", "</details>\n\n## The idea", "all the rest", forAuthor},
		{"picture before the fold", lessonName, "## The run", "![x](img/batch.svg)\n\n## The run", "belong in the fold", forAuthor},
		{"output before the fold", lessonName, "## The run", "## The run\n<!-- output: go run . from=\"list\" -->", "belong in the fold", forAuthor},
		{"no answer", lessonName, `<!-- answer: "runs twice" -->`, "", "the fold needs", forAuthor},
		{"answer outdated", lessonName, `"runs twice"`, `"runs thrice"`, "never says", forAuthor},
		{"answer in the problem", lessonName, "** it.", "** it. A Runs\ntwice.", "before the fold, gives", forAuthor},
		{"answer in a heading", lessonName, "", "### A runs twice\n", "a heading, gives", forAuthor},
		{"answer on the front page", "README.md", "", "A runs twice.\n", "the front page", forAuthor},
		{"answer in the lesson before", "step00-first/README.md", "", "\n## The next limit\nA runs twice.\n", "the lesson before, gives", forAuthor},

		{"nothing to break", lessonName, " broken -->", " -->", "needs a break marker", forAuthor},
		{"line to break is gone", sourceName, "u == t", "t == u", `no line holds "u == t"`, forAuthor},
		{"diff edited", lessonName, "+ if u != t", "+ if u > t", "break is stale", mended},
		{"break shows nothing", lessonName, `new="u != t"`, `new="t == u"`, "changes nothing", forAuthor},

		{"no diagram", lessonName, "![A batch](img/batch.svg)", "", "needs a diagram", forAuthor},
		{"scenario refused", lessonName, "", "<!-- scenario: go run . -->\n```text\nwait\n```\n", `cannot play "wait"`, forAuthor},
	} {
		t.Run(tt.name, func(t *testing.T) {
			f := newFixture(t)
			f.edit(tt.file, tt.old, tt.new)
			before := f.read(lessonName)
			if got := f.check(false); !strings.Contains(got, tt.want) {
				t.Errorf("want a problem with %q, got:\n%s", tt.want, got)
			}
			if diff := cmp.Diff(before, f.read(lessonName)); diff != "" {
				t.Errorf("a check without -update wrote the page:\n%s", diff)
			}
			if left := f.check(true) + f.check(false); (left == "") != tt.updateMends {
				t.Errorf("-update should mend it: %t; what is left:\n%s", tt.updateMends, left)
			}
		})
	}
}

func TestHarmlessChangesPassAndRewriteNothing(t *testing.T) {
	for _, tt := range []struct{ name, file, old, new string }{
		{"a timing, its unit and its padding", outputName, "~1.25ms  100", "~980 µs      100"},
		{"code that is not quoted", sourceName, "not the method", "something else"},
		{"a # that is no comment", "README.md", "", "```sh\necho ' #a' \"\\\" #b\" \\#c $# x.html#d\n```\n"},
		{"a marker shown in a block", "README.md", "", "```md\n<!-- code: gone.go -->\n[x](gone)\n```\n"},
		{"Go in an exercise", "exercises/practice/01a-one/README.md", "", "```go\nx()\n```\n"},
		{"a link to the web", "README.md", "", "[x](https://example.com/gone#x)"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			f := newFixture(t)
			f.edit(tt.file, tt.old, tt.new)
			before := f.read(lessonName)
			if got := f.check(false) + f.check(true); got != "" {
				t.Error(got)
			}
			if diff := cmp.Diff(before, f.read(lessonName)); diff != "" {
				t.Errorf("-update rewrote a true page:\n%s", diff)
			}
		})
	}
}

func TestTheReadingLessonHasItsOwnShapeButHidesItsAnswer(t *testing.T) {
	const name = "final/lessons/13-library/README.md"
	f := newFixture(t)
	f.write(name, "# Lesson 13\n\n## Slack\n\nSome text.\n")
	if got := f.check(false); got != "" {
		t.Error(got)
	}
	f.write(name, "# Lesson 13\n\n**Predict.** Which is faster? The second.\n")
	if got := f.check(false); !strings.Contains(got, "<details>") {
		t.Errorf("a prediction with no fold gave: %q", got)
	}
}

func TestAMarkerQuotesWhatItNames(t *testing.T) {
	const loop = "for _, u := range q.timers {\n\tif u == t {\n\t\tfound = true\n\t}\n}"
	for marker, want := range map[string]string{
		"code: queue.go":                                            strings.TrimSpace(fixtureSource),
		"code: queue.go Queue":                                      "// Queue holds timers.\ntype Queue[T comparable] struct{ timers []T }",
		"code: queue.go Queue least nodoc":                          "type Queue[T comparable] struct{ timers []T }\n\nconst (\n\tmost  = 9\n\tleast = 1\n)",
		"code: queue.go Cancel body":                                `println("not the method")`,
		`code: queue.go Queue.Cancel from="for _"`:                  loop,
		`code: queue.go Queue.Cancel from="Look at"`:                "// Look at each in turn.\n" + loop,
		"code: queue.go Queue.Cancel from=`for _` to=`q.timers =`":  loop + "\nq.timers = nil",
		`output: go run .`:                                          strings.TrimSpace(fixtureOutput),
		`output: go run . section="Second"`:                         "== Second ==\nlist  ~1.25ms  100 timers\ntree  ~340ns   100 timers",
		`output: go run . section="First" part="broken"`:            "-- broken: old --\nA runs twice",
		`output: go run . section="First" from="once"`:              "A runs once",
		`output: go run . from="twice" to="fixed"`:                  "A runs twice\n\n-- fixed: new --",
		`code: queue.go Queue.Cancel from="found := " to="found :"`: "found := false",
	} {
		if diff := cmp.Diff(want, newFixture(t).quote("<!-- "+marker+" -->")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", marker, diff)
		}
	}
}

func TestOnlyWhatIsSaidToVaryMayVary(t *testing.T) {
	for _, tt := range []struct {
		options, first, second string
		same                   bool
	}{
		{"", "late by 12ms", "late by 13ms", false},
		{"", "a  b", "a b", false},
		{"", "~1m2.5s late", "~1,024ns late", true},
		{"", "~5ms late", "~5ms early", false},
		{"", "--- PASS: TestX (0.00s)\nok  \tp\t0.01s", "--- PASS: TestX (0.12s)\nok  \tp\t(cached)", true},
		{"varies", "late by 12ms, 3 times", "late by 900µs, 41 times", true},
		{"varies", "A late by 12ms", "B late by 12ms", false},
		{`mask="#+"`, "1ms ###", "1ms #", true},
		{`mask="#+"`, "1ms ###", "2ms ###", false},
	} {
		f := newFixture(t)
		f.write(outputName, fixtureOutput+"== Third ==\n"+tt.first)
		f.quote(`<!-- output: go run . section="Third" ` + tt.options + " -->")
		f.edit(outputName, tt.first, tt.second)
		if got := f.check(false); (got == "") != tt.same {
			t.Errorf("%q then %q with options %q: want same = %t, got:\n%s", tt.first, tt.second, tt.options, tt.same, got)
		}
	}
}

func TestUpdateKeepsTheProseAndAListsIndentation(t *testing.T) {
	f := newFixture(t)
	f.write("final/README.md", "1. Before.\n   <!-- code: ../step01-demo/queue.go Cancel body -->\n2. After.\n\n<!-- exercises: 01 -->\nEnd.\n")
	if got := f.check(true); got != "" {
		t.Fatal(got)
	}
	want := strings.ReplaceAll(`1. Before.
   <!-- code: ../step01-demo/queue.go Cancel body -->
   From ['step01-demo/queue.go'](../step01-demo/queue.go):

   '''go
   println("not the method")
   '''
2. After.

<!-- exercises: 01 -->
- [01a: One](../exercises/practice/01a-one/README.md) (find the bug, 10 minutes)
- [01b: Two](../exercises/practice/01b-two/README.md) (write the test, 20 minutes, needs Linux)

<!-- /exercises -->
End.
`, "'", "`")
	if diff := cmp.Diff(want, f.read("final/README.md")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestABreakStartsAfreshUnlessItSaysAlso(t *testing.T) {
	const second = "<!-- break: queue.go old=false new=true%s -->\n<!-- output: go run . broken -->\n"
	for also, want := range map[string]bool{"": false, " also": true} {
		f := newFixture(t)
		f.edit(lessonName, "", fmt.Sprintf(second, also))
		if got := f.check(true); got != "" {
			t.Fatal(got)
		}
		if _, last, _ := strings.Cut(f.read(lessonName), "old=false"); strings.Contains(last, "never runs") != want {
			t.Errorf("with %q, the first edit should still be there: %t; got:\n%s", also, want, last)
		}
	}
}

func TestAPictureOnTheFrontPageCanGiveAnAnswerAway(t *testing.T) {
	f := newFixture(t)
	f.write("front.svg", "<svg><text>A runs twice</text></svg>")
	f.edit("README.md", "", "![A run](front.svg)\n")
	if got := f.check(false); !strings.Contains(got, "the front page or its pictures") {
		t.Errorf("the picture was not read:\n%s", got)
	}
}

func TestEachCommandRunsOnce(t *testing.T) {
	f := newFixture(t)
	f.edit("README.md", "", "<!-- output: go run ./step01... section=Second -->\n<!-- svg: go run ./step01... batch.svg -->\n")
	f.runs = 0
	if got := f.check(true); got != "" || f.runs != 3 {
		t.Errorf("%d runs, want one each for the text, the broken text and the pictures; problems:\n%s", f.runs, got)
	}
}

func TestAFailedCommandIsReportedAndItsOldOutputKept(t *testing.T) {
	f := newFixture(t)
	before := f.read(lessonName)
	f.must(os.Remove(filepath.Join(f.root, outputName)))
	if got := f.check(true); !strings.Contains(got, "output: go run ./step01...: ") {
		t.Errorf("the failure is not reported:\n%s", got)
	}
	if diff := cmp.Diff(before, f.read(lessonName)); diff != "" {
		t.Errorf("the page changed:\n%s", diff)
	}
}

func TestOutputComesFromARealRun(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("needs a process")
	}
	f := &fixture{T: t, root: t.TempDir()}
	f.write("go.mod", "module example.com/course\n")
	f.write("main.go", "package main\n\nimport \"os\"\n\nfunc main() { os.Stdout.WriteString(\"out\\n\"); println(6 * 7); os.Exit(3) }\n")
	f.write("README.md", "<!-- output: go run . fails -->\n")
	c := newChecker(f.root)
	c.update = true
	if problems := c.check("README.md"); problems != nil {
		t.Fatal(problems)
	}
	want := "<!-- output: go run . fails -->\n```text\nout\n42\nexit status 3\n```\n"
	if diff := cmp.Diff(want, f.read("README.md")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// In a git worktree .git is a file, and skipping a file skips all that follow it.
func TestPagesAreFoundInAWorktree(t *testing.T) {
	f := newFixture(t)
	f.write(".git", "gitdir: elsewhere\n")
	f.edit("README.md", "", "[x](gone.md)\n")
	if got := f.check(false); !strings.Contains(got, "there is no gone.md") {
		t.Errorf("the dead link was not found:\n%s", got)
	}
}
