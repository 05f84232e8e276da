"""xDSL dialects and a compiler that turn scalar loops into predicated vector assembly."""
