"""What upstream's types, vectors, memrefs and properties become."""
