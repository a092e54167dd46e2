"""From a file to clean text that remembers its offsets, and on to windows and passages."""
