package catalog

import (
	"errors"
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"example.com/timerlab/exercises/internal/gosrc"
)

// A hunk is one edit: "@@ verb target" and the lines below it.
type hunk struct {
	line         int
	verb, target string
	lines        []string
}

func (h hunk) apply(src []byte) ([]byte, error) {
	if h.verb == "" {
		return h.patch(src)
	}
	f, err := gosrc.Parse("the result so far", src)
	if err != nil {
		return nil, err
	}
	switch h.verb {
	case "import":
		f.AddImport(strings.Trim(h.target, `"`))
	case "body":
		err = h.setBody(f)
	case "remove":
		err = h.remove(f)
	default:
		err = fmt.Errorf("unknown edit %q: want body, remove, import or nothing", h.verb)
	}
	return f.Bytes(), err
}

func (h hunk) setBody(f *gosrc.File) error {
	var body []string
	for _, l := range h.lines {
		if l[0] != '+' {
			return errors.New("every line of a body starts with +")
		}
		body = append(body, l[1:])
	}
	for _, fn := range f.Funcs() {
		if gosrc.FuncName(fn) == h.target {
			f.SetBody(fn, strings.Join(body, "\n"))
			return nil
		}
	}
	return fmt.Errorf("no function %s (write a method as Type.Method)", h.target)
}

func (h hunk) remove(f *gosrc.File) error {
	for _, decl := range f.Decls {
		if !slices.Contains(gosrc.Names(decl), h.target) {
			continue
		}
		var doc *ast.CommentGroup
		switch d := decl.(type) {
		case *ast.FuncDecl:
			doc = d.Doc
		case *ast.GenDecl:
			doc = d.Doc
		}
		from := decl.Pos()
		if doc != nil {
			from = doc.Pos()
		}
		f.Replace(from, decl.End(), "")
		return nil
	}
	return fmt.Errorf("no declaration of %s", h.target)
}

// patch applies a hunk of context, - and + lines at the one place it fits.
func (h hunk) patch(src []byte) ([]byte, error) {
	lines := strings.Split(string(src), "\n")
	var results []string
	for i := range lines {
		if squeeze(lines[i]) == "" {
			continue
		}
		if out, ok := h.patchAt(lines, i); ok {
			results = append(results, strings.Join(out, "\n"))
		}
	}
	if len(results) != 1 {
		return nil, fmt.Errorf("the hunk fits in %d places, and must fit in one", len(results))
	}
	return []byte(results[0]), nil
}

func (h hunk) patchAt(lines []string, at int) ([]string, bool) {
	out := slices.Clone(lines[:at])
	eliding, removing := false, false
	for _, l := range h.lines {
		op, text := l[0], squeeze(l[1:])
		switch {
		case op == '+':
			out = append(out, l[1:])
		case op == '-' && text == "...":
			eliding = true
		case text != "":
			for ; at < len(lines) && squeeze(lines[at]) != text; at++ {
				if eliding {
					continue
				}
				if squeeze(lines[at]) != "" {
					return nil, false
				}
				if op == ' ' || !removing {
					out = append(out, lines[at])
				}
			}
			if at == len(lines) {
				return nil, false
			}
			if op == ' ' {
				out = append(out, lines[at])
			}
			at++
			eliding = false
			removing = op == '-'
		}
	}
	return append(out, lines[at:]...), !eliding
}

func squeeze(line string) string { return strings.Join(strings.Fields(line), " ") }
