package hook

// Caveat notes a reason why a replay may differ, at the game's calling line.
var Caveat func(reason string)
