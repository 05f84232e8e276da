"""What is known of a loop before it gets any lanes."""
