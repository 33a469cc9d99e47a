package plot_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"example.com/hapax/tour"
	"example.com/hapax/tour/plot"
)

func ExampleSVG() {
	ctx := context.Background()
	sweep, err := tour.Parse("x=0:4:1", "y=0:3:1")
	if err != nil {
		log.Fatal(err)
	}
	plan, err := sweep.Plan(ctx)
	if err != nil {
		log.Fatal(err)
	}
	var picture strings.Builder
	if err := plot.SVG(ctx, &picture, plan); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Count(picture.String(), "<circle"), "points drawn")
	// Output: 20 points drawn
}
