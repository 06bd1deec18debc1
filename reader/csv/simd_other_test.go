//go:build !amd64 || purego

package csv

import "testing"

func onEveryInstructionSet(t *testing.T, test func(*testing.T)) { t.Run("portable", test) }
