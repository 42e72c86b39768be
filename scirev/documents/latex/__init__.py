"""Reads LaTeX sources, and tells live text from hidden text as TeX does."""
