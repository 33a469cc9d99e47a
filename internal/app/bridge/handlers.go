package bridge

// handlers lists every request. It is a function, so that other commands do not pay to build it.
func handlers() map[string]handler {
	return map[string]handler{}
}
