"""A model on disk: its sizes, its skills and its folder."""
