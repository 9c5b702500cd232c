"""What belongs to the person: decisions, personal sources, and erasing."""
