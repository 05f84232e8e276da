"""Ops in terms of simpler ones, for any target and any stage."""
