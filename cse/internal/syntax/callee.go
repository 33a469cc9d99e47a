package syntax

// maxCalleeLength keeps the look ahead at each call short.
const maxCalleeLength = 100

// calleeEnd returns the end of a function that is called, whose name ends at i. It may
// go on with primes and plain brackets, as in q”[t], Derivative[1][q][t] and D(q)(t).
func (p *Parser) calleeEnd(i int) int {
	end, depth := i, 0
	for j := i; j < i+maxCalleeLength; j++ {
		switch c := p.at(j); {
		case c == p.CallBracket && depth == 0 && p.has(j, p.IndexBracket):
			return end
		case c == p.CallBracket:
			if depth++; depth == 1 {
				end = j
			}
		case c == closers[p.CallBracket] && depth > 0:
			depth--
		case c == '\'' && depth == 0 && p.WolframTokens:
		case depth == 0 || !p.is(j, letter|digit|joiner) && c != ',' && c != ' ' && c != '[' && c != ']' && c != '@':
			return end
		}
	}
	return end
}

// startsRepeatedD reports whether the bracket at i opens Maple's (D@@2)(q)(t), and so no group.
func (p *Parser) startsRepeatedD(i int) bool {
	return p.CompoundCallees && p.has(i, "(D@@") && p.calleeEnd(i) > i
}
