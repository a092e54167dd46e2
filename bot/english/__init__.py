"""What the product knows of English: words, terms, sentences and every list of words."""
