"""A question about a table: the intent model writes a query, and plain code runs it."""
