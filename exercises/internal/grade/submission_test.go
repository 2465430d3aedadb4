package grade

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
	"example.com/timerlab/exercises/internal/toy"
	"example.com/timerlab/step01-timestamp/kit/check"
)

const at = "exercises/practice/01a-x/answer.go"

var (
	sought  = Sought{exercises: []string{"01a-x", "02a-y"}, packages: []string{"step04-x/list", "step07-y/list"}}
	starter = []byte("package p\n")
	answer  = []byte("package p\n\nvar mine int\n")
	older   = []byte("package p\n\nvar old int\n")
)

func class(t *testing.T, files catalog.Tree) string {
	if runtime.GOOS == "js" {
		t.Skip("the tool needs a file system")
	}
	dir := t.TempDir()
	check.OK(t, files.Write(dir))
	return dir
}

// handedIn returns the only student's answer to 01a, and all that was said.
func handedIn(t *testing.T, dir string) (source, said string) {
	c, err := ReadClass(dir, sought)
	check.OK(t, err)
	check.Equal(t, "students", 1, len(c.Submissions))
	return answerOf(c.Submissions[0])
}

func answerOf(s *Submission) (source, said string) {
	src, remark, err := s.Answer("01a", "p", func(src []byte) bool { return gosrc.Same(src, starter) })
	if err != nil {
		remark = err.Error()
	}
	return string(src), strings.Join(append(s.Notes, remark), "\n")
}

func TestEveryShapeOfSubmissionGivesTheCleanAnswer(t *testing.T) {
	packed := toy.Zip(t, catalog.Tree{at: answer})
	for name, files := range map[string]catalog.Tree{
		"the whole repository":           {"s/" + at: answer, "s/.git/01a-x/answer.go": older, "s/exercises/practice/01a-x/_saved/answer-1.go.txt": older},
		"only the one folder":            {"s/01a-x/answer.go": answer},
		"too deep, with accents":         {"Zoë O'Neil/devoir n° 1/timerlab/" + at: answer},
		"renamed":                        {"s/01A copy/Answer.go": answer},
		"a zip":                          {"s.ZIP": packed, ".DS_Store": nil, "__MACOSX/._s.ZIP": nil},
		"a zip in a folder":              {"s/upload/answers.zip": packed},
		"a zip in a zip":                 {"s.zip": toy.Zip(t, catalog.Tree{"answers.zip": packed})},
		"a Mac's zip":                    {"s.zip": toy.Zip(t, catalog.Tree{at: answer, "__MACOSX/" + at: older, "01a-x/._answer.go": older})},
		"backslashes":                    {"s.zip": toy.Zip(t, catalog.Tree{strings.ReplaceAll(at, "/", `\`): answer})},
		"paths that climb":               {"s.zip": toy.Zip(t, catalog.Tree{"../../" + at: answer})},
		"CRLF and a BOM":                 {"s/" + at: append([]byte("\uFEFF"), bytes.ReplaceAll(answer, []byte("\n"), []byte("\r\n"))...)},
		"beside the handout":             {"s/handout/" + at: starter, "s/answers.zip": packed},
		"a loose file":                   {"s/answer.go": answer, "s/answer (1).go": []byte("package other")},
		"named after its package":        {"s/p.go": answer},
		"so named, in a zip":             {"s/upload.zip": toy.Zip(t, catalog.Tree{"p.go": answer, "_key/solution.go": older})},
		"named by its exercise":          {"s/01a.go": answer},
		"renamed by an upload page":      {"s_123_answer.go": answer},
		"a name like an exercise's":      {"21b-Smith/answer.go": answer},
		"a zip in the exercise's folder": {"s/01a-x/answers.zip": packed},
		"with given code and tests":      {"s/01a-x/answer.go": answer, "s/01a-x/given.go": older, "s/01a-x/answer_test.go": older},
		"beside an older handout":        {"s/old/" + at: older, "s/old/exercises/practice/01a-x/_starter/answer.go.txt": older, "s/answers.zip": packed},
		"twice over":                     {"s/" + at: answer, "s/answers.zip": packed},
	} {
		t.Run(name, func(t *testing.T) {
			source, said := handedIn(t, class(t, files))
			check.Equal(t, "answer and remarks", []string{string(answer), ""}, []string{source, said})
		})
	}
}

func TestAFileNamedForItsExerciseIsTriedWhateverItsPackage(t *testing.T) {
	source, _ := handedIn(t, class(t, catalog.Tree{"s/01a.go": []byte("package main")}))
	check.Equal(t, "alone", "package main", source)
	source, _ = handedIn(t, class(t, catalog.Tree{"s/01a.go": []byte("package main"), "s/p.go": answer}))
	check.Equal(t, "beside one in the right package", string(answer), source)
}

func TestWhatIsPassedOverIsNamed(t *testing.T) {
	for want, files := range map[string]catalog.Tree{
		"s/answers.zip/" + at + " is different": {"s/" + at: answer, "s/answers.zip": toy.Zip(t, catalog.Tree{at: older})},
		"s/answer.go is different":              {"s/" + at: answer, "s/answer.go": older},
		"s/01a-x/answer (1).go is not named":    {"s/" + at: answer, "s/01a-x/answer (1).go": older},
		"s/01a-x/helper.go is not named":        {"s/" + at: answer, "s/01a-x/helper.go": older},
		"s/" + at + " is over the limit":        {"s/" + at: make([]byte, maxAnswer+1), "s/answers.zip": toy.Zip(t, catalog.Tree{at: answer})},
	} {
		source, said := handedIn(t, class(t, files))
		check.Equal(t, "answer", string(answer), source)
		toy.Contains(t, said, "graded s/", want)
	}
}

func TestWhatCannotBeGradedIsGivenItsCause(t *testing.T) {
	link := zip.FileHeader{Name: at}
	link.SetMode(fs.ModeSymlink)
	nested := toy.Zip(t, catalog.Tree{at: answer})
	for range maxDepth {
		nested = toy.Zip(t, catalog.Tree{"z.zip": nested})
	}
	for want, files := range map[string]catalog.Tree{
		"no answer.go was handed in":       {"s/02a-y/answer.go": answer},
		"it has no answer.go":              {"s/notes.txt": nil},
		"is still the starter":             {"s/" + at: []byte("package p\r\n\r\n")},
		"two different answers":            {"s/old/" + at: older, "s/new/" + at: answer},
		"answer.go.txt is not named":       {"s/" + at + ".txt": answer},
		"not inside its exercise's folder": {"s/answer.go": []byte("\xff\xfep\x00")},
		"none elsewhere is in package p":   {"s/answer.go": []byte("package main")},
		"mine.go is not named":             {"s/" + at: starter, "s/01a-x/mine.go": answer},
		"neither a folder nor a .zip":      {"s.pdf": nil},
		"only .zip archives":               {"s/work.tar.gz": nil},
		"is damaged":                       {"s.zip": toy.Zip(t, catalog.Tree{at: answer})[:40]},
		"password":                         {"s.zip": toy.Zip(t, nil, zip.FileHeader{Name: at, Flags: 1})},
		"symbolic link":                    {"s.zip": toy.Zip(t, nil, link)},
		"inside 3 other zips":              {"s.zip": nested},
		"over the limit of 256 KB":         {"s/" + at: make([]byte, maxAnswer+1)},
		"unpacks to over the limit":        {"s.zip": toy.Zip(t, catalog.Tree{at: answer}, zip.FileHeader{Name: "big", UncompressedSize64: 1 << 40})},
	} {
		t.Run(want, func(t *testing.T) {
			source, said := handedIn(t, class(t, files))
			check.Equal(t, "answer", "", source)
			toy.Contains(t, said, want)
		})
	}
}

func TestNoLinkIsFollowed(t *testing.T) {
	for link, target := range map[string]string{"s": "", "s/exercises": "exercises", "s/" + at: at} {
		dir, outside := class(t, nil), class(t, catalog.Tree{at: answer})
		check.OK(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, link)), 0o777))
		if err := os.Symlink(filepath.Join(outside, target), filepath.Join(dir, link)); err != nil {
			t.Skipf("this account cannot make links: %v", err)
		}
		source, said := handedIn(t, dir)
		check.Equal(t, "answer", "", source)
		toy.Contains(t, said, link+" is a symbolic link")
	}
}

func TestPackReplacesOnlyItsOwnZip(t *testing.T) {
	dir := class(t, nil)
	file := filepath.Join(dir, "s.zip")
	check.OK(t, Pack(file, nil, catalog.Tree{at: older}))
	check.OK(t, Pack(file, nil, catalog.Tree{at: answer}))
	check.Error(t, "lacks, "+at, Pack(file, nil, catalog.Tree{"02a-y/answer.go": answer}))
	source, _ := handedIn(t, dir)
	check.Equal(t, "answer", string(answer), source)

	toy.Write(t, file, toy.Zip(t, catalog.Tree{"thesis.txt": nil}))
	check.Error(t, "not made by this command", Pack(file, nil, catalog.Tree{at: answer}))
}
