package collection

// A bitset has a bit for each record.
type bitset []uint64

func (s *bitset) add(record int64) {
	for int(record/64) >= len(*s) {
		*s = append(*s, 0)
	}
	(*s)[record/64] |= 1 << (record % 64)
}

func (s bitset) has(record int64) bool {
	return int(record/64) < len(s) && s[record/64]>>(record%64)&1 != 0
}
