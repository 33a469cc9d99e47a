package cse_test

import (
	"context"
	"fmt"
	"log"

	"example.com/hapax/cse"
)

func ExampleCompile() {
	polar := cse.Input{Text: []byte("x = r*cos(t)\ny = r*sin(t)")}
	f, err := cse.Compile(context.Background(), polar, cse.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer f.Close()

	point := make([]float64, 2)
	if err := f.Call([]float64{2, 0.5}, point); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v give %v: %.3f\n", f.Inputs(), f.Results(), point)

	r, t := []float64{1, 2, 3}, []float64{0, 0.5, 1}
	x, y := make([]float64, 3), make([]float64, 3)
	if err := f.Batch([][]float64{r, t}, [][]float64{x, y}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f %.3f\n", x, y)
	// Output:
	// [r t] give [x y]: [1.755 0.959]
	// [1.000 1.755 1.621] [0.000 0.959 2.524]
}
