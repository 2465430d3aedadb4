package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/gosrc"
)

// SumFile records what students have been given, a line for each file: its
// name and its fingerprint. It keeps a line for every starter there has been.
const SumFile = "exercise.sum"

// sums maps a name to its fingerprints. A name is a file in the exercise's
// folder or, if it starts with a slash, a package of the course.
type sums map[string][]string

func (e *Exercise) readSums() (sums, error) {
	text, err := e.Read(SumFile)
	if errors.Is(err, fs.ErrNotExist) { // as in an exercise from the first release
		return sums{}, nil
	}
	s := sums{}
	for line := range strings.Lines(string(text)) {
		if sum, name, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
			s[name] = append(s[name], sum)
		}
	}
	return s, err
}

func (s sums) bytes() (text []byte) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		for _, sum := range s[name] {
			text = fmt.Appendln(text, sum, name)
		}
	}
	return text
}

// currentSums returns the record as it should be, if the exercise goes out now.
func (e *Exercise) currentSums() (sums, error) {
	old, err := e.readSums()
	if err != nil {
		return nil, err
	}
	starter, err := e.Starter()
	if err != nil {
		return nil, err
	}
	s := sums{AnswerFile: old[AnswerFile]}
	if sum := gosrc.Fingerprint(starter); !slices.Contains(s[AnswerFile], sum) {
		s[AnswerFile] = append(s[AnswerFile], sum)
	}
	names, _, err := e.Support()
	if err != nil {
		return nil, err
	}
	data, err := Gather(e.Dir, DataDir)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.AppendSeq(names, maps.Keys(data)) {
		if !HeldBack(e.Rel(name)) {
			s[name] = []string{e.fingerprint(name)}
		}
	}
	return s, nil
}

// Recorded reports whether SumFile, if there is one, is up to date.
func (e *Exercise) Recorded() (bool, error) {
	old, err := e.readSums()
	if err != nil {
		return false, err
	}
	s, err := e.currentSums()
	return len(old) == 0 || bytes.Equal(old.bytes(), s.bytes()), err
}

// Record brings SumFile up to date.
func (e *Exercise) Record() error {
	s, err := e.currentSums()
	if old, _ := e.Read(SumFile); err != nil || bytes.Equal(old, s.bytes()) {
		return err
	}
	return os.WriteFile(filepath.Join(e.Dir, SumFile), s.bytes(), 0o666)
}

// fingerprint is of a name in sums, as it is now. What cannot be read has none.
func (e *Exercise) fingerprint(name string) string {
	if path.IsAbs(name) {
		return gosrc.Fingerprint(bytes.Join(e.course.sources(name), []byte("\n")))
	}
	data, err := e.Read(name)
	if err != nil {
		return ""
	}
	if path.Ext(name) != ".go" {
		data = fmt.Appendf(nil, "%q", data) // one token, so that every byte counts
	}
	return gosrc.Fingerprint(data)
}

// sources returns the code of the package in dir, as a handout has it.
func (c *Course) sources(dir string) (all [][]byte) {
	entries, _ := os.ReadDir(c.Path(dir)) // the compiler will report what is missing
	for _, entry := range entries {
		if name := entry.Name(); IsGo(name) && !strings.HasSuffix(name, "_test.go") && !HeldBack(path.Join(dir[1:], name)) {
			src, _ := os.ReadFile(c.Path(dir, name))
			all = append(all, gosrc.Clean(src))
		}
	}
	return all
}

// addImports adds to s the course's packages that src depends on.
func (e *Exercise) addImports(s sums, src []byte) {
	for _, p := range gosrc.Imports(src) {
		if dir, ours := strings.CutPrefix(p, e.course.Module); ours && path.IsAbs(dir) && s[dir] == nil && path.Base(dir) != e.Name {
			s[dir] = []string{e.fingerprint(dir)}
			for _, src := range e.course.sources(dir) {
				e.addImports(s, src)
			}
		}
	}
}

// original names the copy that a handout keeps of one of the exercise's files.
func original(name string) string { return path.Join(path.Dir(StarterFile), name+".txt") }

// inPlaceOfKey returns what a handout holds of the exercise besides its public
// files, by path within the exercise's folder: all that AsIssued needs.
func (e *Exercise) inPlaceOfKey() (Tree, error) {
	s, err := e.currentSums()
	if err != nil {
		return nil, err
	}
	t := Tree{}
	t[StarterFile], err = e.Starter()
	if err != nil {
		return nil, err
	}
	for name := range s {
		if name != AnswerFile && path.Ext(name) == ".go" && path.Dir(name) == "." {
			t[original(name)], err = e.Read(name)
			if err != nil {
				return nil, err
			}
		}
	}
	for _, src := range t {
		e.addImports(s, src)
	}
	if set, err := e.Variants(); err == nil {
		e.addImports(s, set.Solution.Source)
	}
	t[SumFile] = s.bytes()
	return t, e.Record()
}

// Files are the Go files in an exercise's folder, but for the answer.
type Files struct {
	Code   Tree     // what the answer is compiled with
	Strays []string // what is left out

	// What differs from the record, by path from the root of the course.
	Restored []string // Code has the original
	Changed  []string // there is no original to go by
}

// Files returns the files as they are.
func (e *Exercise) Files() (Files, error) {
	names, strays, err := e.Support()
	f := Files{Code: Tree{}, Strays: strays}
	for i := 0; i < len(names) && err == nil; i++ {
		f.Code[names[i]], err = e.Read(names[i])
	}
	return f, err
}

// AsIssued returns the files as the learner was given them. Only the answer is
// handed in, so no other change of theirs may sway its verdict.
func (e *Exercise) AsIssued() (Files, error) {
	f, err := e.Files()
	if err != nil {
		return Files{}, err
	}
	s, err := e.readSums()
	if err != nil || len(s) == 0 {
		return f, err
	}
	for _, name := range slices.Sorted(maps.Keys(f.Code)) {
		if s[name] == nil && (!HeldBack(e.Rel(name)) || !e.HasKey()) {
			f.Strays = append(f.Strays, name)
			delete(f.Code, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if name == AnswerFile || slices.Contains(s[name], e.fingerprint(name)) {
			continue
		}
		if path.IsAbs(name) {
			// Under an earlier assignment's exercise, a later handout may have changed the course.
			if slices.Contains(e.course.assigned(), e.Name) {
				f.Changed = append(f.Changed, name[1:])
			}
		} else if src, err := e.Read(original(name)); err == nil && slices.Contains(s[name], gosrc.Fingerprint(src)) {
			f.Code[name] = src
			f.Restored = append(f.Restored, e.Rel(name))
		} else {
			f.Changed = append(f.Changed, e.Rel(name))
		}
	}
	return f, nil
}
