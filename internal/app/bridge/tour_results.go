package bridge

import (
	"github.com/go-json-experiment/json/jsontext"

	"example.com/hapax/tour/results"
)

type resultsTable struct {
	Header   []string           `json:"header"`
	Unquoted []bool             `json:"unquoted"` // for each axis
	Points   [][]string         `json:"points"`
	Measured [][]jsontext.Value `json:"measured"`
}

func tourResults(r *request, args struct{ Files []string }) (result resultsTable, err error) {
	table, err := results.Open(r.ctx, args.Files...)
	if err != nil {
		return result, err
	}
	result.Header, result.Unquoted = table.Header(), table.Unquoted()
	for point, measured := range table.All() {
		result.Points, result.Measured = append(result.Points, point), append(result.Measured, measured)
	}
	return result, nil
}
