"""A small pretrained cross-encoder, which says how well a passage answers a question."""
