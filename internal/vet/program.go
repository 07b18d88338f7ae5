package vet

import "slices"

// program is the summaries of a game's packages, linked.
type program struct {
	functions map[funcID]*function
	// targets has what each dynamic call may reach.
	targets map[funcID][]funcID
	// vague are the calls of function values with more than fewTargets.
	vague map[funcID]bool
	// update and draw are the functions that those callbacks reach.
	update, draw reach
	effects      map[funcID][]write
}

const fewTargets = 3

// reach is a set of functions, each with the call by which it was first reached.
type reach struct {
	order  []*function
	caller map[funcID]step
}

// step is a call in a function; zero for a root.
type step struct {
	from *function
	call *call
}

func link(summaries []*summary, updates, draws []funcID) *program {
	p := &program{vague: map[funcID]bool{}, functions: map[funcID]*function{}, targets: map[funcID][]funcID{}, effects: map[funcID][]write{}}
	var values []funcValue
	withMethod := map[string][]methodSet{}
	for _, s := range summaries {
		values = append(values, s.Values...)
		for _, fn := range s.Functions {
			p.functions[fn.ID] = fn
		}
		for _, set := range s.Types {
			for _, m := range set.Methods {
				withMethod[m.Name] = append(withMethod[m.Name], set)
			}
		}
	}
	for _, s := range summaries {
		for _, d := range s.Dynamic {
			if p.targets[d.ID] == nil {
				p.targets[d.ID] = d.resolve(values, withMethod[d.Method])
				p.vague[d.ID] = d.Method == "" && len(p.targets[d.ID]) > fewTargets
			}
		}
	}
	p.update, p.draw = p.reachFrom(updates), p.reachFrom(draws)
	p.gatherEffects()
	return p
}

func (d dynamicCall) resolve(values []funcValue, candidates []methodSet) (targets []funcID) {
	for _, v := range values {
		if d.Method == "" && signaturesMatch(v.Signature, d.Signature) {
			targets = append(targets, v.ID)
		}
	}
	for _, set := range candidates {
		index := func(name string) int {
			return slices.IndexFunc(set.Methods, func(m method) bool { return m.Name == name })
		}
		if m := set.Methods[index(d.Method)]; signaturesMatch(m.Signature, d.Signature) && !slices.ContainsFunc(d.Needs, func(name string) bool { return index(name) < 0 }) {
			targets = append(targets, m.ID)
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

// callees returns the functions that id stands for.
func (p *program) callees(id funcID) (fns []*function) {
	if fn := p.functions[id]; fn != nil {
		return []*function{fn}
	}
	for _, target := range p.targets[id] {
		if fn := p.functions[target]; fn != nil {
			fns = append(fns, fn)
		}
	}
	return fns
}

func (p *program) reachFrom(roots []funcID) reach {
	r := reach{caller: map[funcID]step{}}
	add := func(id funcID, by step) {
		for _, fn := range p.callees(id) {
			if _, known := r.caller[fn.ID]; !known {
				r.caller[fn.ID], r.order = by, append(r.order, fn)
			}
		}
	}
	for _, root := range roots {
		add(root, step{})
	}
	for i := 0; i < len(r.order); i++ {
		for j, c := range r.order[i].Body.Calls {
			if !c.OfParameter {
				add(c.Callee, step{r.order[i], &r.order[i].Body.Calls[j]})
			}
		}
	}
	return r
}

// effectKey is what tells writes apart, for those who call a function.
type effectKey struct {
	holder  holder
	node    node
	manner  manner
	value   string
	slots   paramSet
	own     bool
	guessed bool
}

// gatherEffects finds what each function writes, with all that it calls.
func (p *program) gatherEffects() {
	fns, known := slices.Concat(p.update.order, p.draw.order), map[funcID]map[effectKey]bool{}
	for changed := true; changed; {
		changed = false
		for _, fn := range slices.Backward(fns) {
			if known[fn.ID] == nil {
				known[fn.ID] = map[effectKey]bool{}
			}
			for _, w := range p.writesOf(&fn.Body, false) {
				if key := (effectKey{w.Holder, w.Node, w.Manner, w.Value, w.Slots, w.Own, w.Guessed}); w.Until != fn.ID && !known[fn.ID][key] {
					known[fn.ID][key], p.effects[fn.ID], changed = true, append(p.effects[fn.ID], w), true
				}
			}
		}
	}
}

// writesOf returns a region's writes and those of its callees, as the region sees them.
func (p *program) writesOf(r *region, withCallbacks bool) []write {
	writes := slices.Clone(r.Writes)
	for _, c := range r.Calls {
		if c.OfParameter && !withCallbacks {
			continue
		}
		for _, callee := range p.callees(c.Callee) {
			args := c.Args
			if bound := callee.Params - len(args); bound > 0 && p.functions[c.Callee] == nil { // a method value
				args = append(slices.Repeat([]argument{{Memory: Memory{Holder: shared}}}, bound), args...)
			}
			for _, w := range p.effects[callee.ID] {
				if w = w.seenFrom(c, args); w.Holder != private {
					w.Guessed = w.Guessed || p.vague[c.Callee]
					writes = append(writes, w)
				}
			}
		}
	}
	return writes
}

// seenFrom translates a callee's write to its caller's terms.
func (w write) seenFrom(c call, args []argument) write {
	slots, picked := w.Slots, false
	w.Slots = 0
	for i, arg := range args {
		if slots&(1<<i) != 0 {
			w.Slots, picked = w.Slots|arg.Params, picked || arg.Picks
		}
	}
	switch {
	case w.Holder < 0:
	case int(w.Holder) >= len(args): // a callback, whose arguments come from elsewhere
		w.Holder = shared
	default:
		arg := args[w.Holder]
		if w.Node.Kind == nowhere || w.Direct && arg.Inline { // the callee knows only a part of the caller's field
			w.Node, w.Text, w.At, w.Own = arg.Node, arg.Text, c.At, c.Own
		}
		w.Holder, w.Direct, w.Slots, w.Until = arg.Holder, w.Direct && arg.Direct, w.Slots|arg.Slots, arg.Until
	}
	if picked && w.Holder != private {
		w.Holder = element
	}
	return w
}

// readsOf returns the nodes that a region reads, with all that it calls.
func (p *program) readsOf(r *region) map[node]bool {
	var callees []funcID
	for _, c := range r.Calls {
		callees = append(callees, c.Callee)
	}
	reads := p.reachFrom(callees).reads()
	for _, n := range r.Reads {
		reads[n] = true
	}
	return reads
}

func (r reach) reads() map[node]bool {
	reads := map[node]bool{}
	for _, fn := range r.order {
		for _, n := range fn.Body.Reads {
			reads[n] = true
		}
	}
	return reads
}
