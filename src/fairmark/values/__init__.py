"""Values that cross a process boundary: the codec, `Drawing` and the library adapters."""
