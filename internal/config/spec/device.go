package spec

// DeviceNeed is what a tournament needs of a release if an engine's settings have {device}.
const DeviceNeed = "{" + Device + "}"

// NeedsDevice reports whether the engine's settings have a {device} that the worker must fill in. A param of that
// name comes first.
func (e *Engine) NeedsDevice() bool {
	if _, isParam := e.Params[Device]; isParam {
		return false
	}
	return e.Uses(Device) || Mentions(Device, e.BuildCommand...) || e.Bench != nil && Mentions(Device, e.Bench.Command...)
}
