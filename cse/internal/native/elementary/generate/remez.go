package main

// The minimax polynomial of a function is the one whose greatest weighted error over an
// interval is least. By Chebyshev's theorem, with n coefficients, that error is reached
// at n+1 points with alternating signs. The Remez exchange algorithm finds them: it solves
// for the polynomial whose errors at a guessed set of points are equal and alternate,
// moves the points to that polynomial's peaks of error, and repeats.
//
// The points are taken from a fixed grid, so the function is computed only once at each,
// and the exchange ends exactly. All arithmetic is in math/big, the same on any machine.

import (
	"slices"

	"example.com/hapax/cse/internal/native/elementary/precise"
)

const gridSize = 400

// A sample is a point of the grid, the function there, and the weight of an error in it.
type sample struct{ x, value, weight number }

// sampleGrid samples f inside an interval, densely near its ends, where the peaks crowd.
func sampleGrid(from, to float64, f target) []sample {
	grid := make([]sample, gridSize)
	for i := range grid {
		t := precise.New(float64(2*i + 1)).Div(precise.New(2 * gridSize))
		t = t.Square().Mul(precise.New(3).Sub(t.Scale(1)))
		x := precise.New(from).Mul(one.Sub(t)).Add(precise.New(to).Mul(t))
		value, weight := f(x)
		grid[i] = sample{x, value, weight.Abs()}
	}
	return grid
}

// minimax returns the best polynomial with n coefficients, lowest first, and its error.
func minimax(grid []sample, n int) (coefficients []number, worst number) {
	reference := make([]int, n+1)
	for i := range reference {
		reference[i] = (3*i + 1) * len(grid) / (3*n + 3)
	}
	for {
		coefficients = level(grid, reference)
		errors := make([]number, len(grid))
		for i, s := range grid {
			errors[i] = evaluate(coefficients, s.x).Sub(s.value).Mul(s.weight)
		}
		next := alternatingPeaks(errors, n+1)
		if slices.Equal(next, reference) {
			return coefficients, errors[next[0]].Abs()
		}
		reference = next
	}
}

func evaluate(coefficients []number, x number) number {
	sum := zero
	for _, c := range slices.Backward(coefficients) {
		sum = sum.Mul(x).Add(c)
	}
	return sum
}

// level returns the polynomial whose errors at the reference points are equal and alternate.
// The unknowns are its coefficients and, last, that error.
func level(grid []sample, reference []int) []number {
	n := len(reference) - 1
	rows := make([][]number, n+1)
	sign := one
	for i, at := range reference {
		s, power := grid[at], one
		for range n {
			rows[i], power = append(rows[i], power), power.Mul(s.x)
		}
		rows[i], sign = append(rows[i], sign.Div(s.weight), s.value), sign.Neg()
	}
	return solve(rows)[:n]
}

// solve solves an augmented matrix by Gauss–Jordan elimination. No pivot of
// level's matrix is zero, and there are bits to spare, so rows never change places.
func solve(rows [][]number) []number {
	for i, pivot := range rows {
		for j, row := range rows {
			if j == i {
				continue
			}
			factor := row[i].Div(pivot[i])
			for k := i; k < len(row); k++ {
				row[k] = row[k].Sub(factor.Mul(pivot[k]))
			}
		}
	}
	solution := make([]number, len(rows))
	for i, row := range rows {
		solution[i] = row[len(rows)].Div(row[i])
	}
	return solution
}

// alternatingPeaks returns where the errors peak, count times with alternating signs.
func alternatingPeaks(errors []number, count int) []int {
	smaller := func(i, j int) bool { return errors[i].Abs().Less(errors[j].Abs()) }
	peaks := []int{0}
	for i, e := range errors {
		if last := &peaks[len(peaks)-1]; e.Sign() != errors[*last].Sign() {
			peaks = append(peaks, i)
		} else if smaller(*last, i) {
			*last = i
		}
	}
	for len(peaks) > count {
		// Dropping an end, or the least peak with its lesser neighbour, keeps the signs alternating.
		least, last := 0, len(peaks)-1
		for i := range peaks {
			if smaller(peaks[i], peaks[least]) {
				least = i
			}
		}
		switch {
		case least > 0 && least < last && len(peaks) > count+1:
			if smaller(peaks[least-1], peaks[least+1]) {
				least--
			}
			peaks = slices.Delete(peaks, least, least+2)
		case smaller(peaks[0], peaks[last]):
			peaks = peaks[1:]
		default:
			peaks = peaks[:last]
		}
	}
	return peaks
}
