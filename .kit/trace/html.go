package trace

import (
	"embed"
	"html/template"
	"io"
)

//go:embed page.html cell.html page.css page.js editor.js
var pageFiles embed.FS

// A Page is a recording to step through in a browser.
type Page struct {
	Recording
	// Lesson is the lesson's path in the course, if there is one. The page names it and
	// does not link to it: a browser shows Markdown raw, with every answer unfolded.
	Lesson   string
	Editable bool // the page can post a scenario to "run", and gets a page back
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
