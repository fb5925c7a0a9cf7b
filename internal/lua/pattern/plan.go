package pattern

import "slices"

// planRepetitions works out, from the last item to the first, which bytes can come next.
// That spares the matcher every attempt that would fail on its first byte.
func (p *Pattern) planRepetitions() {
	follow := everyByte()
	for i := len(p.items) - 1; i >= 0; i-- {
		it := &p.items[i]
		it.follow = follow
		switch it.op {
		case opLazy:
			it.run = runOf(it.set.without(follow))
		case opOptional, opStar, opPlus:
			it.run = runOf(it.set)
		}
		it.settled = it.set.without(follow) == it.set
		follow = it.first()
	}
	p.skip = runOf(follow.complement())
}

// first returns each byte at which this item and those after it could match.
func (it *item) first() byteSet {
	switch it.op {
	case opText, opBalance:
		return only(it.text[0])
	case opOne, opPlus, opFrontier:
		return it.set
	case opOptional, opStar, opLazy:
		return it.set.union(it.follow)
	case opOpen, opClose, opPosition:
		return it.follow
	case opEnd:
		return byteSet{}
	}
	return everyByte()
}

// planSearch looks at how the pattern opens, to find the starting places that are worth trying.
func (p *Pattern) planSearch() {
	i := slices.IndexFunc(p.items, func(it item) bool {
		return it.op != opOpen && it.op != opClose && it.op != opPosition
	})
	if i < 0 {
		return
	}
	switch it := &p.items[i]; it.op {
	case opText:
		p.prefix = it.text
	case opStar, opPlus, opLazy:
		// With a back-reference, where the match started decides whether the rest succeeds.
		if !slices.ContainsFunc(p.items, func(it item) bool { return it.op == opBackref }) {
			p.lead = new(runOf(it.set))
		}
	}
}
