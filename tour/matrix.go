package tour

import (
	"context"
	"io"

	"example.com/hapax/internal/base/stream"
	"example.com/hapax/tour/internal/pointfile"
	"example.com/hapax/tour/internal/pricing"
)

// Matrix has the cost of each change of an axis, for [Sweep.Changeover]. It need not
// be symmetric, and a detour may cost less than a direct change.
type Matrix struct{ matrix *pricing.Matrix }

// NewMatrix returns the matrix in which costs[i][j] is the cost of the change from
// values[i] to values[j]. The zero Amount forbids a change.
func NewMatrix(values []string, costs ...[]Amount) (*Matrix, error) {
	rows := make([][]string, len(costs))
	for i, row := range costs {
		rows[i] = make([]string, len(row))
		for j, amount := range row {
			if amount.isSet() {
				rows[i][j] = amount.text()
			}
		}
	}
	return wrapMatrix(pointfile.NewMatrix(values, rows))
}

// ReadMatrix reads CSV as spreadsheets save it. Each row begins with the value to
// change from, and the header has those to change to. An empty cell forbids a change.
// It also reads the long form, which has the header from,to,cost and a row for each change.
// Errors give name as the file's, and it may be empty.
func ReadMatrix(name string, r io.Reader) (*Matrix, error) {
	return wrapMatrix(pointfile.ReadMatrix(name, stream.Text(r)))
}

// OpenMatrix is ReadMatrix for a file, which may be packed, or for standard input if the name is "-".
func OpenMatrix(ctx context.Context, name string) (*Matrix, error) {
	in, err := stream.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return wrapMatrix(pointfile.ReadMatrix(in.Name, in))
}

func wrapMatrix(cells *pointfile.Matrix, err error) (*Matrix, error) {
	if err != nil {
		return nil, err
	}
	matrix, err := pricing.NewMatrix(cells)
	if err != nil {
		return nil, err
	}
	return &Matrix{matrix}, nil
}
