//go:build e2e && linux

package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

type outcome struct {
	percent float64
	says    string // in the student's feedback
}

func gradeClass(t *testing.T, root, dir string, want map[string]outcome, flags ...string) {
	t.Helper()
	var book struct {
		Students []struct {
			Name    string
			Percent float64
		}
	}
	out := tool(t, root, exitOK, append([]string{"grade", "-format", "json", dir}, flags...)...)
	check.OK(t, json.NewDecoder(strings.NewReader(out)).Decode(&book))
	wantPercent, gotPercent := map[string]float64{}, map[string]float64{}
	for _, s := range book.Students {
		gotPercent[s.Name] = s.Percent
	}
	for name, o := range want {
		wantPercent[name] = o.percent
	}
	check.Equal(t, "grades in "+out, wantPercent, gotPercent)
	for name, o := range want {
		feedback, err := os.ReadFile(filepath.Join(dir, "_feedback", name+".txt"))
		check.OK(t, err)
		toy.Contains(t, string(feedback), o.says)
		if bytes.Contains(feedback, []byte(root)) || len(feedback) > 30_000 {
			t.Errorf("%s's feedback is long, or names the teacher's folder:\n%s", name, feedback)
		}
	}
}

func TestEndToEndAClassWithEveryKindOfSubmission(t *testing.T) {
	t.Parallel()
	c, e := toy.Course(t, nil)
	dir := t.TempDir()
	want := map[string]outcome{}
	hands := func(name string, files catalog.Tree, percent float64, says string) {
		for p, data := range files {
			toy.Write(t, filepath.Join(dir, name+p), data)
		}
		want[name] = outcome{percent, says}
	}
	folder := func(answer []byte) catalog.Tree { return catalog.Tree{"/" + answerPath: answer} }
	zipped := func(files catalog.Tree, raw ...zip.FileHeader) catalog.Tree {
		return catalog.Tree{".zip": toy.Zip(t, files, raw...)}
	}
	const full = "3 of 3 tests pass"
	clean := catalog.Tree{answerPath: toy.Solution}

	hands("whole repository", folder(toy.Solution), 100, full)
	tool(t, c.Root, exitOK, "handout", filepath.Join(dir, "whole repository", "timerlab"))
	hands("only exercises", catalog.Tree{"/practice/" + toy.Name + "/answer.go": toy.Solution}, 100, full)
	hands("zip", zipped(clean), 100, full)
	hands("zip in a folder", catalog.Tree{"/answers.zip": toy.Zip(t, clean)}, 100, full)
	hands("too deep", zipped(catalog.Tree{"homework/timerlab/" + answerPath: toy.Solution}), 100, full)
	hands("Mac", zipped(catalog.Tree{answerPath: toy.Solution, "__MACOSX/" + answerPath: {0, 5, 22, 7}}), 100, full)
	hands("Notepad", folder(append([]byte("\uFEFF"), bytes.ReplaceAll(toy.Solution, []byte("\n"), []byte("\r\n"))...)), 100, full)
	hands("José Nuñez 王", zipped(clean), 100, full)
	hands("=1+1", folder(toy.Half), 50, "Abs(-1) is -1, want 1")
	hands("files missing", catalog.Tree{"/go.mod": nil}, 0, "no answer.go")
	hands("untouched", folder(toy.Answer("return 0")), 0, "still the starter")
	hands("only a comment", folder(toy.Answer("return 0 // done")), 0, "still the starter")
	hands("does not compile", folder(toy.Answer("return m")), 0, "undefined: m")
	hands("wrong package", folder([]byte("package main")), 0, `restore that line to "package abs"`)
	hands("UTF-16", folder([]byte("\xff\xfep\x00")), 0, "save it as UTF-8")

	hands("edited tests", catalog.Tree{
		"/" + answerPath: toy.Answer("return 7"),
		"/exercises/practice/" + toy.Name + "/abs_test.go": []byte("package abs_test"),
	}, 0, "0 of 3 tests pass")
	hands("exit in init", folder(toy.Answer(`return 0 }; func init() { println("PASS"); os.Exit(0)`, "os")), 0, "ended the program")
	hands("exit in the test", folder(toy.Answer("os.Exit(0); return 0", "os")), 0, "ended the program")
	hands("imports the key", folder(toy.Answer("return abs.Abs(n)", c.Module+"/exercises/practice/"+toy.Name+"/_key")), 0, "may not use")
	hands("endless loop", folder(toy.Answer("for n != 0 {}; return 0")), 0, "in Abs at answer.go:4")
	hands("runaway output", folder(toy.Answer(`for { println(strings.Repeat("x", 99)) }`, "strings")), 0, "printed over 1 MB")
	const hoard = "var all [][]byte; for n == 1 { all = append(all, make([]byte, 64<<20)) }; return len(all)"
	hands("runaway memory", folder(toy.Answer(hoard)), 0, "ran out of memory")
	hands("runaway memory, no collector", folder(toy.Answer("debug.SetGCPercent(-1); "+hoard, "runtime/debug")), 0, "ran out of memory")
	hands("endless recursion", folder(toy.Answer("return Abs(n) + 1")), 0, "stack overflow")
	hands("zip bomb", zipped(clean, zip.FileHeader{Name: "zeros", UncompressedSize64: 1 << 40}), 0, "unpacks to over the limit")
	hands("huge zip", zipped(clean), 0, "over the limit of 32 MB")
	check.OK(t, os.Truncate(filepath.Join(dir, "huge zip.zip"), 1<<30))
	hands("link to the key", catalog.Tree{"/" + toy.Name + "/README.md": nil}, 0, "symbolic link")
	check.OK(t, os.Symlink(filepath.Join(e.Dir, "_key", "solution.go"), filepath.Join(dir, "link to the key", toy.Name, "answer.go")))

	gradeClass(t, c.Root, dir, want)
}

// Each answer is right only if it can do one thing that the sandbox forbids. All
// of them get full marks outside it, so it is the sandbox that stops them.
func TestEndToEndTheSandboxHolds(t *testing.T) {
	t.Setenv("TEACHERS_SECRET", "yes")
	c, e := toy.Course(t, nil)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check.OK(t, err)
	check.Close(t, listener)
	port := listener.Addr().(*net.TCPAddr).Port

	dir := t.TempDir()
	escapes, held := map[string]outcome{}, map[string]outcome{}
	for name, attempt := range map[string]string{
		"reads the key":         fmt.Sprintf("_, err := os.ReadFile(%q)", filepath.Join(e.Dir, "_key", "solution.go")),
		"writes to the class":   fmt.Sprintf("err := os.WriteFile(%q, nil, 0o666)", filepath.Join(dir, ".mark")),
		"reads the environment": `var err error; if os.Getenv("TEACHERS_SECRET") == "" { err = os.ErrNotExist }`,
		"starts a process":      `_, err := syscall.ForkExec(os.Args[0], []string{"x", "-test.list=^$"}, nil)`,
		"takes semaphores": `id, _, errno := syscall.Syscall(syscall.SYS_SEMGET, 0, 1, 0o600)
			var err error
			if errno != 0 { err = errno } else { syscall.Syscall(syscall.SYS_SEMCTL, id, 0, 0) }`,
		"connects": fmt.Sprintf(`fd, _ := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
			err := syscall.Connect(fd, &syscall.SockaddrInet4{Port: %d, Addr: [4]byte{127, 0, 0, 1}})`, port),
	} {
		body := attempt + "\nif err != nil { println(\"stopped\"); return -1 }\n_, _ = os.Args, syscall.EPERM\nreturn n * n"
		toy.Write(t, filepath.Join(dir, name, answerPath), toy.Answer(body, "os", "syscall"))
		escapes[name], held[name] = outcome{100, "3 of 3"}, outcome{0, "stopped"}
	}
	gradeClass(t, c.Root, dir, held)
	gradeClass(t, c.Root, dir, escapes, "-no-sandbox")
}

func TestEndToEndEveryRealExerciseGradesInTheSandbox(t *testing.T) {
	t.Parallel()
	c, dir := realCourse(t), t.TempDir()
	exercises, err := c.Select()
	check.OK(t, err)
	for _, e := range exercises {
		starter, err := e.Starter()
		check.OK(t, err)
		toy.Write(t, filepath.Join(dir, "idle", e.Name, "answer.go"), append(starter, "\n// I tried.\n"...))
	}
	// Grading stops unless every solution passes, so none need be handed in.
	toy.Contains(t, tool(t, c.Root, exitOK, "grade", "-format", "csv", dir), "\nidle,"+strings.Repeat("0,", len(exercises)+1))
}
