"""From a file of pairs to a checkpoint, and scores for any model on any rows."""
