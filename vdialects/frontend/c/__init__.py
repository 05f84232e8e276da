"""The C front end: preprocess, parse, check, lower. Only `reader` is public."""
