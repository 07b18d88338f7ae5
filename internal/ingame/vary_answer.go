package ingame

import (
	"bytes"
	"os"
	"reflect"
	"strconv"
	"strings"
	"syscall"

	"github.com/reprise/reprise/internal/ingame/hook"
	"github.com/reprise/reprise/internal/wire"
)

// varyAnswer changes the results of a question that a replay has answered.
func varyAnswer(t *task, q hook.Question, within reach, results []any) {
	if !inExperiment() || q.Of != nil || len(results) == 0 {
		return
	}
	at := t.caller(within)
	if at == nil || at == mainSite {
		return
	}
	keyed := wire.Spot{File: at.file, Line: at.line, Name: q.Key}
	switch key := q.Op + " " + q.Key; {
	case q.Op == "crypto/rand":
		if data, ok := results[0].(*[]byte); ok && varies(wire.VaryRand, at) {
			for i := range *data {
				(*data)[i] ^= byte(0x5b + i)
			}
		}
	case key == "window ActualTPS", key == "window ActualFPS":
		if varies(wire.VaryClock, at) && addedPerTick() != 0 {
			scaleNumbers(reflect.ValueOf(results[0]).Elem(), 0.41)
		}
	case q.Op == "window" && wire.IsAboutWindowSize(q.Key):
		if observes(wire.VaryDraw) && variesSpot(wire.VaryDraw, keyed) && experiment.Way == wire.AskedWindow {
			scaleNumbers(reflect.ValueOf(results[0]).Elem(), 1.7)
		}
	case !observes(wire.VaryConfig):
	case q.Op == "env" && wire.IsSetting(q.Key):
		if keyed.Name = "$" + q.Key; variesSpot(wire.VaryConfig, keyed) {
			varyEnv(results)
		}
	case key == "machine NumCPU", key == "machine GOMAXPROCS":
		if keyed.Name = "runtime." + q.Key; variesSpot(wire.VaryConfig, keyed) && experiment.Way == wire.OtherNumbers {
			scaleNumbers(reflect.ValueOf(results[0]).Elem(), 3.5)
		}
	case q.Op == "open" && wire.MayBeSettings(q.Key):
		varyFile(keyed, results)
	}
}

func scaleNumbers(v reflect.Value, by float64) {
	switch {
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			scaleNumbers(v.Field(i), by)
		}
	case !v.CanSet():
	case v.CanInt():
		v.SetInt(int64(float64(v.Int()) * by))
	case v.CanFloat():
		v.SetFloat(v.Float() * by)
	case v.Kind() == reflect.Bool:
		v.SetBool(!v.Bool())
	}
}

func varyEnv(results []any) {
	value, isSet := results[0].(*string), results[1].(*bool)
	switch experiment.Way {
	case wire.Missing:
		*value, *isSet = "", false
	case wire.OtherValue:
		*value, *isSet = experiment.Value, true
	case wire.OtherNumbers:
		*value = string(otherNumbers([]byte(*value)))
	}
}

// varyFile takes the results of opening a file, among which are its error and,
// first of its type, the number of its content.
func varyFile(spot wire.Spot, results []any) {
	var failure *error
	var content *uint32
	for _, result := range results {
		if e, ok := result.(*error); ok {
			failure = e
		} else if c, ok := result.(*uint32); ok && content == nil {
			content = c
		}
	}
	if *failure != nil {
		if wire.IsNamedSettings(spot.Name) {
			variesSpot(wire.AbsentSettings, spot)
		}
		return
	}
	text := hook.Content(*content)
	if len(text) == 0 || len(text) > wire.MaxSettings || !variesSpot(wire.VaryConfig, spot) {
		return
	}
	switch experiment.Way {
	case wire.Missing:
		*failure = &os.PathError{Op: "open", Path: spot.Name, Err: syscall.ENOENT}
		return
	case wire.OtherNumbers:
		text = otherNumbers(text)
	case wire.OtherFlags:
		text = []byte(flagFlipper.Replace(string(text)))
	}
	*content |= 1 << 31
	contents.loaded[wire.ContentID(*content)] = text
}

var flagFlipper = strings.NewReplacer("true", "false", "false", "true", "=on", "=off", "=off", "=on", "= on", "= off", "= off", "= on",
	"=yes", "=no", "=no", "=yes", "= yes", "= no", "= no", "= yes")

// otherNumbers changes the whole part of each number in a text that is not part of
// a name.
func otherNumbers(text []byte) (changed []byte) {
	const digits = "0123456789"
	for len(text) > 0 {
		start := bytes.IndexAny(text, digits)
		if start < 0 {
			break
		}
		rest := bytes.TrimLeft(text[start:], digits)
		number := text[start : len(text)-len(rest)]
		changed, text = append(changed, text[:start]...), rest
		n, err := strconv.ParseUint(string(number), 10, 32)
		if last := len(changed) - 1; err != nil || last >= 0 && !strings.Contains(" \t\r\n=:,[(-\"", string(changed[last])) {
			changed = append(changed, number...)
		} else {
			changed = strconv.AppendUint(changed, n+1+n/2, 10)
		}
	}
	return append(changed, text...)
}
