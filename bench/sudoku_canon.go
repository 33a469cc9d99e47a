package main

import "math/rand/v2"

func canonRandom() *rand.Rand { return rand.New(rand.NewPCG(2, 81)) }
