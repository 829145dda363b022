"""Part-of-speech tagging: a supervised HMM, decoded over a lattice of words."""
