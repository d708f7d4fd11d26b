"""Parses, loads and calls a program in the sandbox. Each language is one `Runtime`."""
