"""Tagging text: atoms → word candidates → tag candidates → lattice → Viterbi."""
