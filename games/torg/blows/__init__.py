"""What a blow is made of, and what is done with several at once or with one that has landed."""
