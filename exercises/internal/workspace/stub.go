package workspace

import (
	"bytes"
	"fmt"
	"go/ast"
	"path"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
)

// Two comments in the course's code say how a file arrives.
const (
	// finishedMark has only functions that keep their bodies below it.
	finishedMark = "// The rest of this file arrives finished."
	// recipeMark begins a comment in a body that stays when the body goes.
	recipeMark = "// Recipe: "
)

// blankCall begins the statement that takes a body's place.
const blankCall = "panic(notWritten("

// Unwritten returns how many bodies in src are still blank.
func Unwritten(src []byte) int { return bytes.Count(src, []byte(blankCall+`"`)) }

// addStub adds a file of the course to stubs, with its bodies taken out, unless
// all of it arrives finished.
func addStub(stubs catalog.Tree, name string, src []byte) error {
	f, err := gosrc.Parse(name, src)
	if err != nil {
		return err
	}
	finished := f.FileEnd
	for _, comment := range f.Comments {
		if comment.List[0].Text == finishedMark {
			finished = min(finished, comment.Pos())
		}
	}
	funcs := f.Funcs()
	if len(funcs) == 0 || funcs[0].Pos() > finished {
		return nil
	}
	for _, fn := range funcs {
		if fn.Pos() < finished {
			f.SetBody(fn, fmt.Sprintf("%s%s%q))", recipe(f, fn), blankCall, gosrc.FuncName(fn)))
		}
	}
	stubs[path.Join(path.Dir(name), NotWrittenFile)] = fmt.Appendf(nil, notWritten, f.Name.Name)
	stubs[name], err = gosrc.Tidy(name, f.Bytes())
	return err
}

// recipe returns the lines of the recipes in fn's body.
func recipe(f *gosrc.File, fn *ast.FuncDecl) string {
	var lines strings.Builder
	for _, comment := range f.Comments {
		inBody := fn.Body.Pos() < comment.Pos() && comment.End() < fn.Body.End()
		if inBody && strings.HasPrefix(comment.List[0].Text, recipeMark) {
			for _, line := range comment.List {
				lines.WriteString(line.Text + "\n")
			}
		}
	}
	return lines.String()
}

// NotWrittenFile defines the function that blank bodies call.
const NotWrittenFile = "notwritten.go"

// notWritten exits where a panic would bury the news under a stack dump, or be
// recovered by a test.
const notWritten = `package %s

import (
	"fmt"
	"os"
	"path"
	"runtime"
	"sync"
)

var sayOnce sync.Once

// notWritten stands in for a body that you have yet to write. It names the
// function and ends the run. Delete this file when nothing calls it.
func notWritten(name string) string {
	_, file, line, _ := runtime.Caller(1)
	sayOnce.Do(func() {
		fmt.Fprintf(os.Stderr, "%%s/%%s:%%d: write %%s next\n", path.Base(path.Dir(file)), path.Base(file), line, name)
		os.Exit(1)
	})
	return name
}
`
