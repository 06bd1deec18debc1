package writer

import "flag"

// The properties draw the same cases in every run, unless -rapid.seed says otherwise.
var _ = flag.Set("rapid.seed", "1")
