// Command driver audits through the Go interface. See driver.rs.
package main

import (
	"context"
	"log"
	"os"
	"strconv"
	"strings"

	"junitcollision"
)

func require(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func cases(count int) func(func(junitcollision.Case) bool) {
	return func(yield func(junitcollision.Case) bool) {
		test := junitcollision.Case{Suites: []string{"all"}}
		for n := 0; n < count; n++ {
			if n%40 == 0 {
				test.Classname = "tests.test_unit" + strconv.Itoa(n/40)
			}
			test.Name = "test_case_" + strconv.Itoa(n)
			if !yield(test) {
				return
			}
		}
	}
}

func main() {
	audit, err := junitcollision.NewAudit(junitcollision.Options{})
	require(err)
	var reports []string
	for _, argument := range os.Args[1:] {
		switch flag, value, _ := strings.Cut(argument, "="); flag {
		case "--cases":
			count, err := strconv.Atoi(value)
			require(err)
			require(audit.AddCaseSeq("harness", cases(count)))
		case "--expect":
			require(audit.ExpectFiles(context.Background(), value))
		default:
			reports = append(reports, argument)
		}
	}
	require(audit.AddFiles(context.Background(), reports...))
	_, err = audit.Finish()
	require(err)
	require(audit.WriteJSON(os.Stdout))
}
