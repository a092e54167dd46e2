"""Take apart the prompts that front ends build around a user's texts and questions."""
