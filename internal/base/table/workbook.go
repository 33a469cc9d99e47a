package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/thedatashed/xlsxreader"

	"example.com/hapax/internal/base/stream"
)

// A Sheet is one of a workbook's, as its spreadsheet would export it. Its lines
// have the numbers of its rows, unless a cell has several lines.
type Sheet struct {
	Name string
	CSV  []byte
}

// IsWorkbook reports whether an archive is an .xlsx file.
func IsWorkbook(archive *zip.Reader) bool {
	return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" })
}

// ReadWorkbook returns the sheets that are not empty. A formula gives the value that was saved with it.
// Where the cells of a sheet span just one of the given widths, the empty columns before them are left out.
func ReadWorkbook(archive *zip.Reader, widths ...int) (sheets []Sheet, err error) {
	if err := stream.CheckUnpackedSize(archive, stream.MaxLoadedBytes); err != nil {
		return nil, err
	}
	// The library takes a damaged sheet for a short one, so the checksums are tested first.
	for _, file := range archive.File {
		data, err := file.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, data)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read as a workbook: %w", err)
		}
	}
	book, err := xlsxreader.NewReaderZip(archive)
	if err != nil {
		return nil, fmt.Errorf("cannot read as a workbook: %w", err)
	}
	for _, name := range book.Sheets {
		var rows []xlsxreader.Row
		for row := range book.ReadRows(name) {
			rows = append(rows, row)
		}
		if text, err := exportSheet(rows, widths); err != nil {
			return nil, fmt.Errorf("sheet %q: %w", name, err)
		} else if len(rows) > 0 {
			sheets = append(sheets, Sheet{name, text})
		}
	}
	return sheets, nil
}

// exportSheet pads every row to the width of the longest.
func exportSheet(rows []xlsxreader.Row, widths []int) (text []byte, err error) {
	width, height, margin := 1, 0, math.MaxInt
	for _, row := range rows {
		if row.Error != nil {
			return nil, fmt.Errorf("row %d: %w", row.Index, row.Error)
		}
		for i, cell := range row.Cells {
			width, margin = max(width, cell.ColumnIndex()+1, i+1), min(margin, max(cell.ColumnIndex(), i))
		}
		height = max(height+1, row.Index)
	}
	if !slices.Contains(widths, width-margin) {
		margin = 0
	}
	if width -= margin; height > stream.MaxLoadedBytes/width {
		return nil, errTooLarge
	}
	format, values := Format{Separator: ',', Names: make([]string, width)}, make([]string, width)
	emptyRow, written := append(bytes.Repeat([]byte(","), width-1), '\n'), 0
	for _, row := range rows {
		for written++; written < row.Index; written++ {
			text = append(text, emptyRow...)
		}
		clear(values)
		for i, cell := range row.Cells {
			values[max(cell.ColumnIndex(), i)-margin] = cellText(cell)
		}
		for column, value := range values {
			text = format.appendField(text, column, value, value != "" && format.needsQuotes(column, value) && !isNote([]byte(value)) || strings.ContainsAny(value, ",\"\n"))
		}
		if len(text) > stream.MaxLoadedBytes {
			return nil, errTooLarge
		}
	}
	return text, nil
}

// cellText gives a number its shortest digits: 0.1 is often stored as 0.10000000000000001.
func cellText(cell xlsxreader.Cell) string {
	switch number, err := strconv.ParseFloat(cell.Value, 64); {
	case cell.Type == xlsxreader.TypeBoolean:
		return strings.ToUpper(strconv.FormatBool(cell.Value != "0"))
	case cell.Type == xlsxreader.TypeNumerical && err == nil && strings.ContainsAny(cell.Value, ".eE"):
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return cell.Value
}
