"""RV64GC with the vector extension."""
