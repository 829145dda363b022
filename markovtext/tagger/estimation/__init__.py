"""Estimating the HMM: counts → smoothed distributions → the tables of `tagger.hmm`."""
