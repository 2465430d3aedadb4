package workspace

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const (
	list  = "step04-list/listqueue/queue.go"
	tree  = "step05-set/tree/tree.go"
	set   = "step05-set/aset/set.go" // sorts before the tree, which it imports
	tests = "step05-set/tree/tree_test.go"
)

var course = map[string]string{
	"go.mod": "module m\n", "go.sum": "", ".kit/demo/demo.go": "package demo\n", ".devcontainer/devcontainer.json": "{}\n",
	"step04-list/main.go":              "package main\n\nfunc main() {}\n",
	"step04-list/kit/rules/rules.go":   "package rules\n\nfunc Rules() {}\n",
	"step04-list/listqueue/standin.go": "package listqueue\n\nfunc given() {}\n",
	list:                               "package listqueue\n\n// Len counts.\nfunc Len() int { return 4 }\n",
	tree:                               "package tree\n\nfunc Len() int { return 5 }\n",
	tests:                              "package tree\n\nfunc helper() {}\n",
	set:                                "package aset\n\nimport \"m/step05-set/tree\"\n\nfunc Len() int { return tree.Len() }\n",
	"step06-cancel/queue/queue.go":     "package queue\n\nfunc Len() int { return 6 }\n",

	"final/lessons/10-slab/slab/slab.go": "package slab\n\nfunc Len() int { return 10 }\n",
	"final/lessons/11-tour/main.go":      "package main\n\nimport _ \"m/final/extra\"\n",
	"final/extra/extra.go":               "package extra\n",
	"final/timer/timer.go":               "package timer\n\nimport _ \"m/final/internal/core\"\n",
	"final/timer/timer_test.go":          "package timer\n",
	"final/internal/core/heap.go":        "package core\n\nfunc today() {}\n",
}

// A rig is a tiny course, and a folder for its workspace.
type rig struct {
	t      *testing.T
	course *catalog.Course
	dir    string
}

func newRig(t *testing.T) *rig {
	if runtime.GOOS == "js" {
		t.Skip("the tool needs a file system")
	}
	r := &rig{t, &catalog.Course{Root: t.TempDir(), Module: "m"}, filepath.Join(t.TempDir(), "mine")}
	for name, text := range course {
		toy.Write(t, r.course.Path(name), []byte(text))
	}
	return r
}

func (r *rig) start(step string, skip ...string) string {
	r.t.Helper()
	w, err := Start(r.course, r.dir, step, skip)
	check.OK(r.t, err)
	return strings.Join(w.News, "\n") + w.Directions("start")
}

func (r *rig) write(name, text string) { toy.Write(r.t, filepath.Join(r.dir, name), []byte(text)) }

const absent = "(no such file)"

func (r *rig) read(name string) string {
	data, err := os.ReadFile(filepath.Join(r.dir, name))
	if err != nil {
		return absent
	}
	return string(data)
}

func (r *rig) expect(name, want string) {
	r.t.Helper()
	check.Equal(r.t, name, want, r.read(name))
}

func (r *rig) expectBlank(name string) {
	r.t.Helper()
	toy.Contains(r.t, r.read(name), `panic(notWritten("Len"))`)
}

func TestEarlierStepsArriveFinishedAndLaterOnesNotAtAll(t *testing.T) {
	r := newRig(t)
	toy.Contains(t, r.start("5"), " 1 in "+tree+"\n     1 in "+set, "start -skip tree step05", "start step06")
	r.expectBlank(tree)
	r.expectBlank(set)
	for _, name := range []string{list, tests, "go.mod", ".kit/demo/demo.go"} {
		r.expect(name, course[name])
	}
	r.expect("step06-cancel/queue/queue.go", absent)
}

func TestGoingBackBlanksOnlyTheTaughtFilesThatAreUntouched(t *testing.T) {
	r := newRig(t)
	r.start("step06")
	r.write(tree, "mine")
	r.start("step05")
	r.start("step04")
	r.expect(tree, "mine")
	r.expectBlank(set)
	toy.Contains(t, r.read(list), "// Len counts.\nfunc Len() int {\n\tpanic(")
	for _, name := range []string{"step04-list/main.go", "step04-list/kit/rules/rules.go", "step04-list/listqueue/standin.go"} {
		r.expect(name, course[name])
	}
}

func TestOnlyUneditedGivenFilesFollowTheCourse(t *testing.T) {
	r := newRig(t)
	r.start("step05")
	r.write(tree, "half typed {")
	r.write(tests, "my tests")
	r.write("go.mod", "\uFEFFmodule m\r\n") // only saved again, on Windows
	r.write(".kit/demo/demo.go", "my demo")
	check.OK(t, os.Remove(filepath.Join(r.dir, set)))
	for _, name := range []string{list, tree, tests, "go.mod"} {
		toy.Write(t, r.course.Path(name), []byte(course[name]+"// newer\n"))
	}
	check.OK(t, os.RemoveAll(r.course.Path("step04-list/kit")))
	check.OK(t, os.RemoveAll(r.course.Path(".kit/demo")))
	for _, step := range []string{"step05", "step06"} {
		r.start(step)
		r.expect(tree, "half typed {")
		r.expect(tests, "my tests")
		r.expect(".kit/demo/demo.go", "my demo")
		r.expect(set, absent)
		r.expect(list, course[list]+"// newer\n")
		r.expect("go.mod", "module m\n// newer\n")
		r.expect("step04-list/kit/rules/rules.go", absent)
	}
}

func TestSkippingSavesWhatWasTypedAndDeletingStartsAgain(t *testing.T) {
	r := newRig(t)
	r.start("step05")
	r.write(tree, "mine")
	r.write("step05-set/tree/extra.go", "more of mine")
	toy.Contains(t, r.start("step05", "tree"), filepath.Join("_saved", "1"), "test ./step05-set/aset")
	r.start("step05")
	r.expect(tree, course[tree])
	r.expect("step05-set/tree/extra.go", absent)
	r.expect("_saved/1/"+tree, "mine")
	r.expect("_saved/1/step05-set/tree/extra.go", "more of mine")
	r.expectBlank(set)

	check.OK(t, os.RemoveAll(filepath.Join(r.dir, "step05-set/tree")))
	r.start("step05")
	r.expectBlank(tree)
	r.expect(tests, course[tests])
	r.write(tree, "my second try")
	toy.Contains(t, r.start("step05", "tree", "aset"), "Nothing is left to write")
	r.expect("_saved/1/"+tree, "mine")
	r.expect("_saved/2/"+tree, "my second try")
	r.expect("_saved/3/"+set, absent)
}

func TestARefusalWritesNothing(t *testing.T) {
	for want, tc := range map[string]struct{ file, text, step, skip string }{
		"is not empty":                        {"go.mod", "module other\n", "step05", "tree"},
		"is damaged":                          {RecordFile, "{", "step05", "tree"},
		"newer course":                        {RecordFile, `{"format": 4}`, "step05", "tree"},
		`no step "step40"`:                    {".git/HEAD", "", "step40", "tree"},
		`no package "tre"; it has aset, tree`: {".git/HEAD", "", "step05", "tre"},
	} {
		r := newRig(t)
		r.write(tc.file, tc.text)
		_, err := Start(r.course, r.dir, tc.step, []string{tc.skip})
		check.Error(t, want, err)
		entries, err := os.ReadDir(r.dir)
		check.OK(t, err)
		check.Equal(t, "entries in the folder", 1, len(entries))
		r.expect(tc.file, tc.text)
	}
}

func TestAnUpgradeKeepsEveryLine(t *testing.T) {
	r := newRig(t)
	old := map[string]string{
		"go.mod":            "\uFEFFmodule workspace\r\n\r\nreplace m => \"/gone\"\r\n",
		"scenes.go":         "an edited demo",
		"kit/view/view.go":  "old kit",
		"tree/tree.go":      "\uFEFFpackage tree\r\nhalf typed {",
		"tree/tree_test.go": "edited tests",
		"tree/my_test.go":   `import "m/step03-timerfd/kit/fdtest"`,
		"aset/set.go":       `import "workspace/tree"`,
		"play/main.go":      `import "workspace/aset"`,
	}
	for name, text := range old {
		r.write(name, text)
	}
	r.write("notes.txt", "my notes")
	toy.Contains(t, r.start("step06"), "is upgraded")
	r.start("step05")
	for name, text := range old {
		r.expect("_saved/1/"+name, text)
	}
	r.expect(tree, old["tree/tree.go"])
	r.expect(set, `import "m/step05-set/tree"`)
	r.expect("step05-set/tree/my_test.go", `import "m/.kit/fdtest"`)
	r.expect("step05-set/play/main.go", `import "m/step05-set/aset"`)
	r.expect(tests, course[tests])
	r.expect("go.mod", course["go.mod"])
	top := map[string]bool{}
	files := catalog.Tree{}
	check.OK(t, files.Add(r.dir, "."))
	for name := range files {
		top[strings.Split(name, "/")[0]] = true
	}
	check.Equal(t, "the top level", []string{"README.md", "go.mod", "go.sum", "go.work", "notes.txt", "step04-list", "step05-set", "step06-cancel"}, slices.Sorted(maps.Keys(top)))
}

func TestAFoldersNameStaysOneWordInACommand(t *testing.T) {
	check.Equal(t, "a plain name", "../my-timers", quote("../my-timers"))
	if runtime.GOOS != "windows" {
		check.Equal(t, "an awkward name", `'Ann'\''s $HOME'`, quote("Ann's $HOME"))
	}
}
