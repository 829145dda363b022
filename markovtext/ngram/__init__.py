"""Word association: counts → smoothing → table, and the searches that run on the table."""
