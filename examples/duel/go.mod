module github.com/reprise/reprise/examples/duel

go 1.24

require github.com/reprise/reprise/mark v0.0.0

replace github.com/reprise/reprise/mark => ../../mark
