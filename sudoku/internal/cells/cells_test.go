package cells

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// withEachKernel runs a test on the portable kernels, and on the vector ones if they can run.
func withEachKernel(t *testing.T, test func(*testing.T)) {
	if UseAVX2 {
		t.Run("AVX2", test)
		UseAVX2 = false
		defer func() { UseAVX2 = true }()
	}
	t.Run("portable", test)
}

func TestDecodeTakesOnlyCells(t *testing.T) {
	withEachKernel(t, func(t *testing.T) {
		for cell := range 81 {
			for char := range 256 {
				text := [81]byte([]byte(strings.Repeat("9.0", 27)))
				text[cell] = byte(char)
				var grid [81]uint8
				want := strings.IndexByte("0123456789.", byte(char))
				if ok := Decode(&grid, &text); ok != (want >= 0) || ok && int(grid[cell]) != want%10 {
					t.Fatalf("%q in cell %d: got %d, %v", byte(char), cell, grid[cell], ok)
				}
			}
		}
	})
}

func TestConsistentFindsEveryClash(t *testing.T) {
	withEachKernel(t, func(t *testing.T) {
		for a := range 81 {
			for b := range a {
				shareUnit := a/9 == b/9 || a%9 == b%9 || a/27 == b/27 && a%9/3 == b%9/3
				for digit := uint8(1); digit <= 9; digit++ {
					var same, different [81]uint8
					same[a], same[b], different[a], different[b] = digit, digit, digit, digit%9+1
					if Consistent(&same) == shareUnit || !Consistent(&different) {
						t.Fatalf("wrong for %d in cells %d and %d", digit, a, b)
					}
				}
			}
		}
	})
}

func TestKernelsOnRandomCells(t *testing.T) {
	withEachKernel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		for round := range 500 {
			var grid [81]uint8
			for range round / 2 {
				grid[random.IntN(81)] = uint8(1 + random.IntN(9))
			}
			checkCells(t, &grid)
			checkLines(t, &grid)
			checkNumber(t, &grid)
		}
	})
}

func checkCells(t *testing.T, grid *[81]uint8) {
	var text [81]byte
	var packed [41]byte
	Encode(&text, grid)
	Pack(&packed, grid)
	var clues Set
	for cell, digit := range grid {
		clues[cell/64] |= uint64(min(digit, 1)) << (cell % 64)
		if text[cell] != ".123456789"[digit] || packed[cell%41]>>(cell/41*4)&15 != digit {
			t.Fatalf("%v: cell %d is wrong in %s or %x", grid, cell, text, packed)
		}
	}
	if got := Clues(grid); got != clues {
		t.Fatalf("%v has the clues %x, want %x", grid, got, clues)
	}
}

func checkLines(t *testing.T, grid *[81]uint8) {
	var lines Lines
	var clues [18]uint16
	lines.Load(grid)
	for cell, digit := range grid {
		row, column := cell/9, cell%9
		clues[row] |= uint16(min(digit, 1)) << column
		clues[9+column] |= uint16(min(digit, 1)) << row
		if lines.Cells[row][column] != digit || lines.Cells[9+column][row] != digit {
			t.Fatalf("%v: cell %d is wrong in %v", grid, cell, lines)
		}
	}
	if lines.Clues != clues {
		t.Fatalf("%v has the clues %o, want %o", grid, lines.Clues, clues)
	}
}

func checkNumber(t *testing.T, grid *[81]uint8) {
	order := []uint8{0}
	for _, digit := range slices.Concat(grid[:], InOrder[:]) {
		if !slices.Contains(order, digit) {
			order = append(order, digit)
		}
	}
	var labels Line
	numbered := *grid
	Number(&labels, &numbered)
	for cell, digit := range grid {
		if numbered[cell] != labels[digit] {
			t.Fatalf("%v is numbered %v, with labels %v", grid, numbered, labels)
		}
	}
	for label, digit := range order {
		if int(labels[digit]) != label {
			t.Fatalf("%v: labels %v, want the order %v", grid, labels, order)
		}
	}
}

func TestWithinLooksAtEveryCell(t *testing.T) {
	for cell := range 81 {
		for pair := range uint8(100) {
			var small, large [81]uint8
			small[cell], large[cell] = pair/10, pair%10
			if want := small[cell] == 0 || small[cell] == large[cell]; Within(&small, &large) != want {
				t.Fatalf("cell %d: %d within %d should be %v", cell, small[cell], large[cell], want)
			}
		}
	}
}

// Each trial changes a few characters of a solution and of its puzzle.
func TestFusedKernelsAgreeWithTheirParts(t *testing.T) {
	withEachKernel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 4))
		var accepted [2]int
		for range 20_000 {
			var solved, sparse [81]byte
			for cell := range solved {
				solved[cell] = byte('1' + (cell/9*3+cell/27+cell)%9)
				sparse[cell] = []byte{solved[cell], '.', '.'}[random.IntN(3)]
			}
			a, b := random.IntN(81), random.IntN(81)
			switch char := "0123456789.:/\xb1"[random.IntN(14)]; random.IntN(5) {
			case 0:
				solved[a] = char
			case 1:
				sparse[a] = char
			case 2: // only rows, columns or boxes are broken
				b = []int{a/9*9 + b%9, b/9*9 + a%9}[b%2]
				solved[a], solved[b], sparse[a], sparse[b] = solved[b], solved[a], '.', '.'
			case 3:
				for i := range 9 {
					a, b := a/9*9+i, b/9*9+i
					solved[a], solved[b], sparse[a], sparse[b] = solved[b], solved[a], '.', '.'
				}
			}
			var puzzle, solution, got [81]uint8
			want := decodePortable(&puzzle, &sparse) && consistentPortable(&puzzle) && !slices.Contains(sparse[:], '0')
			if DecodePuzzle(&got, &sparse) != want || want && got != puzzle {
				t.Fatalf("puzzle %s: want %v", sparse, want)
			} else if !want {
				continue
			}
			accepted[0]++
			want = decodePortable(&solution, &solved) && consistentPortable(&solution) && Clues(&solution).Len() == 81 && Within(&puzzle, &solution)
			if DecodeSolution(&got, &solved, &puzzle) != want || want && got != solution {
				t.Fatalf("solution %s of %s: want %v", solved, sparse, want)
			} else if want {
				accepted[1]++
			}
		}
		if accepted[1] < 1000 || accepted[0]-accepted[1] < 1000 {
			t.Fatalf("accepted %v", accepted)
		}
	})
}
