package collection

import (
	"maps"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A split is a stratified sample of groups, where a stratum is the groups of one
// size. Each stratum gets a quota, which is then filled by selection sampling
// (Knuth's Algorithm S).

// A quota is how many of the groups of one size are to be chosen.
type quota struct{ size, groups, chosen int64 }

// draw decides the next group, so that each choice of groups is equally likely.
func (q *quota) draw(random *rand.Rand) bool {
	chosen := random.Int64N(q.groups) < q.chosen
	if q.groups--; chosen {
		q.chosen--
	}
	return chosen
}

// A group is large if it has over this fraction of the records. Small groups can
// make up any sum to within half of that, which is under one point.
const largeFraction = 64

// setQuotas chooses groups that add up to about target records, and takes about
// the same share of each size, so that both sides have the same mixture.
func setQuotas(groupsOfSize map[int64]int64, target int64, random *rand.Rand) map[int64]*quota {
	var total int64
	for size, groups := range groupsOfSize {
		total += size * groups
	}
	quotas := map[int64]*quota{}
	var large, small []*quota // large has an entry for each group
	var inSmall int64
	for _, size := range slices.Backward(slices.Sorted(maps.Keys(groupsOfSize))) {
		q := &quota{size: size, groups: groupsOfSize[size]}
		if quotas[size] = q; size*largeFraction > total {
			large = append(large, slices.Repeat([]*quota{q}, int(q.groups))...)
		} else {
			small, inSmall = append(small, q), inSmall+size*q.groups
		}
	}
	if len(large) > 0 {
		target -= chooseLarge(large, target, inSmall, total, random)
	}
	chooseSmall(small, min(max(target, 0), inSmall), inSmall, random)
	return quotas
}

// chooseLarge solves a subset sum: it finds the large groups that leave the small
// ones the least to fall short by, and then the nearest to a fair share. Of sums
// too close to matter it follows only one. It returns the sum chosen.
func chooseLarge(large []*quota, target, inSmall, total int64, random *rand.Rand) int64 {
	const resolution = 1 << 16
	type choice struct {
		sum    int64
		groups uint64
	}
	random.Shuffle(len(large), func(i, j int) { large[i], large[j] = large[j], large[i] })
	step := total/resolution + 1
	choices, reached := []choice{{}}, bitset{1}
	for i, q := range large {
		for _, c := range choices {
			if c = (choice{c.sum + q.size, c.groups | 1<<i}); !reached.has(c.sum / step) {
				reached.add(c.sum / step)
				choices = append(choices, c)
			}
		}
	}
	fair := scale(total-inSmall, target, total, 0)
	badness := func(c choice) []int64 {
		return []int64{max(c.sum-target, target-inSmall-c.sum, 0), max(c.sum-fair, fair-c.sum)}
	}
	best := slices.MinFunc(choices, func(a, b choice) int { return slices.Compare(badness(a), badness(b)) })
	for i, q := range large {
		q.chosen += int64(best.groups >> i & 1)
	}
	return best.sum
}

// chooseSmall goes from the largest size down, so that the smaller sizes make up
// for its rounding. It rounds at random while they can, and else to the nearest.
func chooseSmall(small []*quota, target, total int64, random *rand.Rand) {
	for _, q := range small {
		smaller := total - q.size*q.groups
		minChosen, maxChosen := (max(target-smaller, 0)+q.size-1)/q.size, target/q.size
		switch {
		case minChosen <= maxChosen:
			q.chosen = min(max(scale(q.groups, target, total, random.Int64N(total)), minChosen), maxChosen)
		case minChosen*q.size-target < target-smaller-maxChosen*q.size:
			q.chosen = minChosen
		default:
			q.chosen = maxChosen
		}
		target, total = min(max(target-q.chosen*q.size, 0), smaller), smaller
	}
}

// scale returns (n*part + bias) / whole without overflow.
func scale(n, part, whole, bias int64) int64 {
	high, low := bits.Mul64(uint64(n), uint64(part))
	low, carry := bits.Add64(low, uint64(bias), 0)
	quotient, _ := bits.Div64(high+carry, low, uint64(whole))
	return int64(quotient)
}
