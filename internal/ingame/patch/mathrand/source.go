package rand

import "github.com/reprise/reprise/internal/ingame/hook"

func (*runtimeSource) Uint64() uint64 { return hook.RandOr(runtime_rand) }

func (*runtimeSource) Int63() int64 { return int64(hook.RandOr(runtime_rand) >> 1) }
