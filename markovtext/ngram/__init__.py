"""The n-gram model alone: counts → smoothing → a back-off table; mixing, and ARPA files."""
