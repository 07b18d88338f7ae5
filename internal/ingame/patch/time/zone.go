package time

import "github.com/reprise/reprise/internal/ingame/hook"

// RepriseZone is a time zone by its transitions: the machine that replays may
// have other rules under the same name, or none.
type RepriseZone struct {
	name, extend string
	zones        []zone
	transitions  []zoneTrans
}

func repriseZoneOf(l *Location) RepriseZone { return RepriseZone{l.name, l.extend, l.zone, l.tx} }

func (z RepriseZone) location() Location {
	return Location{name: z.name, extend: z.extend, zone: z.zones, tx: z.transitions}
}

// RepriseMachineZone returns the local zone without settling what Local is,
// since a game may yet set TZ.
func RepriseMachineZone() RepriseZone {
	defer func(saved Location) { localLoc = saved }(localLoc)
	unpatchedInitLocal()
	return repriseZoneOf(&localLoc)
}

// RepriseLocal, if set, returns the zone to use as Local, or nil for the machine's.
var RepriseLocal func() *RepriseZone

func initLocal() {
	hook.Unrecorded(func() {
		if RepriseLocal != nil {
			if z := RepriseLocal(); z != nil {
				localLoc = z.location()
				return
			}
		}
		unpatchedInitLocal()
	})
}

// LoadLocation is recorded.
func LoadLocation(name string) (l *Location, err error) {
	if name == "" || name == "UTC" || name == "Local" {
		return unpatchedLoadLocation(name)
	}
	var z RepriseZone
	outcome := hook.Ask(hook.Question{Op: "zone", Key: name, Policy: hook.Sticky}, func() {
		if l, err = unpatchedLoadLocation(name); err == nil {
			z = repriseZoneOf(l)
		}
	}, &z, &err)
	if outcome == hook.Replayed && err == nil {
		loaded := z.location()
		l = &loaded
	}
	return l, err
}
