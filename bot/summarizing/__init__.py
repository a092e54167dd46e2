"""From a document to a summary: what the model reads, and what it may say."""
