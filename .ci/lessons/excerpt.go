package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strings"
)

// excerpt returns a caption that names the file, and the code that m chooses.
func (c *checker) excerpt(p *page, m marker) ([]string, error) {
	if len(m.words) == 0 {
		return nil, errors.New("name a Go file")
	}
	name, src, err := c.source(p, m.words[0])
	if err != nil {
		return nil, err
	}
	names := m.words[1:]
	if len(names) != 1 && (m.has("from") || m.has("body")) {
		return nil, errors.New("from= and body take exactly one declaration")
	}
	code := src.lines
	if len(names) > 0 {
		code = nil
	}
	for i, decl := range names {
		lines, err := src.cut(decl, m)
		if err != nil {
			return nil, fmt.Errorf("%s in %s: %w", decl, name, err)
		}
		if i > 0 {
			code = append(code, "")
		}
		code = append(code, lines...)
	}
	caption := fmt.Sprintf("From [`%s`](%s):", name, m.words[0])
	return append([]string{caption, ""}, fenced("go", code)...), nil
}

// A source is a parsed Go file.
type source struct {
	fset  *token.FileSet
	file  *ast.File
	lines []string
}

// source parses the Go file that a page calls rel, and returns its path from the root.
func (c *checker) source(p *page, rel string) (name string, s *source, err error) {
	name, err = p.resolve(rel)
	if err != nil {
		return "", nil, err
	}
	text, err := os.ReadFile(c.file(name))
	if err != nil {
		return "", nil, err
	}
	s = &source{fset: token.NewFileSet(), lines: splitLines(string(text))}
	s.file, err = parser.ParseFile(s.fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
	return name, s, err
}

// line returns the index in s.lines of the line that holds pos.
func (s *source) line(pos token.Pos) int { return s.fset.PositionFor(pos, false).Line - 1 }

// cut returns the lines of the named declaration that m's options choose.
func (s *source) cut(name string, m marker) ([]string, error) {
	decl, doc := s.find(name)
	if decl == nil {
		return nil, errors.New("no such declaration")
	}
	first, last := s.line(decl.Pos()), s.line(decl.End())
	switch {
	case m.has("from"):
		from, to, err := m.findRange(s.lines[first : last+1])
		if err != nil {
			return nil, err
		}
		first, last = first+from, s.endOfStatement(decl, first+to)
	case m.has("body"):
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Body == nil || last-s.line(fn.Body.Lbrace) < 2 {
			return nil, errors.New("body needs a function of several lines")
		}
		first, last = s.line(fn.Body.Lbrace)+1, last-1
	case doc != nil && !m.has("nodoc"):
		first = s.line(doc.Pos())
	}
	return dedent(s.lines[first : last+1]), nil
}

// find returns the top-level declaration of Name or Type.Method.
func (s *source) find(name string) (ast.Decl, *ast.CommentGroup) {
	for _, decl := range s.file.Decls {
		switch d := decl.(type) {
		case *ast.FuncDecl:
			if receiver(d)+d.Name.Name == name {
				return d, d.Doc
			}
		case *ast.GenDecl:
			if slices.ContainsFunc(d.Specs, func(spec ast.Spec) bool { return declares(spec, name) }) {
				return d, d.Doc
			}
		}
	}
	return nil, nil
}

// receiver returns "Type." for a method, without any star or type parameters.
func receiver(d *ast.FuncDecl) string {
	if d.Recv != nil {
		for n := range ast.Preorder(d.Recv.List[0].Type) {
			if id, ok := n.(*ast.Ident); ok {
				return id.Name + "."
			}
		}
	}
	return ""
}

func declares(spec ast.Spec, name string) bool {
	switch s := spec.(type) {
	case *ast.TypeSpec:
		return s.Name.Name == name
	case *ast.ValueSpec:
		return slices.ContainsFunc(s.Names, func(id *ast.Ident) bool { return id.Name == name })
	}
	return false
}

// endOfStatement returns the last line of the statement that starts on line,
// or that follows the comment there. With no such statement it returns line.
func (s *source) endOfStatement(decl ast.Decl, line int) int {
	for strings.HasPrefix(strings.TrimSpace(s.lines[line]), "//") {
		line++
	}
	for n := range ast.Preorder(decl) {
		_, isStmt := n.(ast.Stmt)
		if _, isBlock := n.(*ast.BlockStmt); isStmt && !isBlock && s.line(n.Pos()) == line {
			return s.line(n.End())
		}
	}
	return line
}

// dedent removes the tabs that all of the lines start with.
func dedent(lines []string) []string {
	lines = slices.Clone(lines)
	flush := func(line string) bool { return line != "" && line[0] != '\t' }
	for !isBlank(strings.Join(lines, "")) && !slices.ContainsFunc(lines, flush) {
		for i := range lines {
			lines[i] = strings.TrimPrefix(lines[i], "\t")
		}
	}
	return lines
}

// splitLines splits text into lines, with no space at the end of any, and no
// blank ones at the end of the text: editors would strip them from a page.
func splitLines(text string) []string {
	lines := strings.Split(strings.TrimRight(text, " \t\r\n"), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " \t\r")
	}
	return lines
}
