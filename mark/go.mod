module github.com/reprise/reprise/mark

go 1.18
