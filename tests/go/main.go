// Command outside prints the JSON result for the reports on its command line, for comparison with the CLI.
// It and its tests use the package as another module does.
package main

import (
	"log"
	"os"

	"junitcollision"
)

func main() {
	audit, err := junitcollision.NewAudit(junitcollision.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range os.Args[1:] {
		if err := audit.AddFile(path); err != nil {
			log.Print(err)
		}
	}
	summary, err := audit.Finish()
	if err == nil {
		err = audit.WriteJSON(os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(int(summary.Verdict))
}
