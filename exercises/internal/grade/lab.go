package grade

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/catalog"
	"example.com/timerlab/exercises/internal/gosrc"
	"example.com/timerlab/exercises/internal/lab"
	"example.com/timerlab/exercises/internal/workspace"
)

const (
	moduleMark = "go.mod"                            // is at the root of a workspace, and of the course
	courseMark = catalog.Practice + "/" + moduleMark // is in the course alone
)

// labPackages returns those that a folder of a submission may be, by its name. It is
// sure of one if that step's folder is around it.
func (r *reader) labPackages(folder string) (dirs []string, sure bool) {
	if strings.Contains(folder, "/"+catalog.SavedDir+"/") { // the student has skipped it, or begun again
		return nil, false
	}
	around, name := path.Base(path.Dir(folder)), path.Base(folder)
	for _, dir := range r.packages {
		if path.Base(dir) != name {
			continue
		}
		if path.Base(path.Dir(dir)) == around {
			return []string{dir}, true
		}
		dirs = append(dirs, dir)
	}
	if around == "final" || strings.Contains(folder, "final/lessons/") { // which have some of the same names
		return nil, false
	}
	return dirs, false
}

// addIfRenamed keeps a file of a lab's package whose folder has another name, such as lab04.
func (r *reader) addIfRenamed(f file) {
	src, _ := f.read(maxAnswer) // what cannot be read has no package
	pkg := gosrc.Package(gosrc.Clean(src))
	folder := path.Base(path.Dir(f.path))
	if pkg == folder || strings.HasPrefix(folder, "_") { // as a solution's does
		return
	}
	packages := slices.DeleteFunc(slices.Clone(r.packages), func(dir string) bool { return path.Base(dir) != pkg })
	if len(packages) > 0 {
		r.addToLab(f, packages, false)
	}
}

// addToLab keeps a file of a folder that may be one of these packages.
func (r *reader) addToLab(f file, packages []string, sure bool) {
	c := r.candidate(f)
	if !sure {
		c.rank += outOfPlace
	}
	for _, dir := range packages {
		r.found[dir] = append(r.found[dir], c)
	}
}

// A version is the files of one package that were handed in together.
type version struct {
	candidate              // the first of them
	files     catalog.Tree // by path in the course
	problems  []string     // with those that could not be read
}

func (v version) folder() string { return path.Dir(v.path) }

// LabAnswer returns the packages of a lab that the student has worked on. The remark
// says why any other is missing, and what a teacher should look at.
func (s *Submission) LabAnswer(l *lab.Lab) (answer catalog.Tree, remark string) {
	answer = catalog.Tree{}
	var remarks []string
	packages := map[string][]string{} // by remark
	for _, p := range l.Packages {
		files, said := s.labFiles(p)
		maps.Copy(answer, files)
		if p.IsTheCourses(files) {
			said = append(said, "the course's own code, comments aside")
		}
		if remark := joined(said...); remark != "" {
			if packages[remark] == nil {
				remarks = append(remarks, remark)
			}
			packages[remark] = append(packages[remark], p.Name)
		}
	}
	for i, remark := range remarks {
		remarks[i] = strings.Join(packages[remark], ", ") + ": " + remark
	}
	return answer, joined(remarks...)
}

// labFiles chooses among the versions of a package as Answer does among answers. If
// the best lacks a file, as when only a changed one is sent again, the next supplies it.
func (s *Submission) labFiles(p *lab.Package) (files catalog.Tree, remarks []string) {
	const (
		absent   = "not handed in"
		finished = "it arrived finished, and was not typed"
	)
	whyNone := absent
	var typed []version
	for _, v := range s.versions(p) {
		root := strings.TrimSuffix(v.folder(), p.Dir)
		_, inCourse := s.marker(v.candidate, root+courseMark)
		_, inWorkspace := s.marker(v.candidate, root+moduleMark)
		record, recorded := s.marker(v.candidate, root+workspace.RecordFile)
		answer := p.Answer(v.files, record)
		switch {
		case inCourse && whyNone == absent:
			whyNone = "only a copy of the course has it, and no workspace"
		case inCourse:
		case inWorkspace && !recorded && holdsAll(v.files, p.Solution): // as "zip ws.zip *" leaves it
			whyNone = finished
		case answer != nil:
			v.files = answer
			typed = append(typed, v)
			remarks = append(remarks, v.problems...)
		case v.problems != nil:
			remarks = append(remarks, v.problems...)
		case p.Answer(v.files, nil) != nil:
			whyNone = finished
		default:
			whyNone = "still the stubs"
		}
	}
	remarks = remarks[:min(len(remarks), maxNotes)]
	if typed == nil && remarks == nil {
		return nil, []string{whyNone}
	}
	files = catalog.Tree{}
	for i, v := range typed {
		best := typed[0]
		more := lab.Lacking(files, v.files)
		switch {
		case i == 0, len(lab.Lacking(files, p.Stubs)) > 0 && len(more) > 0, v.loose() && best.loose() && len(more) > 0:
			maps.Copy(files, more)
		case v.attempt.Before(best.attempt), holdsAll(files, v.files):
		case preference(v.candidate, best.candidate) == 0:
			return nil, []string{fmt.Sprintf("two different versions were handed in: %s and %s", best.where(), v.where())}
		case len(remarks) < maxNotes:
			remarks = append(remarks, fmt.Sprintf("graded %s, but %s is different", best.where(), v.where()))
		}
	}
	return files, remarks
}

// loose reports whether the files were uploaded on their own, each perhaps as a version.
func (v version) loose() bool { return v.folder() == "." }

func (v version) where() string {
	if v.loose() {
		return v.path
	}
	return v.folder()
}

func holdsAll(files, others catalog.Tree) bool {
	for name, src := range others {
		if !gosrc.Same(files[name], src) {
			return false
		}
	}
	return true
}

// versions returns those of a package, the best first.
func (s *Submission) versions(p *lab.Package) (all []version) {
	candidates := slices.Clone(s.found[p.Dir])
	for _, c := range s.found[unfiled] {
		if gosrc.Package(c.source) == p.Name && !c.noLab {
			c.doubt = 0
			c.rank += outOfPlace
			candidates = append(candidates, c)
		}
	}
	for _, c := range candidates {
		name := p.Dir + "/" + path.Base(c.path)
		if !p.Takes(name) {
			continue
		}
		i := slices.IndexFunc(all, func(v version) bool { return v.folder() == path.Dir(c.path) && preference(v.candidate, c) == 0 })
		if i < 0 {
			i = len(all)
			all = append(all, version{candidate: c, files: catalog.Tree{}})
		}
		if c.problem != "" {
			all[i].problems = append(all[i].problems, c.path+" "+c.problem)
		} else {
			all[i].files[name] = c.source
		}
	}
	all = slices.DeleteFunc(all, func(v version) bool { return !p.Fits(v.files) })
	slices.SortStableFunc(all, func(a, b version) int { return preference(a.candidate, b.candidate) })
	return all
}

// marker returns the go.mod or workspace's record at a path, in the same upload as c.
func (s *Submission) marker(c candidate, at string) (text []byte, found bool) {
	for _, m := range s.markers {
		if m.path == at && m.attempt.Equal(c.attempt) && m.attachment == c.attachment {
			return m.source, true
		}
	}
	return nil, false
}
