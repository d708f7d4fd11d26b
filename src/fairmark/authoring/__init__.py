"""An author's tools: scaffold, stubs, data sets, verification and release."""
