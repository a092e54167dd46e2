"""From a question to the passages that bear on it, and what may be said of them."""
