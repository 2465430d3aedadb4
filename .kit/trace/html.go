package trace

import (
	"embed"
	"html/template"
	"io"
	"net/url"
	"strings"
)

//go:embed page.html cell.html page.css page.js editor.js
var pageFiles embed.FS

// A Page is a recording to step through in a browser.
type Page struct {
	Recording
	Lesson   string // the address of the lesson, if it has one
	Language string // the address of the scenario language's description
	Editable bool   // the page can post a scenario to "run", and gets a page back
}

// Write writes the page. To be read it needs no network, and no other file.
func (p Page) Write(w io.Writer) error {
	page, err := template.New("page.html").
		Funcs(template.FuncMap{"inc": func(i int) int { return i + 1 }}).
		ParseFS(pageFiles, "*")
	if err != nil {
		return err
	}
	data := struct {
		Page
		Boards []board
	}{Page: p}
	for _, s := range p.Scenes {
		data.Boards = append(data.Boards, newBoard(s))
	}
	return page.Execute(w, data)
}

// Fragment is the scene's title as a link's text fragment, which makes the
// browser scroll to where the lesson first says it. A dash has a meaning there.
func (b board) Fragment() template.URL {
	return template.URL(strings.NewReplacer("-", "%2D", "+", "%20").Replace(url.QueryEscape(b.Title)))
}
