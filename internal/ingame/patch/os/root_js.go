package os

func repriseFakeRoot(name string) *root { return &root{name: name} }
