"""Making `hwloop` ops of counted loops, and plain loops of `hwloop` ops."""
