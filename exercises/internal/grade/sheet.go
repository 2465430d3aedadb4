package grade

import (
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"io"
	"strings"
	"unicode/utf16"
)

// A sheet is a delimited file whose cells can be changed with every other byte
// left as it was.
type sheet struct {
	text  string // in the file's own encoding, unless that is UTF-16
	comma string
	order binary.AppendByteOrder // nil unless the file is UTF-16, as Blackboard's with tabs is
	rows  []row
}

// A row's cells, and where each is in the text.
type row struct {
	cells    []string
	from, to []int
}

func (r row) cell(i int) string {
	if i < 0 || i >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[i])
}

func decodeSheet(data []byte) sheet {
	for _, order := range []interface {
		binary.ByteOrder
		binary.AppendByteOrder
	}{binary.LittleEndian, binary.BigEndian} {
		if bytes.HasPrefix(data, order.AppendUint16(nil, 0xFEFF)) {
			units := make([]uint16, len(data)/2)
			_, _ = binary.Decode(data, order, units) // data is long enough
			return sheet{text: string(utf16.Decode(units)), order: order}
		}
	}
	return sheet{text: string(data)}
}

// split returns the sheet with its rows, as cut by comma. An error comes with
// the rows before it.
func (s sheet) split(comma rune) (sheet, error) {
	s.comma = string(comma)
	body := strings.TrimPrefix(s.text, "\uFEFF")
	start := len(s.text) - len(body)
	lineStarts := []int{start}
	for line := range strings.Lines(body) {
		lineStarts = append(lineStarts, lineStarts[len(lineStarts)-1]+len(line))
	}
	r := csv.NewReader(strings.NewReader(body))
	r.Comma = comma
	r.FieldsPerRecord = -1
	for {
		cells, err := r.Read()
		if err == io.EOF {
			return s, nil
		} else if err != nil {
			return s, err
		}
		next := row{cells: cells}
		for i := range cells {
			line, column := r.FieldPos(i)
			next.from = append(next.from, lineStarts[line-1]+column-1)
			if i > 0 {
				next.to = append(next.to, next.from[i]-len(s.comma))
			}
		}
		next.to = append(next.to, len(strings.TrimRight(s.text[:start+int(r.InputOffset())], "\r\n")))
		s.rows = append(s.rows, next)
	}
}

// with returns the file with new values, by row, in one column. A value has no quote in it.
func (s sheet) with(column int, values map[int]string) []byte {
	var out []byte
	at := 0
	for i, r := range s.rows {
		value, ok := values[i]
		if !ok {
			continue
		}
		if strings.Contains(value, s.comma) {
			value = `"` + value + `"`
		}
		last := len(r.cells) - 1
		from, to := r.from[min(column, last)], r.to[min(column, last)]
		if column > last { // a spreadsheet may drop the empty cells that end a row
			from = to
			value = strings.Repeat(s.comma, column-last) + value
		}
		out = append(append(out, s.text[at:from]...), value...)
		at = to
	}
	out = append(out, s.text[at:]...)
	if s.order == nil {
		return out
	}
	var wide []byte
	for _, unit := range utf16.Encode(bytes.Runes(out)) {
		wide = s.order.AppendUint16(wide, unit)
	}
	return wide
}
