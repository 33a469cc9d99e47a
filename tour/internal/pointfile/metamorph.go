package pointfile

import (
	"encoding/csv"
	"errors"
	"io"
	"strconv"
	"strings"

	"example.com/hapax/internal/base/diag"
)

// stageListTitle begins a MetaMorph stage list (.stg). That has two long rows of settings, some
// short ones that end with the number of positions, and a row for each: name, x, y, z and more.
const stageListTitle = `"Stage Memory List"`

func (t *Table) readStageList(r io.Reader) error {
	header := []string{"name", "x", "y", "z"}
	rows := csv.NewReader(r)
	rows.FieldsPerRecord, rows.TrimLeadingSpace, rows.LazyQuotes = -1, true, true
	stated, statedOn := "", 0
	for row := 0; ; row++ {
		fields, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		switch line, _ := rows.FieldPos(0); {
		case row < 2 || strings.TrimSpace(strings.Join(fields, "")) == "":
		case len(fields) == 1 && t.Len() == 0:
			stated, statedOn = strings.TrimSpace(fields[0]), line
		default:
			if err := t.addWithNames(line, header, fields[:min(len(fields), len(header))]); err != nil {
				return err
			}
		}
	}
	if stated != strconv.Itoa(t.Len()) {
		return diag.At(t.name, statedOn, 0, "this MetaMorph stage list says that it has %q positions, but it has %d", stated, t.Len())
	}
	return nil
}
