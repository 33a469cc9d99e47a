package optimize

// A growth says how large or small a value gets as its driver, the thing that it
// grows with, goes to either end of its range. Orders of magnitude follow max-plus
// (tropical) arithmetic: a product adds them, and a sum takes the larger.
type growth struct {
	driver    driver
	limits    [2]limit // as the driver gets large, and as it gets small
	hasSums   bool     // among its factors
	hasPowers bool     // the input has exponentials of several multiples of the driver
	ordinary  bool     // it has a factor that is neither wide nor narrow, such as an input in 64 bits
}

// A driver names what a value grows with.
type driver uint64

const (
	noDriver    driver = iota
	manyDrivers        // the value mixes several, whose sizes cannot be compared
	everyInput         // all inputs at once, as after a change of units
	smallAngles        // the arguments of sines and the like, which are never large
	ownDriver          // a node that is its own driver has this plus its ID
)

// An order is the logarithm of a size, in multiples of the driver's.
type order = float32

// A limit describes a value at one end of its driver's range.
type limit struct {
	size     order
	up, down order // how far above and below 1 a subset of its factors can be

	failure // of the input, on its way to the value
}

// A failure gives the highest orders that are computed on the way to a value.
// Once the first is out of range, the value is infinite or NaN. Once the second
// is, the value has lost a leading term.
type failure struct{ fatal, flushed order }

func (f failure) sooner(g failure) failure {
	return failure{max(f.fatal, g.fatal), max(f.flushed, g.flushed)}
}
func (f failure) later(g failure) failure {
	return failure{min(f.fatal, g.fatal), min(f.flushed, g.flushed)}
}

// atomGrowth returns the growth of a value that is never taken apart.
func atomGrowth(d driver, whenLarge, whenSmall order) growth {
	return growth{driver: d, limits: [2]limit{{size: whenLarge}, {size: whenSmall}}}.whole()
}

// whole returns the growth of the value when it is computed as a unit.
func (g growth) whole() growth {
	for i := range g.limits {
		l := &g.limits[i]
		l.up, l.down = max(l.size, 0), max(-l.size, 0)
	}
	return g.computed()
}

// computed notes that the input computes the value itself.
func (g growth) computed() growth {
	for i := range g.limits {
		l := &g.limits[i]
		l.failure = l.sooner(failure{l.size, -l.size})
	}
	return g
}

// reach is the furthest from 1 that any regrouping can go.
func (g growth) reach() order {
	return max(g.limits[0].up, g.limits[0].down, g.limits[1].up, g.limits[1].down)
}

func (g growth) isWide() bool { return g.reach() > 0 }

// hasOpposedFactors reports whether a large factor may be offset by a small one.
func (g growth) hasOpposedFactors() bool {
	return g.limits[0].up > max(g.limits[0].size, 0) || g.limits[1].up > max(g.limits[1].size, 0)
}

// conflicts reports whether two values are wide for reasons that cannot be compared.
func (g growth) conflicts(h growth) bool {
	return g.isWide() && h.isWide() && (g.driver != h.driver || g.driver == manyDrivers)
}

// power returns the growth of a power. The exponent is not negative.
func (g growth) power(exponent order) growth {
	for i := range g.limits {
		l := &g.limits[i]
		l.size, l.up, l.down = l.size*exponent, l.up*exponent, l.down*exponent
	}
	return g.computed()
}

// inverse returns the growth of a reciprocal, which turns an overflow into a zero.
func (g growth) inverse() growth {
	for i, l := range g.limits {
		g.limits[i] = limit{-l.size, l.down, l.up, failure{flushed: max(l.fatal, l.flushed)}}
	}
	return g.computed()
}

func (g growth) times(h growth) growth {
	return g.join(h, func(x, y limit) limit {
		return limit{x.size + y.size, x.up + y.up, x.down + y.down, x.sooner(y.failure)}
	})
}

// plus forgets what was flushed in the smaller term, which does not matter.
func (g growth) plus(h growth) growth {
	g.hasSums = true
	return g.join(h, func(x, y limit) limit {
		if x.size < y.size {
			x, y = y, x
		}
		if y.size < x.size {
			y.flushed = 0
		}
		return limit{x.size, max(x.up, y.up), max(x.down, y.down), x.sooner(y.failure)}
	})
}

func (g growth) join(h growth, combine func(x, y limit) limit) growth {
	joined := growth{driver: max(g.driver, h.driver)}
	if g.conflicts(h) || g.driver == manyDrivers || h.driver == manyDrivers {
		joined = atomGrowth(manyDrivers, 1, -1)
	} else {
		joined.limits = [2]limit{combine(g.limits[0], h.limits[0]), combine(g.limits[1], h.limits[1])}
		joined.hasPowers = g.hasPowers || h.hasPowers
	}
	joined.hasSums, joined.ordinary = g.hasSums || h.hasSums, g.ordinary || h.ordinary
	return joined.computed()
}
