"""Algorithms on graphs whose nodes are numbered."""
