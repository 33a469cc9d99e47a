// Package tour orders a parameter sweep so that every combination comes once,
// for the least changeover.
//
// A [Sweep] describes the axes and what it costs to change them. Its [Plan] is
// the order, to range over, seek in, cut into shards, write out or score.
//
// A full, evenly spaced grid is ordered by construction, as a mixed-radix Gray
// code, in memory that depends on the axes and not on the number of points. Any
// other set of points is ordered by search. The same sweep always gives the
// same plan.
//
// Values, and costs, are given as text and kept as exact decimals.
package tour
