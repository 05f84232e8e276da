"""Readers that turn source text into IR. Everything here is internal; use `vdialects.api`."""
