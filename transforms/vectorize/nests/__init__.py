"""Plans for whole loop nests: an outer vector loop, interchange and register blocking."""
