"""Simplifies generic machine ops, before legalizing and after."""
