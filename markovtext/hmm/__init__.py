"""Any discrete hidden Markov model or Markov chain. Nothing here knows of text."""
