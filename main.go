// Rfq runs SQL over CSV and Parquet files, with runtime filters pushed into the readers.
package main

import (
	"os"

	"rfq/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
