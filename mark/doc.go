// Package mark tells reprise what it cannot see for itself in a game.
//
// It is optional. In a plain build its calls do nothing and allocate nothing;
// reprise gives them their meaning when it builds the game. The module requires
// no other, so importing it moves no version in the game's go.mod.
package mark
