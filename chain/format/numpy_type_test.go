package format

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

// oneElement returns a NumPy file that holds the bytes 1 and 2, as one element of that type.
func oneElement(elementType string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (1,), }\n", elementType)
	return npyMagic + string([]byte{1, 0, byte(len(header)), 0}) + header + "\x01\x02"
}

func TestATypeHasOneByteOrder(t *testing.T) {
	for elementType, want := range map[string]string{"<u2": "513", ">u2": "258"} {
		a, err := parseArray(oneElement(elementType))
		require.NoError(t, err)
		require.Equal(t, want, a.text(0))
	}
	for _, elementType := range []string{"<>u2", "><u2", "=>u2", "|>u2", ">>u2", "u2>", "<u2>"} {
		_, err := parseArray(oneElement(elementType))
		require.Error(t, err, elementType)
	}
}
