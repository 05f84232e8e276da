"""A small dialect, and a tool that compiles it through vdialects."""
