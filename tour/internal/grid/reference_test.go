package grid

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"example.com/hapax/tour/internal/coord"
	"example.com/hapax/tour/internal/cost"
)

func newAxis(size coord.Notch, shape cost.Shape, perNotch int64) cost.Axis {
	axis := cost.Axis{Size: size, Shape: shape, PerNotch: perNotch}
	if shape == cost.Ring {
		axis.Around = int64(size) * perNotch
	}
	return axis
}

func newGrid(model *cost.Model) *Grid {
	var groups [][]int
	for i := range model.Axes {
		groups = append(groups, []int{i})
	}
	return New(model, groups)
}

func describe(m *cost.Model) string {
	text := fmt.Sprintf("closed=%t strict=%t simultaneous=%t", m.Closed, m.Strict, m.Simultaneous)
	for _, a := range m.Axes {
		text += fmt.Sprintf(" %s%d@%d+%d", []string{"line", "ring", "choice"}[a.Shape], a.Size, a.PerNotch, a.Settle)
	}
	return text
}

func collect(tiles Tiles, size int) (points [][]coord.Notch) {
	for point := range Points(func(int) *Tile { return tiles(size) }) {
		points = append(points, coord.Append([]coord.Notch(nil), point))
	}
	return points
}

// walkTally prices an order step by step.
func walkTally(model *cost.Model, points [][]coord.Notch) *cost.Tally {
	tally := model.NewTally()
	for i := 1; i < len(points); i++ {
		tally.Add(points[i-1], points[i])
	}
	if len(points) > 0 {
		tally.AddEnds(points[0], points[len(points)-1])
	}
	return tally
}

const impossible = math.MaxInt32 / 2

// optimum is the exact solver: dynamic programming over the sets of points visited.
// A closed tour must have no origin.
func optimum(model *cost.Model, points [][]coord.Notch) coord.Notch {
	price := func(step int64) coord.Notch { return coord.Notch(min(step, impossible)) }
	enter := func(point []coord.Notch) coord.Notch { return price(model.Entry(point)) }
	leave := func([]coord.Notch) coord.Notch { return 0 }
	if home := points[0]; model.Closed && len(points) > 1 {
		enter = func(point []coord.Notch) coord.Notch { return price(model.Step(home, point)) }
		leave = func(point []coord.Notch) coord.Notch { return price(model.Step(point, home)) }
		points = points[1:]
	}
	n := len(points)
	steps, best := make([]coord.Notch, n*n), make([]coord.Notch, n<<n)
	for i := range steps {
		steps[i] = price(model.Step(points[i%n], points[i/n]))
	}
	for set := uint(1); set < 1<<n; set++ {
		for ends := set; ends > 0; ends &= ends - 1 {
			end := bits.TrailingZeros(ends)
			before, least := set&^(1<<end), coord.Notch(impossible)
			if before == 0 {
				least = enter(points[end])
			}
			costs, into := best[int(before)*n:][:n], steps[end*n:][:n]
			for ; before > 0; before &= before - 1 {
				from := bits.TrailingZeros(before)
				least = min(least, costs[from]+into[from])
			}
			best[int(set)*n+end] = least
		}
	}
	least := coord.Notch(impossible)
	for end, point := range points {
		least = min(least, best[(1<<n-1)*n+end]+leave(point))
	}
	return least
}

// eachShape visits every list of axes with at most limit points, in which axis i costs costs[i].
func eachShape(axes []cost.Axis, limit coord.Notch, shapes []cost.Shape, costs []int64, visit func([]cost.Axis)) {
	if len(axes) > 0 {
		visit(slices.Clone(axes))
	}
	for size := coord.Notch(2); size <= limit && len(axes) < len(costs); size++ {
		for _, shape := range shapes {
			// All shapes of two values are alike, and so are a ring and a choice of three.
			if shape == shapes[0] || size > 1+coord.Notch(shape) {
				eachShape(append(axes, newAxis(size, shape, costs[len(axes)])), limit/size, shapes, costs, visit)
			}
		}
	}
}

// articleCost prices the construction that the project began from. It treats the
// cycle so far as one dial, and winds it forth and back inside the next, dearer one.
func articleCost(axes []cost.Axis) int64 {
	var cycle []int64 // the cost of each move
	for _, axis := range slices.Backward(axes) {
		turns := func(n coord.Notch) []int64 { return slices.Repeat([]int64{axis.PerNotch}, int(n)) }
		n := len(cycle)
		switch {
		case n == 0:
			cycle = turns(axis.Size)
		case axis.Size%2 == 0:
			cycle = slices.Repeat(slices.Concat(cycle[:n-1], turns(1)), int(axis.Size))
		default:
			cycle = slices.Concat(slices.Repeat(slices.Concat(cycle[:n-2], turns(1)), int(axis.Size-1)), cycle[:n-1], turns(axis.Size-1), cycle[n-1:])
		}
	}
	total := int64(0)
	for _, move := range cycle {
		total += move
	}
	return total
}
