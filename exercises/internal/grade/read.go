package grade

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
	"example.com/timerlab/exercises/internal/lab"
	"example.com/timerlab/exercises/internal/workspace"
)

// The limits on one submission. The whole course with its history is far
// inside them.
const (
	maxAnswer   = 256 << 10
	maxZip      = 32 << 20
	maxUnpacked = 256 << 20 // as one zip's index declares it
	maxRead     = 96 << 20  // of answers and zips together
	maxFiles    = 50_000
	maxDepth    = 3 // zips inside zips
)

// Sought is what a submission is searched for.
type Sought struct {
	exercises []string // by whole name
	clauses   []string // the names of their packages
	packages  []string // of labs, by folder
}

// SoughtIn returns all that a course can set.
func SoughtIn(c *catalog.Course) (Sought, error) {
	s := Sought{exercises: c.Names}
	for _, name := range c.Names {
		src, _ := os.ReadFile(c.Path(catalog.Practice, name, catalog.AnswerFile)) // grading does not need it
		s.clauses = append(s.clauses, gosrc.Package(gosrc.Clean(src)))
	}
	labs, err := lab.All(c)
	for _, l := range labs {
		for _, p := range l.Packages {
			s.packages = append(s.packages, p.Dir)
		}
	}
	return s, err
}

// A reader walks one submission, on a budget. Its methods return an error only
// when the budget is spent.
type reader struct {
	*Submission
	Sought
	files, bytes int64
	attachment   int64 // of the upload that it is in
}

func (r *reader) walk(f file) error {
	if err := r.visit(f); err != nil || !f.info.IsDir() || litter(path.Base(f.path)) {
		return err
	}
	entries, err := f.list()
	if err != nil {
		r.note("%v", err)
	}
	for _, e := range entries {
		e.path = f.path + "/" + e.path
		if err := r.walk(e); err != nil {
			return err
		}
	}
	return nil
}

var (
	exerciseID   = regexp.MustCompile(`^(\d\d[a-z])($|[^a-z0-9])`)
	otherArchive = regexp.MustCompile(`\.(rar|7z|tar|tgz|gz|xz|bz2)$`)
)

// exercise returns the ID of the exercise that a name starts with, or unfiled.
func (r *reader) exercise(name string) string {
	m := exerciseID.FindStringSubmatch(name)
	if m != nil && slices.ContainsFunc(r.exercises, func(e string) bool { return catalog.ID(e) == m[1] }) {
		return m[1]
	}
	return unfiled
}

func (r *reader) visit(f file) error {
	r.files--
	if r.files < 0 {
		return fmt.Errorf("it has over %d files", maxFiles)
	}
	p := strings.ToLower(f.path)
	name := path.Base(p)
	id := r.exercise(path.Base(path.Dir(p)))
	code, answer := path.Ext(name) == ".go", strings.Contains(name, "answer")
	named := answer || r.exercise(name) != unfiled
	packages, sure := r.labPackages(path.Dir(f.path))
	switch {
	case name == workspace.RecordFile, name == moduleMark:
		r.markers = append(r.markers, r.candidate(f))
	case f.info.IsDir(), slices.ContainsFunc(strings.Split(path.Clean(f.path), "/"), litter):
	case strings.HasSuffix(name, "_test.go"):
	case packages != nil && (sure || !named) && code:
		r.addToLab(f, packages, sure)
	case code && strings.HasPrefix(name, "given"):
	case strings.HasSuffix(p, "/"+catalog.StarterFile):
		if c := r.candidate(f); c.problem == "" {
			r.starters = append(r.starters, c.source)
		}
	case id != unfiled && name == catalog.AnswerFile:
		r.found[id] = append(r.found[id], r.candidate(f))
	case id != unfiled && (code || answer && !isZip(name)):
		r.found[id] = append(r.found[id], candidate{path: f.path, problem: "is not named " + catalog.AnswerFile})
	case code && (named || strings.Count(p, "/") <= 1 || isZip(path.Dir(p))):
		switch c := r.candidate(f); {
		case c.problem != "":
			r.note("%s %s", f.path, c.problem)
		case gosrc.Package(c.source) == "":
			r.note("%s is not inside its exercise's folder, and has no package line that Go can read: is it empty, or saved as UTF-16 or with CR line ends?", f.path)
		default:
			c.namedFor = r.exercise(name)
			c.noLab = named && slices.Contains(r.clauses, gosrc.Package(c.source))
			if !named {
				c.doubt++
			}
			r.found[unfiled] = append(r.found[unfiled], c)
		}
	case f.info.Mode()&fs.ModeSymlink != 0:
		r.note("%s %s", f.path, isLink)
	case code:
		r.addIfRenamed(f)
	case otherArchive.MatchString(name):
		r.note("%s was not opened: only .zip archives are", f.path)
	case isZip(name):
		if err := r.archive(f); err != nil {
			return err
		}
	}
	if r.bytes < 0 {
		return fmt.Errorf("its answers and zips come to over %d MB", maxRead>>20)
	}
	return nil
}

func (r *reader) candidate(f file) candidate {
	source, problem := r.read(f, maxAnswer)
	return candidate{path: f.path, attempt: r.attempt, attachment: r.attachment, rank: f.depth, source: catalog.MoveImports(gosrc.Clean(source)), problem: problem}
}

const isLink = "is a symbolic link, and links are not followed"

func (r *reader) read(f file, limit int64) (data []byte, problem string) {
	if f.info.Size() <= limit {
		r.bytes -= max(0, f.info.Size())
	}
	return f.read(limit)
}

// read returns the file's contents, or the end of a sentence on why not.
func (f file) read(limit int64) (data []byte, problem string) {
	switch {
	case f.info.Mode()&fs.ModeSymlink != 0:
		return nil, isLink
	case !f.info.Mode().IsRegular():
		return nil, "is not a regular file"
	case uint64(f.info.Size()) > uint64(limit):
		return nil, "is over the limit of " + size(limit)
	}
	in, err := f.open()
	if err == nil {
		// A zip's entry fails here if it is longer than it claimed to be.
		data, err = io.ReadAll(io.LimitReader(in, limit+1))
		err = errors.Join(err, in.Close())
	}
	if err != nil {
		return nil, fmt.Sprintf("cannot be read (%v)", err)
	}
	return data, ""
}

func size(n int64) string {
	if n < 1<<20 {
		return fmt.Sprintf("%d KB", n>>10)
	}
	return fmt.Sprintf("%d MB", n>>20)
}

func (r *reader) archive(f file) error {
	z, problem := r.openZip(f)
	if problem != "" {
		r.note("%s %s", f.path, problem)
		return nil
	}
	r.PackedFor = append(r.PackedFor, packedFor(z.Comment)...)
	for _, entry := range inZip(z) {
		entry.path = f.path + "/" + entry.path
		entry.depth = f.depth + 1
		if err := r.visit(entry); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) openZip(f file) (z *zip.Reader, problem string) {
	if f.depth == maxDepth {
		return nil, fmt.Sprintf("is inside %d other zips, and was not opened", maxDepth)
	}
	data, problem := r.read(f, maxZip)
	if problem != "" {
		return nil, problem
	}
	z, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, "is damaged, or is not a zip"
	}
	var unpacked uint64
	for _, entry := range z.File {
		if entry.Flags&1 != 0 {
			return nil, "is protected by a password"
		}
		unpacked += min(entry.UncompressedSize64, maxUnpacked+1)
		if unpacked > maxUnpacked {
			return nil, "unpacks to over the limit of " + size(maxUnpacked)
		}
	}
	return z, ""
}
