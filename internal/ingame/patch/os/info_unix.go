//go:build unix || js

package os

import "time"

func repriseInfoOf(info FileInfo) *repriseInfo {
	stat, ok := info.(*fileStat)
	if !ok {
		return nil
	}
	r := &repriseInfo{name: stat.name, size: stat.size, modTime: stat.modTime.UnixNano(), mode: stat.mode}
	repriseConvert(&r.device, stat.sys.Dev)
	repriseConvert(&r.inode, stat.sys.Ino)
	return r
}

func (r *repriseInfo) restore() FileInfo {
	if r == nil {
		return nil
	}
	stat := &fileStat{name: r.name, size: r.size, modTime: time.Unix(0, r.modTime), mode: r.mode}
	repriseConvert(&stat.sys.Dev, r.device)
	repriseConvert(&stat.sys.Ino, r.inode)
	stat.sys.Size = r.size
	return stat
}

// repriseConvert is for fields whose type differs between systems.
func repriseConvert[To, From int32 | uint32 | int64 | uint64](to *To, from From) { *to = To(from) }

// repriseListed returns what the listing itself said of an entry, or nil.
func repriseListed(d DirEntry) FileInfo {
	if d, ok := d.(*unixDirent); ok {
		return d.info
	}
	return nil
}

func (e repriseEntry) restore(parent string) DirEntry {
	return &unixDirent{parent: parent, name: e.name, typ: e.typ, info: e.info.restore()}
}
