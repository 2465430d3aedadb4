package main

import (
	"go/parser"
	"go/token"
	"strings"
)

// checkBlocks reports code blocks that nothing keeps true.
func checkBlocks(p *page) {
	lesson := stepOf(p.name) != ""
	strict := lesson || p.name == "README.md" || strings.HasPrefix(p.name, "final/")
	for _, b := range p.blocks {
		switch {
		case b.marked == "sketch":
			if !parses(strings.Join(b.body, "\n")) {
				p.errorf(b.line, "this sketch does not parse as Go declarations or statements")
			}
		case b.marked != "":
		case strict && (b.lang == "go" || b.lang == "golang"):
			p.errorf(b.line, "unmarked Go block: quote real code with <!-- code: FILE NAME -->, or put <!-- sketch --> before it")
		case lesson && (b.lang == "text" || b.lang == "console" || b.lang == ""):
			p.errorf(b.line, "unmarked text block: quote a run with <!-- output: COMMAND -->, or put <!-- diagram --> before a ```text picture")
		}
	}
}

// parses reports whether code is a Go file, declarations or statements.
func parses(code string) bool {
	for _, src := range []string{code, "package p\n" + code, "package p\nfunc _() {\n" + code + "\n}"} {
		if _, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution); err == nil {
			return true
		}
	}
	return false
}
