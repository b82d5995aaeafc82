"""Dates, words and language: what a piece of text says, whatever page it stands on."""
