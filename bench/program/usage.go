package program

import (
	"encoding/json"
	"time"
)

// Usage is what one run of a program took.
type Usage struct {
	Elapsed time.Duration
	Peak    int64 // resident bytes
	Stderr  string
}

// Measure has the meter program run the command, with its output discarded.
func (c Command) Measure(meter string) (Usage, error) {
	request, err := json.Marshal(c)
	if err != nil {
		return Usage{}, err
	}
	reply, err := Command{Args: []string{meter}, Stdin: string(request)}.Output()
	if err != nil {
		return Usage{}, err
	}
	var usage Usage
	err = json.Unmarshal([]byte(reply), &usage)
	return usage, err
}
