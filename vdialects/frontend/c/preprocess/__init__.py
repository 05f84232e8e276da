"""Source text to tokens: directives and macros."""
