"""The intent model, and what it tells of a text's sentences."""
