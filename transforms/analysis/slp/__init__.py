"""The graph of like statements that can share a vector, for packing and for rerolling."""
