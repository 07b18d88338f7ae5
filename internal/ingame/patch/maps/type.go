//go:build go1.26

package maps

import "github.com/reprise/reprise/internal/ingame/patch/abi"

type repriseMapType = abi.MapType
