// Manpages writes a man page for every hapax command into the folder named.
package main

import (
	"log"
	"os"

	"github.com/spf13/cobra/doc"

	"example.com/hapax/internal/app/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manpages FOLDER")
	}
	root := cli.Root()
	root.DisableAutoGenTag = true
	if err := doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "Hapax"}, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
